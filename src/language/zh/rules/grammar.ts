import { simplified } from '../../fold.ts';
import type { Grammar } from '../../rules-types.ts';
import { announcements } from './announcements.ts';
import { calculator } from './calculator.ts';
import { calendar } from './calendar.ts';
import { DIALOGUE, ROOMS } from './dialogue.ts';
import { home } from './home.ts';
import { lists } from './lists.ts';
import { memory } from './memory.ts';
import { music } from './music.ts';
import { news } from './news.ts';
import { chineseNumber } from './numbers.ts';
import { player } from './player.ts';
import { roles } from './roles.ts';
import { dismissal, schedule } from './schedule.ts';
import { chineseSeconds, chineseTime, TIME_PARTS } from './time.ts';
import { weather } from './weather.ts';
import { WORDS } from './words.ts';

export const zh: Grammar = {
  language: 'zh',
  script: /\p{Script=Han}/u,
  // Recognisers put spaces between Chinese words, and people type 《》 around titles.
  normalise: (text) =>
    simplified(text)
      .replace(/[《》“”「」]/g, '')
      .replace(/(?<=\p{Script=Han}) (?=[\p{Script=Han}\d])|(?<=\d) (?=\p{Script=Han})/gu, ''),
  soundAlikes:
    `播放 暂停 停止 继续 一首 的歌 首歌 什么歌 放歌 切歌 歌曲 音乐 专辑 歌单 电台 收藏 随机 循环 音量 声音 调到 调大 调小 大声 小声
    一点 静音 计时器 倒计时 定时 定一个 闹钟 分钟 小时 点半 提醒 叫我 起床 取消 待办 天气 新闻 播客 广播 切换 角色 恢复`.split(
      /\s+/,
    ),
  parts: {
    ...WORDS,
    ...TIME_PARTS,
    this_one: '这[首][歌]',
    after_music: /(?<=[歌乐])/,
    // 吗 is politeness at the end of a request, such as 能大声点吗, but not at the end of a question.
    after_play: /(?<=^[播放].*)/,
    after_request: /(?<=^(?:你?(?:能|可以))?[^有是要会]*[首点些停放歌])/,
    yes: '是[的]|对[的]|好[的]|行|可以|确认|确定|没问题|没错|执行|同意|要',
    no: '不|不要|不用|不是|不行|别|否|取消|算',
  },
  opening: [
    '你好|灵矽|嘿|喂|嗯|好的|好了|请问|请[你]|麻烦[你]',
    '[你](能不能|可不可以)',
    '[你](可以|能)&(帮|给|把|播|放|<anything>(了|吗)<end>)',
    '告诉我&((<character>){4,4})',
    '[<this_one>]不好听&(换|切|下)',
    '(帮|给|为|替)我|帮忙|我想|我要|现在|先|那|快[点]|赶紧|行了|算了',
    '(不[想]听了|[声音]太(吵|大|小|响)[声]了|听不(清|见))&(<character>)',
  ],
  aside: [
    '[我][要[去]|去|想](接[个]电话|打[个]电话|睡觉[了]|睡了|出门[了]|走了)',
    '[我][要[去]|去|想](起来了|醒了|知道了|有点事|说句话)',
    '[<this_one>](不好听|[真]好听|听腻了|[我][不]喜欢)',
    '等[一](下|等)|划掉',
  ],
  filler: '!(<start>)(帮我|给我|麻烦|一下&(<character>)|先|现在)',
  closing: [
    '谢谢[你]|好吗|好不好|可以吗|行吗|一下|给我听|来着',
    '吧|啊|呀|呢|啦|哦|嘛|呗',
    '<after_music>听听',
    '<after_play>吗',
    '<after_request>吗',
  ],
  number: chineseNumber,
  seconds: chineseSeconds,
  time: chineseTime,
  rules: [
    player,
    dismissal,
    schedule,
    calendar,
    lists,
    weather,
    calculator,
    memory,
    roles,
    announcements,
    home,
    news,
    music,
  ],
  dialogue: DIALOGUE,
  rooms: ROOMS,
  smallWords: ['的', '把'],
  commonWords: '我 你 的 了 是 在 吗 呢 吧 啊 请 帮 把 给 一 下 个 这 那 什 么 哪 里 儿 们 有 过 和',
  answers: {
    help: ['帮助|你好|你会什么', '你(能|会|可以)(做|干)[些](什么|啥)'],
    yes: '(<yes>[吧|啊|呀][(,|。|!| )+])+[谢谢]',
    no: '(<no>[了][(,| )+])+',
    neverMind: '[那]算了|不用了|没事[了]|当我没说|都不(要|是)',
    again: ['[你]再说一(遍|次)|重复[一遍|一次]', '你[刚才|刚刚]说(什么|啥|的什么)', '[我]没听(清[楚]|到)'],
    undo: '(撤销|撤回|取消刚才[的])[刚才的|上一步][操作]|改回(去|来)',
    all: '[两个|三个](全部[都]|所有[的]|全都|都)[取消|删|删掉|删除|暂停|继续|要][了]',
  },
  sentences: {
    offer: (examples) => `我可以${examples.join('，')}。`,
    confirm: (what) => `要执行“${what}”吗？请说“是”或“不”。`,
    didYouMean: (what) => `要${what}吗？`,
    askAgain: (question) => `抱歉，我没听清。${question}`,
    notBound: (service) => `这需要 ${service} 服务。请在控制台里把它绑定到这个智能体。`,
    stepNotUnderstood: (request) => `我没听懂“${request}”。`,
    stepNeedsYes: (request) => `“${request}”需要确认，所以跳过了。`,
    needs: {
      nothing: '好的。',
      model: '这需要聊天模型。管理员可以在控制台的“设置”里配置。',
      messages: '我不能打电话，也不能收发消息。这需要聊天模型，再从商店添加相应的服务。',
      maps: '这需要聊天模型，再从控制台的商店添加地图或出行服务。',
      search: '这个我查不了。需要聊天模型，再从控制台的商店添加搜索服务。',
      screen: '我没有屏幕，不能显示这个，也不能打开应用。',
      home: '这需要 Home Assistant。请从控制台的商店添加，并绑定到这个智能体。',
    },
    undone: '已撤销。',
    nothingToUndo: '没有可以撤销的操作。',
    nothingSaid: '我还没有说过什么。',
    notUnderstood: '我没听懂。',
    turnedOff: '这个智能体的这项功能已关闭。',
    noServices: '这个智能体没有模型，也没有绑定内置服务，所以我无法执行。',
    done: '好的。',
    hidden: '已隐藏',
    declined: '好的，不执行。',
    unconfirmed: '音箱没有确认，请问问我现在设了哪些。',
    toolFailed: '抱歉，没有成功。',
    modelFailed: '抱歉，我现在回答不了。',
    capReached: '抱歉，这个账号今天的用量已经用完了。',
    tooLong: '抱歉，步骤太多，我先停下了。',
  },
};
