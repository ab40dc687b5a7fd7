import type { ConsoleText } from '../../en/console/index.ts';

export const playground: ConsoleText['playground'] = {
  heardNothing: '没有听到说话，请靠近麦克风再试一次。',
  needsRealSpeaker: (funcs) => `只有真正的音箱才能执行：${funcs.join('、')}`,
  yes: '是的',
  approve: '同意',
  no: '不要',
  decline: '拒绝',
  thinking: '思考中…',
  exampleMusic: '来点音乐',
  exampleNowPlaying: '这是什么歌',
  exampleRole: '切换到故事大王',
  idleHint: '这个浏览器就是音箱',
  conversation: '对话',
  emptyHint: '输入文字，或按麦克风说话',
  send: '发送',
  stopAndSend: '停止并发送',
  talk: '说话',
  message: '消息',
  listening: '请说…',
  messagePlaceholder: '说点什么',
};
