import type { ServiceText } from '../../en/services/index.ts';

export const news: ServiceText['news'] = {
  help: '读新闻、放播客',
  headlines: (name, titles) => `来自${name}：${titles.map((title) => title.replace(/(?<![。！？.])$/, '。')).join('')}`,
  episode: (name, title) => `为你播放${name}：${title}`,
  feeds: (names) => `你的订阅有：${names.join('、')}。`,
  none: '你还没有订阅。请说“添加订阅”，加上名字和网址。',
  noPodcast: '你的订阅里没有播客。',
  noneBegun: '你还没有听过播客。请说“播放”加它的名字。',
  noFeed: (name) => `没有叫“${name}”的订阅。`,
  noTopic: (topic) => `你的订阅里没有关于“${topic}”的新闻。`,
  noEpisode: (name) => `${name}里没有节目。`,
  failed: (names) => `抱歉，读不到${names.join('、')}。`,
  taken: '已经有同名的订阅了。',
  full: '订阅的数量已到上限，请先删除一个。',
  busy: '正在读取的订阅太多了，请稍后再试。',
  added: (name) => `已添加${name}。`,
  removed: (name) => `已删除${name}。`,
};
