import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { MODELS } from '../../scripts/bench/voice/speakers.ts';
import { toFloats, toIntegers } from '../../src/audio/wav.ts';
import { modelPath } from '../../src/speech/catalog.ts';
import { transcribe } from '../../src/speech/whisper/transcribe.ts';
import { tokenizerIn, Whisper } from '../../src/speech/whisper/whisper.ts';
import { toneWav, writeFile } from '../support/audio.ts';
import { startAudioRig } from '../support/audio-rig.ts';
import { scriptedModel } from '../support/model.ts';
import { useMouths } from '../support/mouths.ts';
import { startPlatform } from '../support/platform.ts';
import { childrenOf, needs, tempDir } from '../support/system.ts';

const LONG = { timeout: 180_000 };
const options = { threads: availableParallelism() };
const { modelsDir } = MODELS;
const spoken = useMouths();

async function wordsIn(samples, language) {
  const dir = modelPath('whisper-base', MODELS);
  const speech = { samples: toFloats(samples), language, hints: { en: '', zh: '简体中文。' } };
  return (await transcribe(await Whisper.open(dir, options), tokenizerIn(dir), speech)).text;
}

/** Real models, mpv and arecord, on the rig. */
async function room(context, deviceFlags = {}, platformFlags = {}) {
  needs(context, 'arecord', 'espeak-ng');
  const [ear, musicDir] = [await startAudioRig(context), tempDir()];
  for (const [name, hz] of [
    ['Yesterday', 440],
    ['夜上海', 660],
    ['Other', 880],
  ])
    writeFile(musicDir, `${name}.wav`, toneWav(hz, 120));
  const platform = await startPlatform({ musicDir, modelsDir, ...platformFlags });
  const user = await platform.addUser('ann');
  const speaker = await user.speaker('kitchen', { audio: 'mpv', modelsDir, ...deviceFlags });
  // On a busy machine the platform's voice may load for longer than a speaker waits, which would then use its own.
  const loadVoice = user.ok('POST', `/v1/agents/${user.agent.id}/speak`, { text: 'Ready.' });
  await Promise.all([speaker.wait('wake.ready'), speaker.wait('mic.up'), loadVoice]);
  const say = async (...parts) => ear.rig.speak(toIntegers(await spoken(...parts)));
  const rests = () => expect.poll(() => speaker.device.voice.state).toBe('idle');
  return { ...speaker, ear, say, rests, user, platform };
}

test.for([
  [
    'en',
    'Hello Linxbox, play Yesterday.',
    440,
    /here is yesterday/i,
    'piper-ljspeech',
    ['Hello Linxbox.', 1.5, 'Stop the music.'],
  ],
  ['zh', '你好小灵播放夜上海。', 660, /播放/, 'kokoro-xiaoxiao', ['你好小灵。', 1.5, '停止播放。']],
])(
  '%s: a request in one breath is answered and played, and a second ducks the music and stops it',
  LONG,
  async ([language, first, hz, reply, voice, second], context) => {
    const { ear, say, rests, wait, named } = await room(context, { language });
    await ear.rig.connectEcho();
    await say(first);
    const recording = ear.record();
    await wait('play.started');
    expect(await wait('speech.started')).toMatchObject({ voice });
    await rests();
    const answer = recording();
    await sleep(500);
    await ear.hears(hz);
    const full = ear.peak();

    // Without its pause, the music would stop before the ducking could be heard.
    const saying = say(...second);
    await expect.poll(() => ear.sound() === hz && ear.peak() < full / 5).toBe(true);
    await saying;
    await wait('play.ended', { reason: 'stopped' });
    await rests();
    await ear.hears('silence');
    expect(await wordsIn(answer, language)).toMatch(reply);
    expect(named('wake')).toHaveLength(2);
  },
);

