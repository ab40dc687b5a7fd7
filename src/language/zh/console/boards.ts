import type { ConsoleText } from '../../en/console/index.ts';

export const boards: ConsoleText['boards'] = {
  haveOne: '我有小智 ESP32 开发板',
  typeAddress: '在开发板的配网页面打开“高级选项”，把下面的地址填为 OTA 地址。它随后会念出配对码。',
  loopbackHint: '开发板还连不上这个地址。请用 --host 0.0.0.0 启动平台。',
  asleep: '休眠中',
  wakeIt: '用唤醒词或按键唤醒它',
  alarmsHint: '开发板休眠时不能播放，也不会响铃。错过的闹钟会在唤醒后告诉你。',
  unencrypted: '它的连接没有加密',
  unencryptedHint:
    '同一网络里的其他人可以窃听，也可以冒充它。开发板只信任公共证书：请为平台配置公共证书，再把对应的 https 地址填进开发板。',
};
