// Real snapserver, snapclient, ffmpeg and mpv. One member sounds in the rig, and the other has mock audio.
import { expect, test, vi } from 'vitest';
import { toneWav } from '../support/audio.ts';
import { startAudioRig } from '../support/audio-rig.ts';
import { withMusic } from '../support/library.ts';
import { childrenOf, needs } from '../support/system.ts';

async function playing(context, flags = {}) {
  needs(context, 'snapserver', 'snapclient', 'ffmpeg');
  const ear = await startAudioRig(context);
  if (flags.speaker) vi.stubEnv('PULSE_SERVER', '');
  const music = await withMusic({ 'Tone.wav': toneWav(440, 120) }, { tlsPort: 0 });
  const [kitchen, bedroom] = [
    await music.user.speaker('kitchen', { audio: 'mpv', mic: 'off', ...flags }),
    await music.user.speaker('bedroom'),
  ];
  if (flags.mic === 'default') {
    kitchen.device.voice.capture.start();
    await expect.poll(() => kitchen.device.soundServer.address()).toBeDefined();
  }
  const run = (name, args) =>
    music.user.ok('POST', '/v1/devices/kitchen/funcs', { funcs: [{ name, arguments: args }] });
  await run('linx_volume', { level: 100 });
  await bedroom.ask('play Tone everywhere');
  await ear.hears(440);
  return {
    ...music,
    ear,
    kitchen,
    bedroom,
    run,
    expectPeak: (thousands) => expect.poll(() => Math.round(ear.peak() / 500) / 2).toBe(thousands),
  };
}

test.for([
  ["a desktop's sound server", {}],
  ['a bare sound card', { speaker: 'card' }],
  ['its own sound server, which cancels echo', { speaker: 'card', mic: 'default' }],
])('a member with %s has its own volume, pauses and stops', async ([, flags], context) => {
  const { ear, kitchen, run, expectPeak } = await playing(context, flags);
  await expectPeak(20);
  await run('linx_volume', { level: 50 });
  await expectPeak(2.5);
  await run('linx_pause');
  await ear.hears('silence');
  await run('linx_resume');
  await ear.hears(440);
  kitchen.device.stop();
  await ear.hears('silence');
  await expect.poll(() => childrenOf(process.pid, 'snapclient')).toEqual([]);
});

test('a member ducks the music while it listens', async (context) => {
  const { kitchen, expectPeak } = await playing(context, { mic: 'mock' });
  await expectPeak(20);
  kitchen.device.voice.dispatch({ type: 'button' });
  await expectPeak(1);
  kitchen.device.voice.dispatch({ type: 'stop' });
  await expectPeak(20);
});

test('the sound comes back when the client or the server is killed', async (context) => {
  const { ear } = await playing(context);
  for (const program of ['snapclient', 'snapserver']) {
    process.kill(childrenOf(process.pid, program)[0], 'SIGKILL');
    await ear.hears('silence');
    await ear.hears(440);
  }
});
