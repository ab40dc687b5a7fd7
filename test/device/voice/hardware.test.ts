import { execFileSync } from 'node:child_process';
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterEach, expect, test, vi } from 'vitest';
import { startAudioRig } from '../../support/audio-rig.ts';
import { childrenOf, needs } from '../../support/system.ts';
import { hum, standInProgram, startScriptedVoice } from '../../support/voice.ts';

afterEach(() => vi.unstubAllEnvs());

const recorders = () => childrenOf(process.pid, 'arecord');
const warnings = (log) => log.lines.filter((line) => line.startsWith('warn'));

async function onRig(context) {
  needs(context, 'arecord');
  const { rig } = await startAudioRig(context);
  const speaker = await startScriptedVoice({ mic: 'default' });
  const turn = async (level) => {
    speaker.api.next.push(`volume ${level}`);
    speaker.device.controls.listen();
    await expect.poll(() => speaker.device.status().mic).toBe('up');
    await rig.speak(hum(0.7, 0.4));
    await speaker.wait('volume.changed', { level: String(level) });
    await expect.poll(() => speaker.device.voice.state).toBe('idle');
  };
  return { ...speaker, turn };
}

test('two quick turns share one capture, and mute really ends it', async (context) => {
  const { device, turn, named } = await onRig(context);
  expect(recorders()).toEqual([]);
  await turn(20);
  const first = recorders();
  await turn(30);
  expect([first.length, recorders()]).toEqual([1, first]);
  await device.controls.setMuted(true);
  expect(recorders()).toEqual([]);
  await device.controls.setMuted(false);
  await turn(40);
  expect(named('mic.down')).toEqual([]);
});

test('a recorder that is alive but sends nothing is replaced, and the listening that it left ends', async (context) => {
  const { device, turn, wait } = await onRig(context);
  await turn(20);
  process.kill(recorders()[0], 'SIGSTOP');
  device.controls.listen();
  const { seq, cause } = await wait('mic.down');
  expect(cause).toBe('arecord sent nothing for 3 s');
  await wait('voice.state', { state: 'idle', cause: 'mic-lost' });
  await wait('mic.up', {}, seq);
  await turn(30);
  expect(recorders()).toHaveLength(1);
});

test('a device that stalls does not blame its recorder', async (context) => {
  const { turn, named } = await onRig(context);
  await turn(20);
  execFileSync('sleep', ['3.2']);
  await turn(30);
  expect(named('mic.down')).toEqual([]);
});

test('an unplugged microphone is told once, tried until it returns, and then heard', async () => {
  const dir = standInProgram(
    'arecord',
    'echo >> runs; while [ -e plugged ]; do head -c 1024 /dev/zero; sleep 0.03; done; echo "arecord: read error: No such device" >&2; exit 1',
  );
  const runs = () => readFileSync(join(dir, 'runs'), 'utf8').length;
  writeFileSync(join(dir, 'plugged'), '');
  const { device, log, named, wait } = await startScriptedVoice({ mic: 'plughw:CARD=USB' });
  device.controls.listen();
  for (const round of [1, 2]) {
    await expect.poll(() => named('mic.up')).toHaveLength(round);
    const before = runs();
    rmSync(join(dir, 'plugged'));
    await expect.poll(runs).toBeGreaterThan(before + 1);
    expect(() => device.controls.listen()).toThrow('No microphone: arecord: read error: No such device.');
    writeFileSync(join(dir, 'plugged'), '');
  }
  await wait('mic.up', {}, named('mic.down').at(-1).seq);
  expect(named('mic.down')).toHaveLength(2);
  expect(warnings(log)).toEqual([expect.stringMatching(/^warn: No microphone: .*No such device/)]);
});

test('a new recorder waits until the last has let go of the card', async () => {
  // What it started holds the card for 500 ms after it is killed.
  standInProgram(
    'arecord',
    'mkdir card || { echo busy >&2; exit 1; }; (while kill -0 $$ 2>/dev/null; do head -c 1024 /dev/zero; sleep 0.03; done; sleep 0.5; rmdir card) & wait',
  );
  const { device, named } = await startScriptedVoice({ mic: 'default' });
  device.controls.listen();
  await expect.poll(() => named('mic.up')).toHaveLength(1);
  void device.controls.setMuted(true);
  void device.controls.setMuted(false);
  device.controls.listen();
  await expect.poll(() => named('mic.up')).toHaveLength(2);
  expect(named('mic.down')).toEqual([]);
});

test('missing programs are named, and typed turns still work', async () => {
  vi.stubEnv('PATH', '/nonexistent');
  const { log, ask } = await startScriptedVoice({ mic: 'default', button: '17' });
  await expect
    .poll(() => warnings(log).sort())
    .toEqual([
      expect.stringContaining('arecord is not installed: run `sudo apt install alsa-utils`'),
      expect.stringContaining('GPIO17 cannot be read: gpiomon is not installed: run `sudo apt install gpiod`'),
    ]);
  expect(await ask('what is the volume')).toMatch(/70/);
});

test('GPIO buttons listen and mute', async () => {
  const dir = standInProgram('gpiomon', 'for line; do :; done; touch $line; exec tail -n +1 -f $line');
  const { states } = await startScriptedVoice({ button: 'gpio 17', muteButton: 'GPIO27' });
  const press = (line) => writeFileSync(join(dir, line), 'falling\n', { flag: 'a' });
  press('GPIO17');
  await expect.poll(states).toEqual(['listening']);
  press('GPIO27');
  await expect.poll(states).toEqual(['listening', 'muted']);
  await sleep(100);
  press('GPIO27');
  await expect.poll(states).toEqual(['listening', 'muted', 'idle']);
});
