import type { ServiceText } from '../../en/services/index.ts';
import { clock, date } from './schedule.ts';

export const calendar: ServiceText['calendar'] = {
  now: (at) => `现在是${date(at)}${clock(at)}。`,
};
