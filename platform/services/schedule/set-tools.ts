import { randomUUID } from 'node:crypto';
import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js';
import { z } from 'zod';
import { SERVICE_TEXT } from '../../../src/language/packs.ts';
import type { AlarmKind } from '../../../src/language/services-types.ts';
import type { AlarmArguments } from '../../../src/linx/alarms.ts';
import { errorResult, type Func, funcsResult, notFound } from '../../../src/linx/funcs.ts';
import type { Caller } from '../../base/caller.ts';
import { optionalWords, type Tool, tool } from '../common/service.ts';
import { firstRing, kindOf, momentOf, nowFor, repeatInput, timeInput, type Wanted } from './clock.ts';

const SNOOZE_SECONDS = 9 * 60;

const seconds = z
  .number()
  .min(0)
  .max(366 * 86_400)
  .transform(Math.round)
  .optional()
  .describe('From now');

export const SET_TOOLS: Tool<unknown>[] = [
  tool('set_timer', {
    description: 'Start a timer on the speaker.',
    input: { seconds, label: optionalWords('What it is for') },
    isPlainCommand: true,
    setsAlarm: true,
    run: (args, caller) => after('timer', args, caller),
  }),
  tool('set_alarm', {
    description: 'Set an alarm on the speaker, once or repeating.',
    input: { ...timeInput, repeat: repeatInput, label: optionalWords('What it is for') },
    isPlainCommand: true,
    setsAlarm: true,
    run: (args, caller) => at('alarm', args, caller),
  }),
  tool('set_reminder', {
    description: 'Have the speaker ring and say something later. Give seconds or time.',
    input: { label: optionalWords('What to remind of'), seconds, ...timeInput, repeat: repeatInput },
    isPlainCommand: true,
    setsAlarm: true,
    run: (args, caller) => (args.seconds ? after : at)('reminder', args, caller),
  }),
  tool('snooze', {
    description: 'Silence the alarm that rang last, and ring it again in nine minutes or the given time.',
    input: { seconds },
    isPlainCommand: true,
    run(args, { state, language }): CallToolResult {
      const say = SERVICE_TEXT[language].schedule;
      if (!state?.rung) return notFound(state ? say.nothingRang : say.noDevice);
      const length = args.seconds || SNOOZE_SECONDS;
      // One id for each alarm, so that a second snooze moves the first.
      const id = `${kindOf(state.rung)}-snooze-${state.rung.id.slice(-8)}`;
      return alarmResult({ id, at: `PT${length}S`, label: state.rung.label }, say.snoozed(say.duration(length)));
    },
  }),
];

/** Sets something to ring after a length of time. It is sent as a duration, which is right even while the device's clock is wrong. */
function after(
  kind: AlarmKind,
  { seconds: length, label }: { seconds?: number; label?: string },
  caller: Caller,
): CallToolResult {
  const [say, now] = [SERVICE_TEXT[caller.language].schedule, nowFor(caller)];
  if (!length) return notFound(say.needsLength);
  const when = kind === 'timer' ? say.duration(length) : say.moment(momentOf(now.add({ seconds: length }), [], now));
  return setResult(kind, { at: `PT${length}S`, label }, when, caller);
}

function at(
  kind: AlarmKind,
  { time, label, ...wanted }: Partial<Wanted> & { label?: string },
  caller: Caller,
): CallToolResult {
  const [say, now] = [SERVICE_TEXT[caller.language].schedule, nowFor(caller)];
  if (!time) return notFound(say.needsTime);
  const face = firstRing({ ...wanted, time }, kind, now);
  if (typeof face === 'string') return errorResult(say[face]);
  const { repeat = [] } = wanted;
  const when = say.moment(momentOf(face.toZonedDateTime(now.timeZoneId), repeat, now));
  return setResult(kind, { at: face.toString(), label, ...(repeat.length > 0 && { repeat }) }, when, caller);
}

/** Only a paired device confirms an alarm, so other callers are told that it was asked for, not that it is set. */
function setResult(
  kind: AlarmKind,
  alarm: Omit<AlarmArguments, 'id'>,
  when: string,
  { deviceRef, language }: Caller,
): CallToolResult {
  const say = SERVICE_TEXT[language].schedule;
  const thing = say.thing(kind, when, alarm.label ?? '');
  return alarmResult(
    { id: `${kind}-${randomUUID().slice(0, 8)}`, ...alarm },
    deviceRef ? say.set(thing) : say.asked(thing),
  );
}

function alarmResult(alarm: AlarmArguments, message: string): CallToolResult {
  const func: Func = { name: 'linx_alarm', arguments: alarm };
  return funcsResult([func], message);
}
