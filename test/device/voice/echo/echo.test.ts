// Real PulseAudio, mpv, arecord and Speex. The rig stands in for the sound card and the room.
import { execFileSync } from 'node:child_process';
import { expect, onTestFinished, test, vi } from 'vitest';
import { SoundServer } from '../../../../device/audio/sound-server.ts';
import { seeded } from '../../../../scripts/bench/voice/room.ts';
import { RATE, wavOf } from '../../../../src/audio/wav.ts';
import { play, toneServer } from '../../../support/audio.ts';
import { startAudioRig } from '../../../support/audio-rig.ts';
import { deviceWithEcho } from '../../../support/device.ts';
import { serve } from '../../../support/http.ts';
import { childrenOf, needs } from '../../../support/system.ts';
import { standInProgram } from '../../../support/voice.ts';

const AS_SERVICE = { speaker: 'card' };

async function listening(context, flags, beforeStart) {
  needs(context, 'arecord');
  const ear = await startAudioRig(context);
  const others = childrenOf(process.pid, 'pulseaudio');
  if (flags.speaker) vi.stubEnv('PULSE_SERVER', '');
  beforeStart?.();
  const speaker = await deviceWithEcho({ audio: 'mpv', mic: 'default', ...flags });
  const detector = speaker.device.voice.capture.start();
  await speaker.wait('mic.up');
  const servers = () => childrenOf(process.pid, 'pulseaudio').filter((pid) => !others.includes(pid));
  return { ...speaker, ear, detector, servers, soundServer: speaker.device.soundServer };
}

async function noiseUrl() {
  const random = seeded(1);
  const wav = wavOf(
    Int16Array.from({ length: 60 * RATE }, () => 8000 * (random() - 0.5)),
    RATE,
  );
  return (await serve((_, response) => response.end(wav))).url;
}

test.for([
  ["a desktop's sound server", {}, 0],
  ['no sound server, as in a service', AS_SERVICE, 1],
])('with %s, its own music fades from the microphone', async ([, flags, count], context) => {
  const { ear, run, detector, servers, soundServer, device } = await listening(context, flags);
  await ear.rig.connectEcho();
  await expect.poll(() => soundServer.address() !== undefined).toBe(count > 0);
  await run({ name: 'linx_volume', arguments: { level: 100 } }, play(await noiseUrl()));
  await expect.poll(() => detector.loudest(1)).toBeGreaterThan(1000);
  await expect.poll(() => detector.loudest(0.5), { timeout: 40_000 }).toBeLessThan(400);
  expect([ear.peak() > 2000, servers().length, device.voice.capture.echo.fault]).toEqual([true, count, undefined]);
});

test('its own server is started again when it is killed, and ends with the device', async (context) => {
  const { ear, run, servers, soundServer, close } = await listening(context, AS_SERVICE);
  const tones = await toneServer();
  await expect.poll(() => soundServer.address()).toBeDefined();
  const [first] = servers();
  process.kill(first, 'SIGKILL');
  await expect.poll(() => servers().some((pid) => pid !== first) && soundServer.address()).toBeTruthy();
  await run(play(tones.url));
  await ear.hears(440);
  const streams = execFileSync('pactl', ['--server', soundServer.address(), 'list', 'short', 'sink-inputs']);
  expect(streams.toString().trim().split('\n')).toHaveLength(1);
  await close();
  expect(servers()).toEqual([]);
});

test('a monitor that was wanted before its own server was up listens to that server', async (context) => {
  needs(context, 'parec');
  await startAudioRig(context);
  vi.stubEnv('PULSE_SERVER', '');
  const server = new SoundServer('card');
  onTestFinished(() => server.close());
  const told = [];
  server.startMonitor();
  server.start({ onAudio: () => told.push('audio'), onFailure: (cause) => told.push(cause) });
  await expect.poll(() => told[0]).toBeDefined();
  expect(told[0]).toBe('audio');
});

test('with a PulseAudio that fails, music still plays, and the log and the doctor say why', async (context) => {
  const broken = () => standInProgram('pulseaudio', 'echo "Module load failed" >&2; exit 1');
  const { ear, run, log, device } = await listening(context, AS_SERVICE, broken);
  await expect.poll(() => log.lines.join()).toMatch(/Echo is not cancelled.*Module load failed/);
  await run(play((await toneServer()).url));
  await ear.hears(440);
  const { findings } = await device.diagnose();
  expect(JSON.stringify(findings.find(({ check }) => check === 'echo'))).toContain('Module load failed');
  expect(log.lines.filter((line) => line.includes('Echo is not'))).toHaveLength(1);
});

test('--echo keep starts nothing', async (context) => {
  const { ear, run, servers } = await listening(context, { ...AS_SERVICE, echo: 'keep' });
  const monitors = childrenOf(process.pid, 'parec');
  await run(play((await toneServer()).url));
  await ear.hears(440);
  expect([servers(), childrenOf(process.pid, 'parec')]).toEqual([[], monitors]);
});

test('a card that drops out is opened again, even while the microphone is muted', async (context) => {
  const { ear, run, servers, soundServer, device } = await listening(context, AS_SERVICE);
  await expect.poll(() => soundServer.address()).toBeDefined();
  const [first] = servers();
  await device.controls.setMuted(true);
  execFileSync('pactl', ['--server', soundServer.address(), 'unload-module', 'module-alsa-sink']);
  await expect.poll(() => servers().some((pid) => pid !== first) && soundServer.address()).toBeTruthy();
  await run(play((await toneServer()).url));
  await ear.hears(440);
});
