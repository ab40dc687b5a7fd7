import type { DeviceText, LauncherText } from '../device-types.ts';

export const device: DeviceText = {
  wakePhrase: '你好小灵',
  stopPhrases: ['停', '停止', '停播放', '停止播放', '别放了'],
  stopHint: '停止。停止播放。',
  alarms: { timer: '时间到了。', alarm: '闹钟响了。', missed: (what) => `我关机期间错过了一个提醒：${what}` },
  pairing: {
    code: (digits) => `我的配对码是 ${digits}。请在控制台里输入。`,
    paired: '配对成功。',
    noPlatform: '我在这个网络里找不到平台，会继续寻找。',
  },
  turn: { unreachable: '我连不上平台。', failed: '抱歉，我没有得到回答。' },
  events: {
    started: '正在播放',
    finished: '播放结束',
    stopped: '已停止',
    failed: '无法播放',
    paused: '已暂停',
    resumed: '继续播放',
    volume: '音量',
    role: '角色',
    ownRole: '默认',
    skipped: '已跳过',
    received: '收到',
    code: '配对码',
    listening: '请说…',
    wakeReady: '唤醒词',
    muted: '麦克风已关闭',
    unmuted: '麦克风已打开',
  },
};

export const launcher: LauncherText = {
  welcome: (url) => `Linxbox 已就绪，平台地址 ${url}\n输入“播放夜上海”“来点音乐”“停止”或“帮助”。按 Ctrl-D 退出。`,
  consoleLink: (link) => `这个链接可登录控制台，仅限一次。输入“控制台”可再要一个：${link}`,
  certificate: (fingerprint) =>
    `证书由平台自己签发，所以浏览器会警告。如果它的 SHA-256 指纹如下，就可以继续：${fingerprint}`,
  voiceReady: '也可以按回车键，然后说话。',
  voiceNeedsModels: '要用语音，请先运行：npm start -- models pull',
  commands: { console: ['控制台'], quit: ['退出'] },
};
