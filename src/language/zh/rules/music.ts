import type { Rule } from '../../rules-types.ts';
import { CHOICE, LIST, MUSIC, PLAY, RADIO, SOME, THIS } from './words.ts';

/** 放 and 听 begin many other phrases, so alone they are only a guess. */
const SURE_PLAY = `(?:播放|(?:${PLAY}|来|唱)${SOME}|我?[想要]听)`;
const SHUFFLE = '随机(?:播放|放)';
const FAVOURITES = `(?:我的?)?(?:收藏[夹过]?(?:列表|歌单)?(?:里?的${MUSIC}?)?|最?(?:喜欢|爱)的?${MUSIC}|喜欢)`;
const PLAYLIST = [
  '(?:我的)?(?:歌单|播放列表)(?<name>.+?)',
  '(?:我的?)?(?:那个)?叫?(?<name>.+?)的?(?:[那这]个)?(?:歌单|播放列表)(?:里的歌)?',
];

const FIND =
  '(?:[查看]看?(?:一下)?)?(?:在?(?:曲库|音乐库|你那儿?)里?)?(?:搜索|查找|搜搜?|找找?|查查?|有没有|有(?=.*吗$))(?:一下|下|看)?(?:有没有)?';
const WHICH = `(?:把?${THIS}|把(?<query>.+?))?`;
const ADD = '(?:(?:添加|加入|加)[到进入]?|(?:放|存|保存|收藏)[到进入])';
const REMOVE = '(?:删除|删掉|删|移除|移出|去掉)了?';

function playRules(verb: string, more: Partial<Rule>): Rule {
  const says = [
    `${verb}(?<artist>.+)的专辑(?<album>.+)`,
    `${verb}专辑(?<album>.+)`,
    `${verb}(?<album>.+?)(?:这张)?专辑`,
    `${verb}${SOME}?(?:歌手)?(?<artist>.+?)唱?的${MUSIC}?`,
    `${verb}(?<query>.+)`,
    `${verb}${SOME}?(?:歌曲|歌手|音乐)?(?<query>.+?)(?:的?${MUSIC}|这首歌)?`,
  ];
  return { tool: 'play_music', says, ...more };
}

export const music: Rule[] = [
  {
    tool: 'play_music',
    says: [
      `(?:开始)?播放|${SHUFFLE}`,
      `(?:随便|随机)?(?:${PLAY}|来|唱)${SOME}?(?:好听的)?${MUSIC}听?`,
      `随便(?:${PLAY}|来)(?:${SOME}(?:什么)?)?`,
    ],
  },
  { tool: 'rescan_music', says: ['(?:重新扫描|扫描|刷新|更新)(?:一下)?(?:音乐库?|曲库|歌曲)|重新扫描'] },
  { tool: 'play_favourites', says: [`(?:${PLAY}|来|打开)${SOME}?${FAVOURITES}`] },
  { tool: 'play_favourites', args: { shuffle: true }, says: [`${SHUFFLE}${FAVOURITES}`] },
  {
    tool: 'remove_favourite',
    says: [
      `取消收藏(?:${THIS}|(?<query>.+))?`,
      `${WHICH}从${FAVOURITES}[里中]?面?${REMOVE}|从${FAVOURITES}[里中]?面?${REMOVE}(?:${THIS}|(?<query>.+))`,
      `把?${THIS}(?:取消收藏|移出收藏|[不别]要?收藏了)|(?:不|不要|别)收藏${THIS}了|取消${THIS}的收藏`,
    ],
  },
  {
    tool: 'add_favourite',
    says: [
      `收藏(?:一下)?(?:${THIS}|(?<query>[^夹的].*))?`,
      `我?很?喜欢这一?首${MUSIC}?`,
      `${WHICH}${ADD}${FAVOURITES}[里中]?|把?${THIS}(?:很?好听,?)?收藏(?:起来|了)?|(?:给${THIS})?(?:点个?赞|点个?红心|加个?收藏)`,
    ],
  },
  {
    tool: 'list_playlists',
    says: [
      `${LIST}(?:歌单|播放列表)${CHOICE}`,
      '(?:[查看]看?)?我的(?:歌单|播放列表)(?:都?有(?:哪些|啥|什么))?|歌单列表',
    ],
  },
  {
    tool: 'add_to_playlist',
    says: PLAYLIST.map((list) => `${WHICH}${ADD}${list}[里中]?面?`),
  },
  {
    tool: 'remove_from_playlist',
    says: PLAYLIST.map((list) => `把(?:${THIS}|(?<query>.+))从${list}[里中]?(?:删除|删掉|移除|去掉)`),
  },
  { tool: 'delete_playlist', says: PLAYLIST.map((list) => `(?:删除|删掉)${list}`) },
  { tool: 'play_playlist', says: PLAYLIST.map((list) => `(?:${PLAY}|打开|来|换[到成]|切换?到)${SOME}?${list}`) },
  { tool: 'play_playlist', args: { shuffle: true }, says: PLAYLIST.map((list) => `${SHUFFLE}${list}`) },
  { tool: 'save_radio', says: [`(?:保存|添加)${RADIO}(?<name>.+?)[ ,]*(?<url>https?://\\S+)`] },
  {
    tool: 'list_radios',
    says: [`${LIST}(?:广播)?${RADIO}${CHOICE}`, '我的电台(?:都?有哪些)?|(?:列出|查看|看看?|报|念)?电台列表'],
  },
  { tool: 'delete_radio', says: [`(?:删除|删掉)${RADIO}(?<name>.+)`] },
  // A name that the user saved beats a song that happens to match.
  { tool: 'play_radio', says: [`(?:把?${RADIO})?(?:${PLAY}|打开|[调切换]换?[到成])(?:一下)?(?<name>.+)`], guess: true },
  { tool: 'play_playlist', says: [`${PLAY}(?<name>.+)`], guess: true },
  { tool: 'play_radio', says: [`(?:${PLAY}|打开)${RADIO}(?<name>.+)?`, `(?:${PLAY}|打开)(?<name>.+)${RADIO}`] },
  {
    tool: 'search_music',
    says: [`(?:搜索|查找|搜|找)(?:一下)?歌曲(?<query>.+)`, `${FIND}(?<artist>.+)的${MUSIC}吗?`],
  },
  { tool: 'search_music', says: [`${FIND}(?<query>.+?)(?:这首歌)?吗?`], guess: true },
  playRules(SHUFFLE, { args: { shuffle: true } }),
  playRules(SURE_PLAY, {}),
  playRules(`${PLAY}(?=..)`, { guess: true }),
];
