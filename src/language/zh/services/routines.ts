import type { ServiceText } from '../../en/services/index.ts';

export const routines: ServiceText['routines'] = [
  {
    id: 'zao-shang-hao',
    name: '早上好',
    phrases: ['早上好', '早安'],
    reply: '早上好。',
    requests: ['关闭勿扰', '现在几点', '今天天气怎么样', '今天有什么提醒', '今天有什么新闻'],
  },
  { id: 'wan-an', name: '晚安', phrases: ['晚安'], reply: '晚安。', requests: ['暂停播放', '勿扰八小时', '我的闹钟'] },
];
