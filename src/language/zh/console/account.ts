import type { ConsoleText } from '../../en/console/index.ts';

export const account: ConsoleText['account'] = {
  passwordSaved: '密码已保存',
  signOut: '退出登录',
  passwordAbout: '修改后，其他地方的登录都会退出。',
  noPasswordAbout: '你还没有密码。设置后即可在其他设备上登录。',
  user: '用户',
  currentPassword: '当前密码',
  keysAboutStart: '脚本可以用密钥调用 ',
  keysAboutLink: 'REST API',
  keysAboutEnd: '，它拥有你的全部权限。',
  apiKeys: 'API 密钥',
  revokeKey: (name) => `撤销 ${name}`,
  revokeKeyQuestion: (name) => `撤销 ${name}？`,
  revokeKeyWarning: '使用这个密钥的程序将无法继续工作。',
  copyKeyNow: '请立即复制，它不会再次显示。',
  makeKey: '生成密钥',
  keyPurpose: '用途',
};
