import type { Rule } from '../../rules-types.ts';
import { LIST, PLAY, SOME } from './words.ts';

const NEWS = '(?:新闻(?:头条)?|头条(?:新闻)?|资讯)';
const TELL = `(?:(?:${PLAY}|播报|念|读|说说|讲讲|来|看看)${SOME}?)?`;
const FRESH = '(?:今天|今日|最新|最近)?的?';
const NEWEST = '(?:最新|最近|新)的?(?:一?[期集])?的?';
const FEED = '(?:订阅源|订阅|播客)';

export const news: Rule[] = [
  { tool: 'list_feeds', says: [`${LIST}${FEED}`] },
  { tool: 'add_feed', says: [`(?:添加|保存|订阅)${FEED}(?<name>.+?)[ ,]*(?<url>https?://\\S+)`] },
  { tool: 'remove_feed', says: [`(?:删除|删掉|取消)${FEED}(?<name>.+)`] },
  { tool: 'get_headlines', says: [`${TELL}${FRESH}(?:有(?:什么|啥|哪些))?${FRESH}${NEWS}(?:吗|是什么)?`] },
  {
    tool: 'get_headlines',
    says: [
      `${TELL}${FRESH} ?(?<name>.{2,20}?) ?上?${FRESH}(?:有(?:什么|啥|哪些))?${FRESH}(?:${NEWS}|新文章|文章|新?消息)吗?`,
    ],
    guess: true,
  },
  {
    tool: 'play_podcast',
    says: [
      `(?:${PLAY}|来)(?:${SOME}|一?[期集])?(?:我的)?(?:${NEWEST})?播客(?:的?${NEWEST})?`,
      `(?:${PLAY}|来)(?:${SOME}|一?[期集])?(?:${NEWEST})?播客 ?(?<name>.+?)(?: ?的?${NEWEST}(?:节目)?)?`,
      `(?:${PLAY}|来)${SOME}?(?:${NEWEST})? ?(?<name>.+?) ?的?(?:${NEWEST})?播客`,
    ],
  },
  {
    tool: 'play_podcast',
    says: [`(?:${PLAY}|来)(?:${SOME}|一?[期集])?(?:${NEWEST})? ?(?<name>.+?)(?: ?的?${NEWEST}(?:节目)?)?`],
    guess: true,
  },
];
