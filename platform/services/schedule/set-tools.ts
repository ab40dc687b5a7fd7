import { randomUUID } from 'node:crypto';
import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js';
import { z } from 'zod';
import { SERVICE_TEXT } from '../../../src/language/packs.ts';
import type { AlarmKind } from '../../../src/language/services-types.ts';
import { repeats } from '../../../src/language/weekdays.ts';
import type { AlarmArguments } from '../../../src/linx/alarms.ts';
import { DAY_SECONDS, errorResult, type Func, funcsResult, notFound } from '../../../src/linx/funcs.ts';
import { areHolidaysKnown } from '../../../src/linx/repeats.ts';
import type { Caller } from '../../base/caller.ts';
import { timeInput } from '../common/days.ts';
import { asking, undoneBy } from '../common/dialogue.ts';
import { optionalWords, type Tool, tool } from '../common/service.ts';
import { cancelling } from './alarm-funcs.ts';
import { firstRing, kindOf, momentOf, nowFor, repeatInput, type Wanted } from './clock.ts';

const SNOOZE_SECONDS = 9 * 60;

const seconds = z
  .number()
  .min(0)
  .max(366 * DAY_SECONDS)
  .transform(Math.round)
  .optional()
  .describe('From now');

interface Setting extends Partial<Wanted> {
  seconds?: number;
  label?: string;
  music?: string;
}

export const SET_TOOLS: Tool<unknown>[] = [
  tool('set_timer', {
    description: 'Start a timer on the speaker.',
    input: { seconds, label: optionalWords('What it is for') },
    setsAlarm: true,
    isWholeWith: (args) => args.seconds !== undefined,
    changeable: ['duration'],
    replaces: 'after',
    run: (args, caller) => after('timer', args, caller),
  }),
  tool('set_alarm', {
    description: 'Set an alarm on the speaker, once or repeating.',
    input: {
      ...timeInput,
      repeat: repeatInput,
      seconds,
      label: optionalWords('What it is for'),
      with_music: z.boolean().optional().describe('Play music, and no chime'),
      music: optionalWords('Which music, station or playlist'),
    },
    setsAlarm: true,
    changeable: ['which', 'duration'],
    replaces: 'after',
    run: ({ with_music, music, ...args }, caller) =>
      set('alarm', { ...args, music: music || (with_music ? '' : undefined) }, caller),
  }),
  tool('set_reminder', {
    description: 'Have the speaker ring and say something later. Give seconds or time.',
    input: { label: optionalWords('What to remind of'), seconds, ...timeInput, repeat: repeatInput },
    setsAlarm: true,
    message: 'label',
    changeable: ['which', 'duration'],
    replaces: 'after',
    run: (args, caller) => set('reminder', args, caller),
  }),
  tool('snooze', {
    description: 'Silence the alarm that rang last, and ring it again in nine minutes or the given time.',
    input: { seconds },
    changeable: ['duration'],
    run: snooze,
  }),
];

export function snooze(args: { seconds?: number }, { state, language }: Caller): CallToolResult {
  const say = SERVICE_TEXT[language].schedule;
  if (!state?.rung) return notFound(state ? say.nothingRang : say.noDevice);
  const [{ label, music }, length] = [state.rung, args.seconds || SNOOZE_SECONDS];
  // One id for each alarm, so that a second snooze moves the first.
  const id = `${kindOf(state.rung)}-snooze-${state.rung.id.slice(-8)}`;
  const stop: Func[] = music === undefined ? [] : [{ name: 'linx_stop', arguments: {} }];
  return alarmResult({ id, at: `PT${length}S`, label, music }, say.snoozed(say.duration(length)), stop);
}

function set(kind: AlarmKind, setting: Setting, caller: Caller): CallToolResult {
  return (setting.seconds ? after : at)(kind, setting, caller);
}

/** Sets something to ring after a length of time. It is sent as a duration, which is right even while the device's clock is wrong. */
function after(kind: AlarmKind, { seconds: length, label, music }: Setting, caller: Caller): CallToolResult {
  const [say, now] = [SERVICE_TEXT[caller.language].schedule, nowFor(caller)];
  if (!length) return asking(notFound(say.needsLength), { slots: ['duration'] });
  const when = kind === 'timer' ? say.duration(length) : say.moment(momentOf(now.add({ seconds: length }), [], now));
  return setResult(kind, { at: `PT${length}S`, label, music }, when, caller);
}

function at(kind: AlarmKind, { time, label, music, ...wanted }: Setting, caller: Caller): CallToolResult {
  const [say, now] = [SERVICE_TEXT[caller.language].schedule, nowFor(caller)];
  if (!time) return asking(notFound(say.needsTime), { slots: [kind === 'alarm' ? 'which' : 'around', 'duration'] });
  const face = firstRing({ ...wanted, time }, kind, now);
  if (typeof face === 'string') return errorResult(say[face]);
  const { repeat = [] } = wanted;
  const when = say.moment(momentOf(face.toZonedDateTime(now.timeZoneId), repeat, now));
  // An alarm that is set in December mostly rings in the next year.
  const years = repeat === 'china_workdays' ? [face.year, face.add({ months: 1 }).year] : [];
  const unknown = years.find((year) => !areHolidaysKnown(year));
  const alarm = { at: face.toString(), label, music, ...(repeats(repeat) && { repeat }) };
  return setResult(kind, alarm, when, caller, unknown ? say.holidaysUnknown(unknown) : '');
}

/** Only a paired device confirms an alarm, so other callers are told that it was asked for, not that it is set. */
function setResult(
  kind: AlarmKind,
  alarm: Omit<AlarmArguments, 'id'>,
  when: string,
  { deviceRef, language }: Caller,
  caveat: string = '',
): CallToolResult {
  const say = SERVICE_TEXT[language].schedule;
  const thing =
    say.thing(kind, when, alarm.label ?? '') + (typeof alarm.music === 'string' ? say.withMusic(alarm.music) : '');
  return alarmResult(
    { id: `${kind}-${randomUUID().slice(0, 8)}`, ...alarm },
    (deviceRef ? say.set(thing) : say.asked(thing)) + caveat,
  );
}

function alarmResult(alarm: AlarmArguments, message: string, before: Func[] = []): CallToolResult {
  const func: Func = { name: 'linx_alarm', arguments: alarm };
  return undoneBy(funcsResult([...before, func], message), { funcs: [cancelling(alarm)] });
}
