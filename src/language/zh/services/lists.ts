import type { ServiceText } from '../../en/services/index.ts';

const listed = (texts: string[]): string => texts.map((text) => `“${text}”`).join('、');

export const lists: ServiceText['lists'] = {
  names: { todo: ['待办', '代办', '任务', '备忘', '备忘录'], shopping: ['购物', '采购', '买菜', '购物车'] },
  listWords: /^我们?的|的?(清单|列表|事项|单子|(?<=..)单)$/g,
  between: /[、，]|(?<=[^柔温暖饱中])(?:和(?!牛(?![奶肉油排])|面$|果子|平)|还有|以及|跟(?!.*说))(?=.)/,
  oneWord: /^(?![买交打给去写做取还])\p{Script=Han}{1,3}$/u,
  article: /^(一些|一点)/,
  named: (name) => (name ? `${name}清单` : '待办清单'),
  wontRing: '我没听清时间，所以不会响铃。要什么时候提醒你？',
  added: (texts, list) => `已把${listed(texts)}加入${list}。`,
  done: (texts, list) => `已把${listed(texts)}从${list}里划掉。`,
  noTodo: (text, list) => `${list}里没有“${text}”。`,
  todos: (list, texts) => (texts.length > 0 ? `${list}里有：${texts.join('；')}。` : `${list}是空的。`),
  lists: (all) =>
    all.length > 0 ? `你有${all.map(({ name, items }) => `${name}，${items}项`).join('；')}。` : '你还没有清单。',
  itemOn: (text, list) => `${list}里的${text}`,
  which: (some) => `哪一个：${some.join('，还是')}？`,
  addWhat: '要加什么？',
  removeWhat: '要划掉什么？',
  callWhat: '清单叫什么名字？',
  made: (list) => `已建好${list}。`,
  exists: (list) => `已经有${list}了。`,
  removed: (list) => `已删除${list}。`,
  noList: (name) => `没有叫“${name}”的清单。`,
  full: '清单满了，请先划掉一些。',
};
