import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js';
import { SERVICE_TEXT } from '../../../src/language/packs.ts';
import type { AlarmState } from '../../../src/linx/alarms.ts';
import { errorResult, textResult } from '../../../src/linx/funcs.ts';
import { fallsOn } from '../../../src/linx/repeats.ts';
import type { Caller } from '../../base/caller.ts';
import { datesOf, isPeriod, nextDateOf } from '../common/days.ts';
import { OpenMeteo } from '../common/open-meteo.ts';
import { type Service, type Tool, tool } from '../common/service.ts';
import { CALENDAR_TOOLS } from './calendar-tools.ts';
import { CHANGE_TOOLS } from './change-tools.ts';
import { inWords, kindOf, nowFor, ringsAt, secondsLeft } from './clock.ts';
import { LIST_TOOLS } from './list-tools.ts';
import type { Lists } from './lists.ts';
import { SET_TOOLS } from './set-tools.ts';
import { matching, type Which, whichInput } from './which-alarm.ts';

const { kind, label, seconds, day } = whichInput;

const ALARM_TOOLS: Tool<unknown>[] = [
  ...SET_TOOLS,
  tool('list_alarms', {
    description: "List the speaker's timers, with their time left, its alarms and its reminders.",
    input: { kind, label, seconds, day },
    effect: 'none',
    changeable: ['day'],
    run: list,
  }),
  ...CHANGE_TOOLS,
];

export const scheduleService: Service<{ lists: Lists; meteo: OpenMeteo }, { lists: Lists }> = {
  id: 'schedule',
  name: 'linx-schedule',
  description: 'Timers, alarms and reminders that ring on the speaker, dates, lists and routines',
  help: (text) => text.schedule.help,
  setUp: ({ lists, outbound, settings }) => ({ lists, meteo: new OpenMeteo(outbound, settings) }),
  tools: [
    ...ALARM_TOOLS.map((each) => ({ ...each, isPlainCommand: true, isPerSpeaker: true })),
    ...CALENDAR_TOOLS,
    ...LIST_TOOLS,
  ],
};

function list({ day, ...which }: Which, caller: Caller): CallToolResult {
  const say = SERVICE_TEXT[caller.language].schedule;
  if (!caller.state) return errorResult(say.noDevice);
  const found = matching(which, caller);
  const ofAnyDay = found.length > 0 ? found : matching({ kind: which.kind }, caller);
  const alarms = day ? ofAnyDay.filter(ringsOn(day, caller)) : ofAnyDay;
  const left = (alarm: AlarmState): string =>
    kindOf(alarm) === 'timer'
      ? (alarm.paused_at === undefined ? '' : say.isPaused) + say.left(say.duration(secondsLeft(alarm)))
      : '';
  const things = alarms.map((alarm) => inWords(alarm, caller) + left(alarm));
  const none = ofAnyDay.length > 0 ? say.noneThen(which.kind) : say.none(which.kind);
  return textResult(things.length > 0 ? say.listed(things) : none, { alarms });
}

function ringsOn(day: string, caller: Caller): (alarm: AlarmState) => boolean {
  const now = nowFor(caller);
  const dates = isPeriod(day) ? datesOf(day, now.toPlainDate()) : [nextDateOf(day, now.toPlainDate()) ?? []].flat();
  return (alarm) => {
    const next = ringsAt(alarm, now).toPlainDate();
    return dates.some((date) => date.equals(next) || (next.until(date).days > 0 && fallsOn(alarm.repeat, date)));
  };
}
