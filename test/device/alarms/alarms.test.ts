import { mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { beforeEach, expect, onTestFinished, test, vi } from 'vitest';
import { Events } from '../../../device/state/events.ts';
import { StateFile } from '../../../device/state/state.ts';
import { alarmArguments } from '../../../src/linx/alarms.ts';
import { Alarms } from '../../../src/speaker/alarms.ts';
import { Ringer } from '../../../src/speaker/ringer.ts';
import { recordingLog, tempDir } from '../../support/system.ts';

const [MINUTE, HOUR, DAY] = [60_000, 3_600_000, 86_400_000];

beforeEach(() => {
  vi.useFakeTimers({ now: new Date('2030-03-08T15:00:00Z') });
  return () => vi.useRealTimers();
});

/** One run of a device's alarms, with the sound left out. It is Friday, two days before New York's clocks go forward. */
function boot(dir = tempDir(), zone = 'America/New_York') {
  const [events, log, heard, said] = [new Events('d'), recordingLog(), [], []];
  events.subscribe(
    ({ event, id, time }) => /rang|missed/.test(event) && heard.push(`${event} ${id} ${time.slice(5, 19)}`),
  );
  const speech = { add: ({ text }) => text && said.push(text) };
  const ringer = new Ringer({ speech, events, profile: { language: 'en' }, onUrgent() {} });
  const alarms = new Alarms({ state: new StateFile(dir, log), ringer, events, profile: { timeZone: zone }, log });
  alarms.start();
  onTestFinished(() => alarms.stop());
  const reboot = (downMs, newZone) => {
    alarms.stop();
    vi.setSystemTime(Date.now() + downMs);
    return boot(dir, newZone);
  };
  return { alarms, ringer, heard, said, dir, reboot, set: (args) => alarms.set(alarmArguments.parse(args)) };
}

test('a daily alarm keeps its hour as the clocks go forward', () => {
  const { set, heard } = boot();
  set({ id: 'a', at: '2030-03-09T07:00', repeat: 'daily' });
  vi.advanceTimersByTime(3 * DAY);
  expect(heard.map((line) => line.slice(11, 24))).toEqual(['a 03-09T12:00', 'a 03-10T11:00', 'a 03-11T11:00']);
});

test('one in the hour that the clocks skip rings an hour later', () => {
  const { set, heard } = boot();
  set({ id: 'b', at: '2030-03-10T02:30', repeat: ['sun', 'mon'] });
  vi.advanceTimersByTime(3 * DAY);
  expect(heard.map((line) => line.slice(11, 24))).toEqual(['b 03-10T07:30', 'b 03-11T06:30']);
});

test('one in the hour that comes twice rings once', () => {
  vi.setSystemTime(new Date('2030-11-03T00:00:00Z'));
  const { set, heard } = boot();
  set({ id: 'a', at: '2030-11-03T01:30', repeat: 'daily' });
  vi.advanceTimersByTime(DAY);
  expect(heard).toEqual(['alarm.rang a 11-03T05:30:00']);
});

test.for([
  ["a time with no offset follows the device's zone", '2030-03-09T07:00', '2030-03-08T23:00:00.000Z'],
  ["a time with an offset ignores the device's zone", '2030-03-09T07:00-05:00', '2030-03-09T12:00:00.000Z'],
])('%s', ([, at, due]) => {
  const first = boot();
  first.set({ id: 'a', at });
  expect(first.reboot(0, 'Asia/Shanghai').alarms.pending).toMatchObject([{ id: 'a', at: due }]);
});

test.for([30 * DAY, -30 * DAY])(
  'a clock that jumps by %i ms neither hurries a timer nor loses it, even across a reboot',
  (jump) => {
    const first = boot();
    first.set({ id: 'short', at: 'PT5M' });
    first.set({ id: 'long', at: 'PT10M' });
    vi.setSystemTime(Date.now() + jump);
    vi.advanceTimersByTime(5 * MINUTE - 1000);
    expect(first.heard).toEqual([]);
    vi.advanceTimersByTime(1000);
    const second = first.reboot(MINUTE);
    vi.advanceTimersByTime(4 * MINUTE - 1000);
    expect([first.heard.length, second.heard]).toEqual([1, []]);
    vi.advanceTimersByTime(1000);
    expect(second.heard).toEqual([expect.stringContaining('rang long')]);
  },
);

test('a boot with a clock that is a month behind does not stretch a timer', () => {
  const first = boot();
  first.set({ id: 't', at: 'PT10M' });
  const { heard } = first.reboot(-30 * DAY);
  vi.advanceTimersByTime(10 * MINUTE);
  expect(heard).toHaveLength(1);
});

test.for([8 * HOUR, 30 * DAY])('a clock that is %i ms ahead for a while does not silence a repeating alarm', (jump) => {
  const first = boot();
  first.set({ id: 'now', at: '2030-03-08T10:30', repeat: 'daily' });
  first.set({ id: 'later', at: '2030-03-20T07:00', repeat: 'daily' });
  const pending = first.alarms.pending;
  vi.setSystemTime(Date.now() + jump);
  vi.advanceTimersByTime(MINUTE);
  const { alarms, heard } = first.reboot(-jump);
  expect(alarms.pending).toEqual(pending);
  vi.advanceTimersByTime(HOUR);
  expect(heard).toEqual(['alarm.rang now 03-08T15:30:00']);
});

test('a repeating alarm that was set while the clock was ahead rings once the clock is right', () => {
  const { set, heard } = boot();
  vi.setSystemTime(Date.now() + 30 * DAY);
  set({ id: 'a', at: '2030-03-08T10:30', repeat: 'daily' });
  vi.setSystemTime(Date.now() - 30 * DAY);
  vi.advanceTimersByTime(HOUR);
  expect(heard).toEqual(['alarm.rang a 03-08T15:30:00']);
});

test('a clock that is put back a little does not ring an alarm twice', () => {
  const { set, heard } = boot();
  set({ id: 'a', at: '2030-03-08T10:01', repeat: 'daily' });
  vi.advanceTimersByTime(2 * MINUTE);
  vi.setSystemTime(Date.now() - 50 * MINUTE);
  vi.advanceTimersByTime(2 * HOUR);
  expect(heard).toHaveLength(1);
});

test('after a power cut, what was just due rings, and what is long past is told once', () => {
  const first = boot();
  first.set({ id: 'pills', at: 'PT1H', label: 'Pills' });
  first.set({ id: 'daily', at: '2030-03-09T09:50', repeat: 'daily' });
  first.set({ id: 'early', at: '2030-03-09T05:00', repeat: 'daily' });
  const second = first.reboot(4 * DAY - HOUR);
  expect([second.heard.map((line) => line.slice(0, -15)), second.said[0]]).toEqual([
    ['alarm.missed pills', 'alarm.rang daily', 'alarm.missed early'],
    'While I was off, this was due: Time is up. Pills',
  ]);
  const third = second.reboot(MINUTE);
  expect([third.heard, third.alarms.pending.map(({ at }) => at)]).toEqual([
    [],
    ['2030-03-13T09:00:00.000Z', '2030-03-13T13:50:00.000Z'],
  ]);
});

test.for([
  ['by itself', () => vi.advanceTimersByTime(2 * MINUTE)],
  ['by a cancel', ({ alarms }) => alarms.cancel('t')],
  ['by a snooze', ({ set }) => set({ id: 'again', at: 'PT9M' })],
])('ringing ends %s', ([, end]) => {
  const device = boot();
  device.set({ id: 't', at: 'PT1S' });
  vi.advanceTimersByTime(1000);
  expect(device.ringer.last.ringing).toBe(true);
  end(device);
  expect(device.ringer.last).toEqual({ id: 't', label: '', ringing: false });
});

test.for([
  [{ at: 'seven' }, 'use ISO 8601'],
  [{ at: '2030-02-30T07:00' }, 'use ISO 8601'],
  [{ at: '2030-03-09' }, 'use ISO 8601'],
  [{ at: 'P9999D' }, 'use ISO 8601'],
  [{ at: '2020-01-01T07:00' }, 'has passed'],
  [{ at: 'PT5M', repeat: 'daily' }, 'cannot repeat'],
])('%j is refused', ([args, reason]) => {
  expect(() => boot().set({ id: 'a', ...args })).toThrow(reason);
});

function bootAndBreakDisk() {
  const { set, dir, heard } = boot();
  set({ id: 'old', at: 'PT1M' });
  rmSync(join(dir, 'state.json'));
  mkdirSync(join(dir, 'state.json'));
  return { set, heard };
}

test('an alarm that cannot be saved is not set', () => {
  const { set, heard } = bootAndBreakDisk();
  expect(() => set({ id: 'new', at: 'PT1M' })).toThrow('could not be saved');
  vi.advanceTimersByTime(HOUR);
  expect(heard.join()).not.toContain('new');
});

test('an alarm that was saved before the disk failed still rings, once', () => {
  const { heard } = bootAndBreakDisk();
  vi.advanceTimersByTime(HOUR);
  expect(heard).toEqual([expect.stringContaining('rang old')]);
});

test('a reminder that a change of zone would put in the past stays pending, and rings', () => {
  vi.setSystemTime(new Date('2030-03-08T21:00:00Z'));
  const first = boot(undefined, 'America/Los_Angeles');
  first.set({ id: 'ann', at: '2030-03-08T17:00' });
  const { alarms, heard } = first.reboot(0, 'Asia/Shanghai');
  expect([alarms.pending.length, heard]).toEqual([1, []]);
  vi.advanceTimersByTime(DAY);
  expect(heard).toEqual([expect.stringContaining('alarm.rang ann')]);
});

test.for([
  ['once', [], false],
  ['once, across a reboot', [], true],
  ['daily', 'daily', false],
])('an alarm that rings %s is pending again when a clock that jumped ahead comes back', ([, repeat, reboots]) => {
  const first = boot();
  first.set({ id: 'a', at: '2030-03-08T12:00', repeat });
  vi.setSystemTime(Date.now() + DAY);
  vi.advanceTimersByTime(10_000);
  if (!reboots) vi.setSystemTime(Date.now() - DAY);
  const { alarms, heard } = reboots ? first.reboot(-DAY) : first;
  vi.advanceTimersByTime(10_000);
  expect(alarms.pending).toMatchObject([{ id: 'a', at: '2030-03-08T17:00:00.000Z' }]);
  vi.advanceTimersByTime(2 * HOUR);
  expect(heard.at(-1)).toBe('alarm.rang a 03-08T17:00:00');
});
