import type { ServiceText } from '../../en/services/index.ts';

export const boards: ServiceText['boards'] = {
  activation: '请在 Linxbox 控制台输入：',
  mayBeAsleep: (minutes) => `不过这台音箱会休眠，最多只能等${minutes}分钟。到时如果在休眠，就不会响，只能事后告诉你。`,
  isAsleep: '不过那台音箱正在休眠。到时如果没人和它说话，就不会响，只能事后告诉你。',
  missed: (time, label) => `我休眠时错过了${time}的提醒${label ? `：${label}` : ''}。`,
  waiting: '正在等待闹钟',
  tooManyStreams: '同时播放的音箱太多了，请先停掉一台。',
  cannotPlay: '抱歉，这个播放不了。',
  wakeWords: [
    '你好小智',
    '你好小志',
    '你好小鑫',
    '你好喵伴',
    '嗨乐鑫',
    'Hi乐鑫',
    '小爱同学',
    '小美同学',
    '小龙小龙',
    '喵喵同学',
  ],
};
