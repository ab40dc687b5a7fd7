import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js';
import { z } from 'zod';
import { mentions } from '../../../src/language/fold.ts';
import { SERVICE_TEXT } from '../../../src/language/packs.ts';
import type { AlarmState } from '../../../src/linx/alarms.ts';
import { errorResult, notFound } from '../../../src/linx/funcs.ts';
import type { Caller } from '../../base/caller.ts';
import { datesOf, timeInput, timesOf } from '../common/days.ts';
import { asking, type Choice } from '../common/dialogue.ts';
import { optionalWords } from '../common/service.ts';
import { inWords, KINDS, kindOf, lengthOf, nowFor, repeatInput, ringsAt } from './clock.ts';

/** A timer that was made longer goes by its new time left too, to within this many seconds. */
const LENGTH_SLACK = 60;

export const whichInput = {
  id: z.string().max(64).optional().describe('From list_alarms'),
  kind: z.enum(KINDS).optional(),
  label: optionalWords('Only those with these words'),
  seconds: z.number().optional().describe('Only a timer of this length'),
  ...timeInput,
  half: z.enum(['am', 'pm']).optional(),
  repeat: repeatInput,
};
export type Which = z.output<z.ZodObject<typeof whichInput>>;

export function matching(which: Which, caller: Caller): AlarmState[] {
  const [{ id, kind, label, seconds, time, am_or_pm, day, half, repeat }, now] = [which, nowFor(caller)];
  const found = (caller.state?.alarms ?? []).filter((alarm) => {
    const at = ringsAt(alarm, now);
    return (
      (!id || alarm.id === id) &&
      (!kind || kindOf(alarm) === kind) &&
      (!label || mentions(alarm.label, label)) &&
      (!time || timesOf({ time, am_or_pm }).some(({ hour, minute }) => hour === at.hour && minute === at.minute)) &&
      (!half || at.hour < 12 === (half === 'am')) &&
      (!repeat || JSON.stringify(repeat) === JSON.stringify(alarm.repeat)) &&
      (!day || datesOf(day, now.toPlainDate()).some((date) => date.equals(at.toPlainDate())))
    );
  });
  if (!seconds) return found;
  const exact = found.filter((alarm) => lengthOf(alarm) === seconds);
  const wasMadeSo = ({ length, seconds: last = 0 }: AlarmState): boolean =>
    length !== undefined && last > length && Math.abs(last - seconds) < LENGTH_SLACK;
  return exact.length > 0 ? exact : found.filter(wasMadeSo);
}

/** The answer when nothing matches. */
export function noneLike({ kind }: Which, caller: Caller): CallToolResult {
  const say = SERVICE_TEXT[caller.language].schedule;
  if (!caller.state) return notFound(say.noDevice);
  return notFound(matching({ kind }, caller).length > 0 ? say.noMatch : say.none(kind));
}

/** Asks which of several is meant. With `orAll`, "all" is an answer too. */
export function askWhich(alarms: AlarmState[], caller: Caller, orAll: boolean = false): CallToolResult {
  const choices = alarms.map(
    (alarm): Choice => ({
      names: [alarm.label].filter(Boolean),
      ...(kindOf(alarm) === 'timer'
        ? { seconds: lengthOf(alarm) }
        : { time: ringsAt(alarm, nowFor(caller)).toPlainTime().toString({ smallestUnit: 'minute' }) }),
      args: { id: alarm.id },
    }),
  );
  const question = SERVICE_TEXT[caller.language].schedule.which(
    alarms.map((alarm) => inWords(alarm, caller)),
    orAll,
  );
  return asking(errorResult(question), { choices, ...(orAll && { all: { all: true } }) });
}
