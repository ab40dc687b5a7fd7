import { expect, test } from 'vitest';
import { MAX_SPOKEN_TEXT } from '../../../src/linx/protocol.ts';
import { piecesOf } from '../../../src/speaker/pieces.ts';
import { play, toneServer } from '../../support/audio.ts';
import { startAudioRig } from '../../support/audio-rig.ts';
import { deviceWithEcho } from '../../support/device.ts';
import { gate, scriptedModel } from '../../support/model.ts';
import { needs } from '../../support/system.ts';
import { startScriptedVoice } from '../../support/voice.ts';

test.for([
  ['It is 3.5 degrees. Wear a coat!', ['It is 3.5 degrees.', 'Wear a coat!']],
  ['是的，在播放。', ['是的，在播放。']],
  ['已设好10分钟的计时。', ['已设好', '10分钟的计时。']],
  ['Okay, I have set it. Well, that is all for now.', ['Okay,', 'I have set it.', 'Well, that is all for now.']],
  ['In London, it is raining and 1,000 people are wet.', ['In London,', 'it is raining and 1,000 people are wet.']],
  ['北京明天多云转晴，最高气温十二度，有风。', ['北京明天多云转晴，', '最高气温十二度，有风。']],
  ['… !', []],
])('%j is synthesised as %j', ([text, pieces]) => {
  expect(piecesOf(text)).toEqual(pieces);
});

test.for(['word '.repeat(500), '字'.repeat(1000), '𠮷'.repeat(1000), `${'字'.repeat(400)}，`.repeat(3)])(
  'a long sentence is cut into pieces that the platform takes, and nothing is lost (%#)',
  (text) => {
    const pieces = piecesOf(text);
    expect(pieces.filter((piece) => piece.length > MAX_SPOKEN_TEXT || !piece.isWellFormed())).toEqual([]);
    expect(pieces.join('').replaceAll(' ', '')).toBe(text.replaceAll(' ', ''));
  },
);

test('a sentence is heard while the model still writes, and the button cuts the reply off', async (context) => {
  const [ear, model, rest] = [await startAudioRig(context), await scriptedModel(), gate()];
  const { device, api, named, states } = await startScriptedVoice(
    { audio: 'mpv', mic: 'mock' },
    { llmUrl: model.url, llmModel: 'm' },
  );
  model.next = [['First. Second. Third. Fourth. ', rest, 'Last.']];
  const asked = device.ask('tell me a story').catch((error) => error.message);
  await ear.hears(1000);
  device.controls.press();
  await ear.hears('silence');
  expect(await asked).toMatch(/cancelled/);
  await expect.poll(() => model.hungUp).toBe(1);
  expect(states()).toEqual(['speaking', 'listening']);
  expect(named('speech.ended').at(-1)).toMatchObject({ reason: 'stopped' });
  // One sentence ahead, and no more.
  expect(api.said.length).toBe(named('speech.started').length + 1);
});

test('music ducks while listening and comes back, and an announcement waits for the listening to end', async (context) => {
  const ear = await startAudioRig(context);
  const { device, user, named, wait } = await startScriptedVoice({ audio: 'mpv', mic: 'mock' });
  await user.ok('POST', '/v1/devices/kitchen/funcs', { funcs: [play((await toneServer()).url)] });
  await ear.hears(440);
  const full = ear.peak();
  device.controls.press();
  await user.ok('POST', '/v1/devices/kitchen/say', { text: 'Dinner.' });
  await expect.poll(() => ear.sound() === 440 && ear.peak() < full / 15).toBe(true);
  expect(named('speech.started')).toEqual([]);
  device.controls.press();
  await ear.hears(1000);
  await wait('speech.ended', { reason: 'finished' });
  await expect.poll(() => ear.sound() === 440 && ear.peak() > full * 0.8).toBe(true);
});

test("the device says a third-party server's text by itself", async (context) => {
  needs(context, 'espeak-ng');
  const ear = await startAudioRig(context);
  const { execute, server, wait } = await deviceWithEcho({ audio: 'mpv' });
  const recording = ear.record();
  await execute({ content: [{ type: 'text', text: '--help <voice name="x"> [[h@loU]] 你好 & more' }] });
  expect(await wait('speech.started')).toMatchObject({ voice: 'device' });
  await wait('speech.ended', { reason: 'finished' });
  expect(recording().filter((sample) => Math.abs(sample) > 500).length).toBeGreaterThan(8000);
  expect(JSON.stringify(server.received)).not.toContain('linx/speak');
});

test('a reminder is said aloud with the platform down', async (context) => {
  needs(context, 'espeak-ng');
  await startAudioRig(context);
  const { ask, platform, wait } = await startScriptedVoice({ audio: 'mpv', mic: 'off' });
  await ask('remind me in 3 seconds to stir the soup');
  await platform.close();
  const { seq } = await wait('alarm.rang');
  await wait('clip.started', {}, seq);
  expect(await wait('speech.started', {}, seq)).toMatchObject({
    text: expect.stringMatching(/stir the soup/i),
    voice: 'device',
  });
});
