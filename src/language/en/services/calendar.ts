import type { DateAndTime } from '../../services-types.ts';
import { clock, date } from './schedule.ts';

export const calendar = {
  now: (at: DateAndTime): string => `It is ${clock(at)} on ${date(at)}.`,
};
