import { expect, test } from 'vitest';
import { samplesOf } from '../../../../src/audio/read-wav.ts';
import { RATE, wavOf } from '../../../../src/audio/wav.ts';
import { wordsOf } from '../../../../src/linx/funcs.ts';
import { anyResult } from '../../../../src/mcp/wire/sdk.ts';
import { startPlatform } from '../../../support/platform.ts';
import { needs, tempDir } from '../../../support/system.ts';
import { hum, scriptedAudioApi } from '../../../support/voice.ts';

const audio = wavOf(hum(), RATE).toString('base64');

async function connect(flags) {
  const { addUser, log } = await startPlatform(flags);
  const client = await (await addUser('ann')).client();
  return {
    log,
    chat: (args) => client.callTool({ name: 'linx_chat', arguments: args }),
    speak: (text) => client.request({ method: 'linx/speak', params: { text } }, anyResult),
  };
}

test('a recognition API gets the WAV file, its model and its key', async () => {
  const api = await scriptedAudioApi();
  const { chat } = await connect({ ...api.asr, asrKey: 'asr-key' });
  api.next.push(' 音量調到三十 ');
  expect(await chat({ audio })).toMatchObject({
    structuredContent: { funcs: [{ name: 'linx_volume', arguments: { level: 30 } }] },
    _meta: { 'linx/heard': { text: '音量调到三十', asked: false } },
  });
  expect(api.heard).toEqual([{ model: 'asr', authorization: 'Bearer asr-key', wav: Buffer.from(audio, 'base64') }]);
});

test('a synthesis API is asked only once for a sentence', async () => {
  const api = await scriptedAudioApi();
  const { speak } = await connect({ ...api.tts, ttsKey: 'tts-key', ttsVoice: 'nova' });
  const [first, second] = [await speak('Hello.'), await speak('Hello.')];
  expect(first).toMatchObject({ voice: 'tts', mime_type: 'audio/wav', audio: second.audio });
  expect(api.said).toEqual([
    { model: 'tts', voice: 'nova', input: 'Hello.', response_format: 'mp3', authorization: 'Bearer tts-key' },
  ]);
});

test('a synthesis API that has only WAV speaks, and is asked for that from then on', async () => {
  const api = await scriptedAudioApi();
  const { speak } = await connect(api.tts);
  api.say = (response) => {
    api.say = undefined;
    response.writeHead(400).end('{"error":{"message":"response_format must be one of [wav]"}}');
  };
  expect([await speak('One.'), await speak('Two.')]).toMatchObject([{ voice: 'tts' }, { voice: 'tts' }]);
  expect(api.said.map(({ response_format }) => response_format)).toEqual(['mp3', 'wav', 'wav']);
});

const FAULTS = [
  [
    'a refusal',
    (response) =>
      response.writeHead(401, { 'Content-Type': 'application/json' }).end('{"error":{"message":"bad key secret-key"}}'),
    /401 bad key \*\*\*/,
  ],
  [
    'a web page',
    (response) => response.writeHead(200, { 'Content-Type': 'text/html' }).end('<p>Log in'),
    /has no text|is not audio/,
  ],
  ['a hang-up', (response) => response.destroy(), /closed/],
];

test.for(FAULTS)('after %s, recognition apologises and espeak-ng speaks', async ([, fault, cause], context) => {
  needs(context, 'espeak-ng');
  const api = await scriptedAudioApi();
  const { chat, speak, log } = await connect({ ...api.asr, ...api.tts, asrKey: 'secret-key', ttsKey: 'secret-key' });
  api.next.push(fault);
  api.say = fault;
  expect(wordsOf(await chat({ audio }))).toBe('Sorry, I cannot understand speech right now.');
  expect([await speak('One.'), await speak('Two.')]).toMatchObject([{ voice: 'espeak' }, { voice: 'espeak' }]);
  expect(api.said).toHaveLength(1);
  expect(log.lines.filter((line) => line.startsWith('warn'))).toEqual([
    expect.stringMatching(cause),
    expect.stringMatching(cause),
  ]);
});

test('with nothing set up, espeak-ng is the voice, and a spoken turn says what to do', async (context) => {
  needs(context, 'espeak-ng');
  const { chat, speak } = await connect({});
  expect(await chat({ audio })).toMatchObject({
    isError: true,
    content: [{ text: expect.stringContaining('models pull') }],
  });
  const said = await speak('现在是 7 点。');
  expect(samplesOf(Buffer.from(said.audio, 'base64')).length).toBeGreaterThan(RATE);
  await expect(speak('a'.repeat(301))).rejects.toThrow(/300/);
});

test('a folder that holds no model is named in the log, and typed turns go on', async () => {
  const recogniser = tempDir();
  const { chat, log } = await connect({ recogniser });
  expect(wordsOf(await chat({ audio }))).toMatch(/cannot understand speech right now/);
  expect(log.lines.filter((line) => line.startsWith('warn'))).toEqual([
    expect.stringContaining(`${recogniser} cannot be used as a Whisper model`),
  ]);
  expect(await chat({ text: 'volume 30' })).toMatchObject({ isError: false });
});

test.for([
  [{}, /either text or audio/],
  [{ text: 'hi', audio }, /either text or audio/],
  [{ audio: 'aGVsbG8=' }, /audio: it is not a WAV file/],
  [{ audio: wavOf(hum(31), RATE).toString('base64') }, /longer than 30 s/],
  [{ audio: wavOf(hum(), 1).toString('base64') }, /8 kHz or more/],
])('bad arguments are refused with their cause (%#)', async ([args, cause]) => {
  const api = await scriptedAudioApi();
  expect(wordsOf(await (await connect(api.asr)).chat(args))).toMatch(cause);
  expect(api.heard).toEqual([]);
});

test('an API is not asked while the user may still be speaking', async () => {
  const api = await scriptedAudioApi();
  const client = await (await (await startPlatform(api.asr)).addUser('ann')).client();
  expect([await client.request({ method: 'linx/hear', params: { audio } }, anyResult), api.heard]).toEqual([{}, []]);
});
