import type { ConsoleText } from '../../en/console/index.ts';

export const alarms: ConsoleText['alarms'] = {
  alarmsAndTimers: '闹钟和计时器',
  noSpeakers: '闹钟需要音箱才能响',
  offline: '它不在线。已设的闹钟照常会响，等它上线后才能修改。',
  none: '还没有设置。',
  newAlarm: '新闹钟',
  newTimer: '新计时器',
  alarmOn: (speaker) => `在 ${speaker} 上设闹钟`,
  timerOn: (speaker) => `在 ${speaker} 上计时`,
  time: '时间',
  repeatOn: '重复',
  label: '备注',
  minutes: '分钟',
  set: '设置',
  start: '开始',
};
