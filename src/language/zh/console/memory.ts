import type { ConsoleText } from '../../en/console/index.ts';

export const memory: ConsoleText['memory'] = {
  title: '记忆',
  about: '你让它记住的事。启用了“记忆”服务的智能体都知道这些内容。',
  none: '还没有记住什么',
  noneHint: '试着说“记住备用钥匙在鞋柜里”。',
  fact: '要记住的事',
  remember: '记住',
  eraseWarning: '智能体将不再记得。提到过它的对话仍保留在活动记录里。',
  eraseAll: '全部清除',
  eraseAllQuestion: '清除全部记忆？',
};
