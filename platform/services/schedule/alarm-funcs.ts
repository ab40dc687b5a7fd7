import type { AlarmState } from '../../../src/linx/alarms.ts';
import type { Func } from '../../../src/linx/funcs.ts';
import type { Caller } from '../../base/caller.ts';
import { lengthOf, nowFor, ringsAt, secondsLeft } from './clock.ts';

export function cancelling({ id }: { id: string }): Func {
  return { name: 'linx_alarm_cancel', arguments: { id } };
}

export function pausing({ id }: AlarmState, paused: boolean): Func {
  return { name: 'linx_alarm_pause', arguments: { id, paused } };
}

/** Moves an alarm, with all else about it kept. */
export function moving({ id, label, repeat, music }: AlarmState, at: string): Func {
  return { name: 'linx_alarm', arguments: { id, label, repeat, music, at } };
}

/** Gives a timer this many seconds. A paused one stays paused. */
export function withTimeLeft(timer: AlarmState, seconds: number): Func[] {
  const { id, label, music } = timer;
  const set: Func = {
    name: 'linx_alarm',
    arguments: { id, label, music, at: `PT${seconds}S`, length: lengthOf(timer) },
  };
  return timer.paused_at === undefined ? [set] : [set, pausing(timer, true)];
}

/** Sets it again as it is now. */
export function restoring(alarm: AlarmState, caller: Caller): Func[] {
  if (alarm.seconds !== undefined) return withTimeLeft(alarm, secondsLeft(alarm));
  return [moving(alarm, ringsAt(alarm, nowFor(caller)).toPlainDateTime().toString())];
}
