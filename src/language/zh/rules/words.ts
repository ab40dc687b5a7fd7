import type { Parts } from '../../rules-template.ts';

/** The parts that the rules of several services use. */
export const WORDS: Parts = {
  url: /https?:\/\/\S+/,
  music: '音乐|歌曲|歌儿|歌|曲子',
  some: '[一](首|个|曲|下|些|点|段)[儿]|几首',
  play: '播放|放|播|听听|收听|听',
  this: ['[现在|当前|正在(放|播)的]这[一]首[<music>]', '这[个]歌|这个|它|当前<music>'],
  radio: '电台|广播|收音机',
  all: '所有|全部',
  that: '那个|这个',
  go_on_with: '(继续|接着)(播放|放|播|听|收听|读|讲)[我的|刚才的|上次的|昨天的]',
  episode_word: '集|期|章|回',
  episode_number: '第{episode:<number>}<episode_word>',
  go_to: '<play>|来|跳到|切[换]到|换到|回到',
  what: '什么|啥|哪些',
  list_verb: ['[看[看]|查|说说|告诉我][我|你][都|一共](有|存了|建了|收藏了)(<what>|几个)', '列出|列|查看|看[看]|显示'],
  list: '<list_verb>[我的][<all>][的]',
  to_choose: '可[以](听|选|用)[择]|能(听|选|用)',
};
