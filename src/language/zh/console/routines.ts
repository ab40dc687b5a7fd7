import type { ConsoleText } from '../../en/console/index.ts';

export const routines: ConsoleText['routines'] = {
  about: '一句话或一个时间，执行一连串指令。',
  none: '没有例程',
  add: '新建例程',
  edit: (name) => `编辑${name}`,
  off: '已停用',
  enabled: '启用',
  phrases: '触发语',
  onePerLine: '每行一句。',
  reply: '先说的话',
  requests: '指令',
  requestsHint: '每行一句，怎么说就怎么写：“音量调到二十”“来点音乐”。',
  time: '定时执行',
  days: '在这些天执行，都不选就是每天',
  speaker: '执行的音箱',
  savedWithUnknown: (requests) => `已保存，但${requests}需要对话模型或教过的说法才能执行。可以换个说法。`,
  deleteWarning: '它的触发语和定时都将不再生效。',
  speakerGone: '不会定时执行：它的音箱已解除配对',
};
