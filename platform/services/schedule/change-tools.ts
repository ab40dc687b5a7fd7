import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js';
import { z } from 'zod';
import { SERVICE_TEXT } from '../../../src/language/packs.ts';
import { repeats } from '../../../src/language/weekdays.ts';
import { DAY_SECONDS, errorResult, type Func, funcsResult, notFound } from '../../../src/linx/funcs.ts';
import type { Caller } from '../../base/caller.ts';
import { nearestTime, timeInput } from '../common/days.ts';
import { asking, undoneBy } from '../common/dialogue.ts';
import { type Tool, tool } from '../common/service.ts';
import { cancelling, moving, pausing, restoring, withTimeLeft } from './alarm-funcs.ts';
import { firstRing, inWords, kindOf, momentOf, nowFor, repeatInput, ringsAt, secondsLeft } from './clock.ts';
import { snooze } from './set-tools.ts';
import { askWhich, matching, noneLike, type Which, whichInput } from './which-alarm.ts';

const all = z.boolean().optional().describe('Every one that matches');
const timerInput = { id: whichInput.id, label: whichInput.label, length: whichInput.seconds };
type WhichTimer = z.output<z.ZodObject<typeof timerInput>>;

const changeInput = {
  ...timeInput,
  repeat: repeatInput,
  id: whichInput.id,
  kind: whichInput.kind,
  label: whichInput.label,
  from_time: timeInput.time.describe('Only the one that is now set for this time'),
  from_am_or_pm: timeInput.am_or_pm,
};

export const CHANGE_TOOLS: Tool<unknown>[] = [
  tool('cancel_alarm', {
    description: 'Cancel a timer, an alarm or a reminder.',
    input: { ...whichInput, all },
    run: cancel,
  }),
  tool('change_alarm', {
    description: 'Move an alarm or a reminder to another time or day.',
    input: changeInput,
    changeable: ['which'],
    run: change,
  }),
  tool('extend_timer', {
    description: 'Add time to a timer, or with negative seconds, take some off.',
    input: { seconds: z.int().min(-DAY_SECONDS).max(DAY_SECONDS).optional(), ...timerInput },
    run: extend,
  }),
  tool('pause_timer', {
    description: 'Pause a timer.',
    input: { ...timerInput, all },
    run: (args, caller) => setPaused(true, args, caller),
  }),
  tool('resume_timer', {
    description: 'Let a paused timer go on.',
    input: { ...timerInput, all },
    run: (args, caller) => setPaused(false, args, caller),
  }),
];

function cancel({ all, ...which }: Which & { all?: boolean }, caller: Caller): CallToolResult {
  const say = SERVICE_TEXT[caller.language].schedule;
  if (!caller.state) return errorResult(say.noDevice);
  const { rung, alarms, sleep_at } = caller.state;
  const { kind, ...more } = which;
  const isBare = !all && !Object.values(more).some(Boolean);
  // While one rings, "cancel the timer" means that one, and must not take another or tomorrow's.
  if (rung?.ringing && isBare && [undefined, 'alarm', kindOf(rung)].includes(kind)) {
    const needsStop = rung.music !== undefined || alarms.some(({ id }) => id === rung.id);
    return funcsResult([needsStop ? { name: 'linx_stop' } : cancelling(rung)]);
  }
  const found = matching(which, caller);
  if (found.length === 0 && kind === 'timer' && isBare && sleep_at) {
    const func: Func = { name: 'linx_sleep', arguments: { seconds: 0 } };
    return funcsResult([func], SERVICE_TEXT[caller.language].player.sleepOff);
  }
  if (found.length === 0) return noneLike(which, caller);
  if (new Set(found.map((alarm) => inWords(alarm, caller))).size > 1 && !all) return askWhich(found, caller, true);
  // Naming a day takes only that day from a repeating one.
  const funcs = found.map((alarm) =>
    which.day && repeats(alarm.repeat)
      ? moving(alarm, ringsAt(alarm, nowFor(caller)).toPlainDateTime().add({ days: 1 }).toString())
      : cancelling(alarm),
  );
  const things = found.map((alarm) => inWords(which.day ? { ...alarm, repeat: [] } : alarm, caller));
  return undoneBy(funcsResult(funcs, say.cancelled(things)), {
    funcs: found.flatMap((alarm) => restoring(alarm, caller)),
  });
}

