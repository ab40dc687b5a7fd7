import { spawnSync } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, watch, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { deviceWithEcho } from '../../support/device.ts';
import { tempDir } from '../../support/system.ts';

const DAILY = { name: 'linx_alarm', arguments: { id: 'a', at: '2099-01-01T07:00', repeat: 'daily' } };
const savedIn = (stateDir) => JSON.parse(readFileSync(join(stateDir, 'state.json'), 'utf8'));

test('a result of 1,000 funcs costs one write, which is done before it returns', async () => {
  const { run, stateDir } = await deviceWithEcho();
  const changed = [];
  const watcher = watch(stateDir, (_kind, name) => changed.push(name));
  onTestFinished(() => watcher.close());
  const roles = Array.from({ length: 998 }, (_, n) => ({
    name: 'change_role',
    arguments: { role_prompt: `role ${n}` },
  }));
  await run(DAILY, { name: 'linx_volume', arguments: { level: 5 } }, ...roles);
  expect(savedIn(stateDir)).toMatchObject({ role_prompt: 'role 997', volume: 5, alarms: [{ id: 'a' }] });
  writeFileSync(join(stateDir, 'end'), '');
  await expect.poll(() => changed).toContain('end');
  expect(changed.filter((name) => name === 'state.json')).toHaveLength(1);
});

test.for(['CST', 'BST', 'PST'])(
  'the zone %s is refused, and a speaker that stored it keeps its alarms',
  async (time_zone) => {
    const { run, named, close, stateDir } = await deviceWithEcho();
    await run(DAILY, { name: 'linx_configure', arguments: { time_zone } });
    expect(named('func.skipped')).toMatchObject([{ name: 'linx_configure' }]);
    await close();
    const stored = { ...savedIn(stateDir), alarm_zone: undefined, chosen: { values: { time_zone }, flags: {} } };
    writeFileSync(join(stateDir, 'state.json'), JSON.stringify(stored));
    expect((await deviceWithEcho({ stateDir })).device.status().alarms).toMatchObject([{ id: 'a' }]);
  },
);

test('a start removes what a killed speaker half wrote', async () => {
  const [stateDir, dead] = [tempDir(), spawnSync('true').pid];
  mkdirSync(join(stateDir, 'deeper'));
  for (const name of ['state.json', 'deeper/a']) writeFileSync(join(stateDir, `${name}.${dead}.partial`), '{');
  await deviceWithEcho({ stateDir });
  expect(readdirSync(stateDir, { recursive: true }).filter((name) => name.includes('partial'))).toEqual([]);
});
