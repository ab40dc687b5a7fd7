import type { ServiceText } from '../../en/services/index.ts';

export const lists: ServiceText['lists'] = {
  wontRing: '我没听清时间，所以不会响铃。',
  todoAdded: (text) => `已把“${text}”加入待办。`,
  todoDone: (text) => `已把“${text}”从待办里划掉。`,
  noTodo: (text) => `待办里没有“${text}”。`,
  todos: (texts) => (texts.length > 0 ? `你的待办有：${texts.join('；')}。` : '待办清单是空的。'),
  todosFull: '待办清单满了，请先划掉一些。',
};