test(
  'a typed phrase wakes it, other talk sends nothing, and it waits for a request after the chime',
  LONG,
  async (context) => {
    const { ear, say, rests, wait, named, user } = await room(context);
    const funcs = [{ name: 'linx_configure', arguments: { wake_phrases: ['okay, COMPUTER', '小爱同学'] } }];
    await user.ok('POST', '/v1/devices/kitchen/funcs', { funcs });
    await wait('wake.ready', { phrases: 'Okay Computer,小爱同学' });
    await ear.rig.connectEcho();
    await say('Hello Linxbox, play Yesterday.', 0.5, 'What shall we have for dinner?', 0.5, '今天天气很好。', 1);
    expect([named('wake'), named('voice.state'), (await user.ok('GET', '/v1/transcripts')).turns]).toEqual([
      [],
      [],
      [],
    ]);

    const recording = ear.record();
    await say('Okay computer.', 0.8);
    await expect.poll(() => recording().some((sample) => sample > 500), { message: 'the chime' }).toBe(true);
    await say(0.3, 'Set the volume to thirty.');
    await wait('volume.changed', { level: '30' });
    await rests();
    await say(1, '小爱同学，音量调到八十。');
    expect(await wait('volume.changed', { level: '80' })).toBeDefined();
    expect(named('wake').map(({ phrase }) => phrase)).toEqual(['Okay Computer', '小爱同学']);
  },
);

test('it does not answer its own reply, though that very sound wakes it from another mouth', LONG, async (context) => {
  const { ear, user, rests, wait, named } = await room(context);
  await ear.rig.connectEcho();
  const recording = ear.record();
  await user.ok('POST', '/v1/devices/kitchen/say', { text: 'Hello Linxbox, play Yesterday.' });
  await wait('speech.ended', { reason: 'finished' });
  await sleep(2000);
  await rests();
  expect(named('wake')).toEqual([]);
  await ear.rig.speak(new Int16Array(recording()));
  expect(await wait('wake')).toBeDefined();
});

test('the wake phrase cuts a reply off, and a question is answered with no wake phrase', LONG, async (context) => {
  const model = await scriptedModel();
  const { say, wait, named } = await room(context, {}, { llmUrl: model.url, llmModel: 'm' });
  model.next = [
    ['Once upon a time there was a very long story. '.repeat(30)],
    ['Which city do you mean?'],
    ['It is sunny.'],
  ];
  await say('Hello Linxbox, tell me a story.');
  await wait('speech.started');
  await say('Hello Linxbox, is it nice outside?');
  await wait('speech.ended', { reason: 'stopped' });
  const { seq } = await wait('speech.ended', { text: 'Which city do you mean?' });
  await wait('voice.state', { state: 'listening' }, seq);
  await say(0.4, 'I mean London.');
  await wait('speech.started', { text: 'It is sunny.' });
  expect([model.told('user').at(-1), named('wake').length]).toEqual([expect.stringMatching(/London/), 2]);
});

test('with the platform down it says so in its own voice, and still obeys stop', LONG, async (context) => {
  const { ear, say, ask, rests, wait, platform } = await room(context);
  await ask('play Yesterday');
  await ear.hears(440);
  await platform.close();
  await say('Hello Linxbox, what time is it?');
  await wait('speech.started', { text: 'I cannot reach the platform.', voice: 'device' });
  await rests();
  await say('Hello Linxbox, stop the music.');
  await wait('play.ended', { reason: 'stopped' });
  await ear.hears('silence');
});

test('every helper is killed, and the next request works', LONG, async (context) => {
  const others = childrenOf(process.pid, 'node');
  const { say, wait, rests } = await room(context);
  await say('Hello Linxbox, what is the volume?');
  await wait('speech.started');
  await rests();
  const helpers = childrenOf(process.pid, 'node').filter((pid) => !others.includes(pid));
  expect(helpers).toHaveLength(4);
  for (const pid of helpers) process.kill(pid, 'SIGKILL');
  await wait('wake.ready', {}, (await wait('wake.down')).seq);
  await say(1, 'Hello Linxbox, set a timer for five minutes.');
  const { seq } = await wait('alarm.set');
  expect(await wait('speech.started', {}, seq)).toMatchObject({ voice: 'piper-ljspeech' });
});

test("the user's own folders work, and another device is served during a recognition", LONG, async () => {
  const own = {
    recogniser: join(modelsDir, 'whisper-tiny'),
    voiceEn: join(modelsDir, 'piper/en_US-ljspeech-medium.onnx'),
  };
  const user = await (await startPlatform(own)).addUser('ann');
  const [talking, typing] = [await user.speaker('a'), await user.speaker('b')];
  const request = await spoken('Set the volume to thirty.');
  const order = [];
  await Promise.all([
    talking.device.voice.ask(toIntegers(request)).then(() => order.push('spoken')),
    sleep(20)
      .then(() => typing.ask('volume 10'))
      .then(() => order.push('typed')),
  ]);
  expect([order, talking.device.status().volume]).toEqual([['typed', 'spoken'], 30]);
});
