import type { ServiceText } from '../../en/services/index.ts';

export const recognition: ServiceText['recognition'] = {
  notSetUp: '我还不能识别语音。请在平台上运行 models pull。',
  failed: '抱歉，我现在无法识别语音。',
};
