import type { ConsoleText } from '../../en/console/index.ts';

export const signIn: ConsoleText['signIn'] = {
  noAdmin: '还没有管理员。请打开平台启动时打印的链接来创建。',
  title: '登录',
  lostPassword: '没有密码或忘记了？请在服务器上运行 ',
  welcome: '欢迎',
  setupAbout: '请为这个平台创建管理员。',
  createAdmin: '创建管理员',
  passwordHint: '至少 8 个字符',
  signingIn: '正在登录…',
  withPassword: '使用密码登录',
  orTypeConsole: '；如果是用 npm start 启动的，在它的提示符下输入“控制台”即可。',
};
