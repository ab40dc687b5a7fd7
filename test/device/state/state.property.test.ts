import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { ServerAccess } from '../../../device/link/server-access.ts';
import { Events } from '../../../device/state/events.ts';
import { StateFile } from '../../../device/state/state.ts';
import { Alarms } from '../../../src/speaker/alarms.ts';
import { awkwardText, damaged, forAll, unlessRefused } from '../../support/property.ts';
import { recordingLog, tempDir } from '../../support/system.ts';

const ALARM = { id: 'a', label: '', at: '2020-01-01T07:00:00', repeat: ['mon'] };
const STATE = {
  version: 1,
  role_prompt: '海盗',
  volume: 20,
  muted: true,
  alarms: [{ ...ALARM, reckoned: { from: ALARM.at, clock: '2020-01-01T00:00:00Z' } }],
  chosen: { values: { time_zone: 'Asia/Shanghai' }, flags: { time_zone: '' } },
};
const PAIRING = { url: 'http://127.0.0.1/mcp', device_id: 'd', token: 'linx_device_a' };

/** The file with a field spoilt, or cut short. */
function spoilt(value) {
  const whole = JSON.stringify(value);
  return fc.oneof(
    { weight: 4, arbitrary: damaged(value).map((part) => JSON.stringify(part)) },
    fc.nat(whole.length).map((length) => whole.slice(0, length)),
  );
}

function folderWith(name, text) {
  const [dir, log] = [tempDir(), recordingLog()];
  writeFileSync(join(dir, name), text);
  const expectKept = () => {
    const [kept, ...others] = readdirSync(dir);
    expect([readFileSync(join(dir, kept), 'utf8'), others, log.lines.length]).toEqual([
      text,
      [],
      kept === name ? 0 : 1,
    ]);
  };
  return { dir, log, expectKept };
}

test('whatever was saved is there after a restart', () => {
  const change = fc.record(
    { role_prompt: awkwardText, volume: fc.nat(100), muted: fc.boolean() },
    { requiredKeys: [] },
  );
  return forAll(
    fc.array(change, { maxLength: 3 }),
    (changes) => {
      const [dir, log] = [tempDir(), recordingLog()];
      const state = new StateFile(dir, log);
      const expected = Object.assign({ ...state.saved }, ...changes);
      for (const change of changes) state.save(change);
      expect(new StateFile(dir, log).saved).toEqual(expected);
    },
    40,
  );
});

test('a spoilt state file is never lost in silence, and what is taken from it can be used', () => {
  const time = fc.constantFrom(
    '2020-01-01T07:00',
    '2020-01-01T07:00:00Z',
    '0000-01-01T00:00:00',
    '9999-12-31T23:59:59',
  );
  const edited = fc
    .record(
      {
        at: time,
        repeat: fc.subarray(['mon']),
        seconds: fc.integer(),
        reckoned: fc.record({ from: time, clock: time }),
      },
      { requiredKeys: ['at'] },
    )
    .map((change) => JSON.stringify({ alarms: [{ ...ALARM, ...change }] }));
  return forAll(
    fc.oneof(spoilt(STATE), edited),
    (text) => {
      const { dir, log, expectKept } = folderWith('state.json', text);
      const state = unlessRefused(() => new StateFile(dir, log));
      expectKept();
      if (!state) return expect(JSON.parse(text).version).toBeGreaterThan(1);
      const [ringer, profile] = [
        { ring() {}, tellMissed() {} },
        { timeZone: state.saved.chosen.values.time_zone ?? 'UTC' },
      ];
      const alarms = new Alarms({ state, ringer, profile, events: new Events('d'), log });
      alarms.start();
      alarms.stop();
      expect(alarms.pending.filter(({ at }) => !(Date.parse(at) > Date.now()))).toEqual([]);
    },
    200,
  );
});

test('a spoilt pairing gives a URL with its token, or neither', () =>
  forAll(spoilt(PAIRING), (text) => {
    const { dir, log, expectKept } = folderWith('pairing.json', text);
    const { url, headers } = new ServerAccess({ stateDir: dir, header: [] }, 'd', log);
    expectKept();
    expect(headers).toEqual(url ? { Authorization: expect.stringMatching(/^Bearer [!-~]+$/) } : {});
  }));
