import type { ServiceText } from '../../en/services/index.ts';

export const announcements: ServiceText['announcements'] = {
  help: '呼叫其他音箱（“广播开饭了”）',
  reached: (names) => `已发送到${names.join('、')}。`,
  missed: (names) => `联系不上${names.join('、')}。`,
  declined: (names) => `${names.join('、')}没能执行。`,
  held: (names) => `${names.join('、')}开着勿扰，结束后会播报。`,
  quiet: (duration) => `已开启勿扰${duration ? `，${duration}后结束` : ''}。闹钟照常会响。`,
  notQuiet: '勿扰已关闭。',
  noText: '要广播什么？',
  noSpeaker: (name) => `没有叫“${name}”的音箱。`,
  none: '你还没有音箱。',
  notAllowed: '我不被允许在音箱上这样做。',
  noMusic: '这个智能体没有绑定音乐。',
  install: (packages) => `要同步播放，请在平台的机器上安装 ${packages.join(' 和 ')}。`,
  installOn: (names) => `要同步播放，请在${names.join('、')}上安装 snapclient。`,
  notTogether: (cause) => `没能同步播放：${cause}。`,
  on: (name, said) => `${name}：${said || '好了。'}`,
  speakers: (names) => `你的音箱有：${names.join('、')}。`,
  offline: (name) => `${name}（离线）`,
  afterSpeakerName: /^(的人|的?音箱)?[\s,:说]*/,
};
