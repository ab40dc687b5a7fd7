import { mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { macAddress, storedRandomId } from '../../../device/state/identity.ts';
import { StateFile } from '../../../device/state/state.ts';
import { writeFile } from '../../support/audio.ts';
import { deviceWithEcho } from '../../support/device.ts';
import { recordingLog, tempDir } from '../../support/system.ts';

const role = (role_prompt) => ({ name: 'change_role', arguments: { role_prompt } });

test('the role, the volume and the id are there after a restart', async () => {
  const first = await deviceWithEcho();
  await first.run(role('你是海盗'), { name: 'linx_volume', arguments: { level: 35 } });
  await first.close();
  const { device, run } = await deviceWithEcho({ stateDir: first.stateDir });
  expect(device.status()).toMatchObject({ role_prompt: '你是海盗', volume: 35, device_id: first.device.id });
  await run(role(''));
  expect(new StateFile(first.stateDir, recordingLog()).saved.role_prompt).toBe('');
});

test('the file is written only when something changes', async () => {
  const { run, stateDir } = await deviceWithEcho();
  expect(readdirSync(stateDir)).not.toContain('state.json');
  await run(role('a'));
  const written = statSync(join(stateDir, 'state.json'), { bigint: true });
  await run(role('a'), { name: 'linx_volume', arguments: { level: 70 } });
  expect(statSync(join(stateDir, 'state.json'), { bigint: true })).toEqual(written);
});

test('a role that cannot be saved is not taken on', async () => {
  const { run, stateDir, device, named } = await deviceWithEcho();
  await run(role('old'));
  rmSync(join(stateDir, 'state.json'));
  mkdirSync(join(stateDir, 'state.json'));
  await run(role('new'), { name: 'linx_volume', arguments: { level: 10 } });
  expect(device.status()).toMatchObject({ role_prompt: 'old', volume: 10 });
  expect(named('func.skipped')).toMatchObject([{ reason: expect.stringContaining('could not be saved') }]);
});

test.for(['', '{"role_prompt": "cut sho', '\0\0\0\0', '[]', '{"volume":"loud"}'])(
  'corrupt state %j is set aside with a warning',
  (content) => {
    const [dir, log] = [tempDir(), recordingLog()];
    writeFileSync(join(dir, 'state.json'), content);
    expect(new StateFile(dir, log).saved).toMatchObject({ role_prompt: '', volume: 70 });
    expect(readdirSync(dir).map((name) => [name.replace(/\d+$/, ''), readFileSync(join(dir, name), 'utf8')])).toEqual([
      ['state.json.corrupt-', content],
    ]);
    expect(log.lines).toEqual([expect.stringMatching(/^warn: .*state.json is corrupt/)]);
  },
);

test('a state file saved by Notepad opens', () => {
  const dir = tempDir();
  writeFileSync(join(dir, 'state.json'), '\ufeff{\r\n"version": 1,\r\n"volume": 20\r\n}\r\n');
  expect(new StateFile(dir, recordingLog()).saved.volume).toBe(20);
});

test("a newer Linxbox's state is refused, and left as it is", () => {
  const dir = tempDir();
  writeFileSync(join(dir, 'state.json'), '{"version":99}');
  expect(() => new StateFile(dir, recordingLog())).toThrow('newer Linxbox');
  expect(readdirSync(dir)).toEqual(['state.json']);
});

test('the default id is the first physical MAC address', () => {
  const net = tempDir();
  const cards = {
    docker0: '02:42:00:00:00:01',
    eth0: 'b8:27:eb:00:00:01',
    lo: '00:00:00:00:00:00',
    wlan0: 'b8:27:eb:00:00:02',
  };
  for (const [name, address] of Object.entries(cards)) writeFile(net, `${name}/address`, `${address}\n`);
  for (const name of ['eth0', 'wlan0']) mkdirSync(join(net, name, 'device'));
  expect(macAddress(tempDir(), recordingLog(), net)).toBe(cards.eth0);
});

test('each state folder gets its own random id', () => {
  expect(storedRandomId(tempDir(), recordingLog())).not.toBe(storedRandomId(tempDir(), recordingLog()));
});

/** The id's last byte at each boot of one SD card, given the network cards of each. */
function idsAt(...boots) {
  const stateDir = tempDir();
  const idWith = (cards) => {
    const net = tempDir();
    for (const [name, last] of Object.entries(cards)) {
      writeFile(net, `${name}/address`, `b8:27:eb:00:00:${last}\n`);
      mkdirSync(join(net, name, 'device'));
    }
    return macAddress(stateDir, recordingLog(), net).slice(-2);
  };
  return boots.map(idWith);
}

test('the id outlasts a network card that is plugged in or out', () => {
  expect(idsAt({ eth0: 11, wlan0: 12 }, { enx1: 13, eth0: 11, wlan0: 12 }, { wlan0: 12 }, {})).toEqual([
    '11',
    '11',
    '11',
    '11',
  ]);
});

test('the id does not follow a copy to another machine', () => {
  expect(idsAt({ eth0: 11, wlan0: 12 }, {}, { eth0: 21, wlan0: 22 })).toEqual(['11', '11', '21']);
});