function change(args: z.output<z.ZodObject<typeof changeInput>>, caller: Caller): CallToolResult {
  const [say, now] = [SERVICE_TEXT[caller.language].schedule, nowFor(caller)];
  const { id, kind = 'alarm', label, from_time, from_am_or_pm, time, am_or_pm, day } = args;
  const which = { id, kind, label, time: id ? undefined : from_time, am_or_pm: from_am_or_pm };
  const found = matching(which, caller);
  const [alarm] = found;
  if (!alarm) return noneLike(which, caller);
  if (found.length > 1) return askWhich(found, caller);
  if (!time && !day && !args.repeat) return asking(notFound(say.needsTime), { slots: ['which'] });
  const [before, repeat] = [ringsAt(alarm, now), args.repeat ?? alarm.repeat];
  const wanted = {
    time: nearestTime({ time: time || before.toPlainTime().toString(), am_or_pm }, before.toPlainTime()),
    day,
    repeat,
  };
  // It stays on its day, unless the new time has passed there.
  const onItsDay =
    day || repeats(repeat) ? 'passed' : firstRing({ ...wanted, day: before.toPlainDate().toString() }, kind, now);
  const face = typeof onItsDay === 'string' ? firstRing(wanted, kind, now) : onItsDay;
  if (typeof face === 'string') return errorResult(say[face]);
  const thing = say.thing(kind, say.moment(momentOf(face.toZonedDateTime(now.timeZoneId), repeat, now)), alarm.label);
  return undoneBy(funcsResult([moving({ ...alarm, repeat }, face.toString())], say.changed(thing)), {
    funcs: restoring(alarm, caller),
    subject: { id: alarm.id },
  });
}

function extend({ seconds, ...named }: WhichTimer & { seconds?: number }, caller: Caller): CallToolResult {
  const [say, which] = [SERVICE_TEXT[caller.language].schedule, whichTimer(named)];
  const rung = caller.state?.rung;
  // More time for a timer that has just run out starts it again.
  if (rung?.ringing && seconds && seconds > 0 && !Object.values(named).some(Boolean))
    return snooze({ seconds }, caller);
  const found = matching(which, caller);
  const [timer] = found;
  if (!timer) return noneLike(which, caller);
  if (found.length > 1) return askWhich(found, caller);
  if (!seconds) return asking(notFound(say.needsLength), { slots: ['duration'] });
  const left = secondsLeft(timer) + seconds;
  if (left <= 0) return errorResult(say.onlyLeft(say.duration(secondsLeft(timer))));
  const undo = { tool: 'extend_timer', args: { id: timer.id, seconds: -seconds } };
  return undoneBy(funcsResult(withTimeLeft(timer, left), say.extended(say.duration(left))), { calls: [undo] });
}

function setPaused(paused: boolean, { all, ...named }: WhichTimer & { all?: boolean }, caller: Caller): CallToolResult {
  const [say, which] = [SERVICE_TEXT[caller.language].schedule, whichTimer(named)];
  const timers = matching(which, caller);
  const found = timers.filter(({ paused_at }) => (paused_at === undefined) === paused);
  if (timers.length === 0) return noneLike(which, caller);
  if (!found[0]) return notFound(paused ? say.alreadyPaused : say.notPaused);
  if (found.length > 1 && !all) return askWhich(found, caller, true);
  const left = found.length === 1 ? say.left(say.duration(secondsLeft(found[0]))) : '';
  const result = funcsResult(
    found.map((timer) => pausing(timer, paused)),
    (paused ? say.paused : say.resumed)(found.length, left),
  );
  return undoneBy(result, { funcs: found.map((timer) => pausing(timer, !paused)) });
}

function whichTimer({ length, ...rest }: WhichTimer): Which {
  return { ...rest, kind: 'timer', seconds: length };
}
