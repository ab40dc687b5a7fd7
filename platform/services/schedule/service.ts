import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js';
import { z } from 'zod';
import { mentions } from '../../../src/language/fold.ts';
import { SERVICE_TEXT } from '../../../src/language/packs.ts';
import type { AlarmState } from '../../../src/linx/alarms.ts';
import { errorResult, type Func, funcsResult, notFound, textResult } from '../../../src/linx/funcs.ts';
import type { Caller } from '../../base/caller.ts';
import { datesOf } from '../common/days.ts';
import { optionalWords, type Service, type ServiceParts, tool } from '../common/service.ts';
import { CALENDAR_TOOLS } from './calendar-tools.ts';
import { inWords, KINDS, kindOf, nowFor, ringsAt, timeInput, timesOf } from './clock.ts';
import { SET_TOOLS } from './set-tools.ts';
import { TODO_TOOLS } from './todo-tools.ts';

const whichInput = {
  kind: z.enum(KINDS).optional(),
  label: optionalWords('Only those with these words'),
  seconds: z.number().optional().describe('Only a timer of this length'),
  ...timeInput,
};
type Which = z.output<z.ZodObject<typeof whichInput>>;

export const scheduleService: Service<ServiceParts> = {
  id: 'schedule',
  name: 'linx-schedule',
  description: 'Timers, alarms and reminders that ring on the speaker, and a to-do list',
  help: (text) => text.schedule.help,
  setUp: (parts) => parts,
  tools: [
    ...SET_TOOLS,
    tool('list_alarms', {
      description: "List the speaker's timers, with their time left, its alarms and its reminders.",
      input: { kind: whichInput.kind, label: whichInput.label },
      effect: 'none',
      isPlainCommand: true,
      run: list,
    }),
    tool('cancel_alarm', {
      description: 'Cancel a timer, an alarm or a reminder.',
      input: { ...whichInput, all: z.boolean().optional().describe('Every one that matches') },
      isPlainCommand: true,
      run: cancel,
    }),
    tool('extend_timer', {
      description: 'Add time to a running timer.',
      input: { seconds: z.int().min(1).max(86_400), label: whichInput.label },
      isPlainCommand: true,
      run: extend,
    }),
    ...CALENDAR_TOOLS,
    ...TODO_TOOLS,
  ],
};

function list(which: Which, caller: Caller): CallToolResult {
  const say = SERVICE_TEXT[caller.language].schedule;
  if (!caller.state) return errorResult(say.noDevice);
  const found = matching(which, caller);
  const alarms = found.length > 0 ? found : matching({ kind: which.kind }, caller);
  const left = (alarm: AlarmState): string =>
    kindOf(alarm) === 'timer' ? say.left(say.duration((Date.parse(alarm.at) - Date.now()) / 1000)) : '';
  const things = alarms.map((alarm) => inWords(alarm, caller) + left(alarm));
  return textResult(things.length > 0 ? say.listed(things) : say.none(which.kind), { alarms });
}

function extend({ seconds, label }: { seconds: number; label?: string }, caller: Caller): CallToolResult {
  const say = SERVICE_TEXT[caller.language].schedule;
  const [timer, another] = matching({ kind: 'timer', label }, caller);
  if (!timer) return notFound(caller.state ? say.none('timer') : say.noDevice);
  if (another) return errorResult(say.whichTimer);
  const left = Math.max(0, Math.round((Date.parse(timer.at) - Date.now()) / 1000)) + seconds;
  const func: Func = { name: 'linx_alarm', arguments: { id: timer.id, label: timer.label, at: `PT${left}S` } };
  return funcsResult([func], say.extended(say.duration(left)));
}

function cancel({ all, ...which }: Which & { all?: boolean }, caller: Caller): CallToolResult {
  const say = SERVICE_TEXT[caller.language].schedule;
  if (!caller.state) return errorResult(say.noDevice);
  const { rung, alarms } = caller.state;
  const { kind, ...more } = which;
  // While one rings, "cancel the timer" means that one, and must not take another or tomorrow's.
  if (
    rung?.ringing &&
    !all &&
    !Object.values(more).some(Boolean) &&
    [undefined, 'alarm', kindOf(rung)].includes(kind)
  ) {
    const repeats = alarms.some(({ id }) => id === rung.id);
    return funcsResult([repeats ? { name: 'linx_stop' } : cancelling(rung)]);
  }
  const found = matching(which, caller);
  if (found.length === 0)
    return notFound(matching({ kind: which.kind }, caller).length > 0 ? say.noMatch : say.none(which.kind));
  const things = found.map((alarm) => inWords(alarm, caller));
  if (new Set(things).size > 1 && !all) return errorResult(say.which(things));
  if (!which.day) return funcsResult(found.map(cancelling), say.cancelled(things));
  // Naming a day takes only that day from a repeating one.
  const funcs = found.map((alarm) => (alarm.repeat.length > 0 ? skipping(alarm, caller) : cancelling(alarm)));
  return funcsResult(funcs, say.cancelled(found.map((alarm) => inWords({ ...alarm, repeat: [] }, caller))));
}

function cancelling({ id }: { id: string }): Func {
  return { name: 'linx_alarm_cancel', arguments: { id } };
}

function skipping(alarm: AlarmState, caller: Caller): Func {
  const { id, label, repeat } = alarm;
  const at = ringsAt(alarm, nowFor(caller)).toPlainDateTime().add({ days: 1 }).toString();
  return { name: 'linx_alarm', arguments: { id, label, repeat, at } };
}

function matching({ kind, label, seconds, time, am_or_pm, day }: Which, caller: Caller): AlarmState[] {
  const now = nowFor(caller);
  return (caller.state?.alarms ?? []).filter((alarm) => {
    const at = ringsAt(alarm, now);
    return (
      (!kind || kindOf(alarm) === kind) &&
      (!label || mentions(alarm.label, label)) &&
      (!seconds || alarm.seconds === seconds) &&
      (!time || timesOf({ time, am_or_pm }).some(({ hour, minute }) => hour === at.hour && minute === at.minute)) &&
      (!day || datesOf(day, now.toPlainDate()).some((date) => date.equals(at.toPlainDate())))
    );
  });
}
