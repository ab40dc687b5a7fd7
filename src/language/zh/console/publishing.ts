import type { ConsoleText } from '../../en/console/index.ts';

export const publishing: ConsoleText['publishing'] = {
  newServer: '新建服务器',
  title: '你的服务器',
  adminAbout: '发布后，所有账户都能在商店里看到。',
  userAbout: '只有你能看到。只有管理员才能发布到商店。',
  empty: '还没有',
  emptyHint: '点“新建服务器”来添加一个。',
  published: '已发布',
  unpublish: '下架',
  publish: '发布',
  edit: '编辑',
  deleteWarning: '此操作无法撤销。',
  tags: '标签，用逗号分隔',
  summary: '简介',
  description: '详细介绍（HTML）',
  logoUrl: '图标网址',
  documentUrl: '文档网址',
  shareKeys: '订阅者使用我的密钥，但看不到它们',
  shareKeysHint: '否则网址、密钥和请求头会预填到订阅表单里，所有人都能看到。',
};
