export const MUSIC = '(?:音乐|歌曲|歌儿|歌|曲子)';
export const SOME = '(?:一?[首个曲下些点段]儿?|几首)';
export const PLAY = `(?:播放|放|播|听听|收听|听)`;
export const THIS = `(?:(?:现在|当前|正在[放播]的)?这一?首${MUSIC}?|这个?歌|这个|它|当前${MUSIC})`;
export const NUMBER = '[\\d.零〇一二两三四五六七八九十百千]{1,8}';
export const RADIO = '(?:电台|广播|收音机)';
export const LIST =
  '(?:(?:看看?|查|说说|告诉我)?[我你]?(?:都|一共)?(?:有|[存建]了|收藏了)(?:哪些|什么|啥|几个)|列出|列|查看|看看?|显示)(?:我的)?(?:所有|全部)?的?';
export const CHOICE = '(?:可以?[听选用]择?|能[听选用])?';
