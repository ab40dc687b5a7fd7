import type { ServiceText } from '../../en/services/index.ts';

export const player: ServiceText['player'] = {
  help: '控制播放（“暂停”“下一首”“音量调到四十”“停止”）',
  idle: '现在没有在播放。',
  unknown: '我看不到这台设备的状态。',
  oneOfTwo: '请只给出音量值或变化量中的一个。',
  whichVolume: '音量调到多少？',
  repeat: { one: '已开启单曲循环。', all: '已开启列表循环。', off: '已关闭循环。' },
  sleepIn: (duration) => `${duration}后停止播放。`,
  sleepOff: '已取消定时停止。',
  range: '音量的范围是 0 到 100。',
  speed: (speed) => (speed === 1 ? '已恢复正常速度。' : `现在是 ${speed} 倍速。`),
  speedRange: (least, most) => `倍速的范围是 ${least} 到 ${most}。`,
  liveSpeed: '电台不能调速。',
  onStation: (song, station) => `${station}里的《${song}》`,
  untitled: '未命名的音频',
  playing: (track) => `正在播放${track}。`,
  paused: (track) => `${track}已暂停。`,
  volume: (level) => `现在音量是 ${level}。`,
  notAllowed: (service) => `${service}没有权限让音箱这样做。可以在控制台里它的页面上允许。`,
};
