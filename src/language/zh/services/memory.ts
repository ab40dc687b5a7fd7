import type { ServiceText } from '../../en/services/index.ts';

export const memory: ServiceText['memory'] = {
  help: '记事（“记住备用钥匙在鞋柜里”）',
  added: (text) => `记住了：${sentence(text)}`,
  recalled: (texts, more) => `你告诉过我：${texts.map(sentence).join('')}${more > 0 ? `控制台里还有${more}条。` : ''}`,
  removed: (text) => `已经忘掉：${sentence(text)}`,
  which: (texts) => `我记得好几条。${texts.map(sentence).join('')}要忘掉哪一条？`,
  unknown: (query) => `我不记得有关${query}的事。`,
  empty: '你还没有让我记住什么。',
  cleared: '已经全部忘掉了。',
  full: (limit) => `我最多只能记${limit}件事，请先让我忘掉一些。`,
};

function sentence(text: string): string {
  return /[.!?。！？]$/.test(text) ? text : `${text}。`;
}
