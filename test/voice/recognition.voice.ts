// What the platform makes of audio, with the real recogniser.
import { expect, test } from 'vitest';
import { inRoom, seeded, silence } from '../../scripts/bench/voice/room.ts';
import { MODELS } from '../../scripts/bench/voice/speakers.ts';
import { RATE, toIntegers, wavOf } from '../../src/audio/wav.ts';
import { heardIn } from '../../src/linx/protocol.ts';
import { anyResult } from '../../src/mcp/wire/sdk.ts';
import { modelPath } from '../../src/speech/catalog.ts';
import { transcribe } from '../../src/speech/whisper/transcribe.ts';
import { tokenizerIn, Whisper } from '../../src/speech/whisper/whisper.ts';
import { useMouths } from '../support/mouths.ts';
import { startPlatform } from '../support/platform.ts';
import { childrenOf } from '../support/system.ts';

const spoken = useMouths();
const WOKEN = { wake_phrase: 'Hello Linxbox', woken: true };

async function connect() {
  const { addUser } = await startPlatform({ modelsDir: MODELS.modelsDir, voiceEn: 'espeak', voiceZh: 'espeak' });
  const user = await addUser('ann');
  const client = await user.client();
  const paramsOf = (sound, more) => ({ audio: wavOf(toIntegers(sound), RATE).toString('base64'), ...more });
  return {
    user,
    hear: (sound, more) => client.request({ method: 'linx/hear', params: paramsOf(sound, more) }, anyResult),
    chat: async (sound, more) =>
      heardIn(await client.callTool({ name: 'linx_chat', arguments: paramsOf(sound, more) }))?.text,
  };
}

test('silence, noise, a tone and the phrase alone are no request', async () => {
  const [{ chat }, random] = [await connect(), seeded(1)];
  const noises = [silence(2), silence(2).map(() => random() - 0.5), silence(2).map((_, at) => Math.sin(at / 5) / 2)];
  const heard = [];
  for (const sound of noises) heard.push(await chat(sound), await chat(sound, WOKEN));
  const phrase = await spoken(0.3, 'Hello Linxbox.', 0.3);
  heard.push(await chat(phrase, WOKEN), await chat(inRoom(phrase, 10, 1), WOKEN));
  heard.push(await chat(await spoken('你好小灵。'), { wake_phrase: '你好小灵', woken: true }));
  expect(heard).toEqual(Array(9).fill(''));
});

test('an early hearing takes no turn, and the turn that follows needs no model', async () => {
  const others = childrenOf(process.pid, 'node');
  const { hear, chat, user } = await connect();
  const sound = await spoken('Hello Linxbox, set a timer for five minutes.');
  expect([await hear(sound, WOKEN), (await user.ok('GET', '/v1/transcripts')).turns]).toEqual([
    { ending: 'whole' },
    [],
  ]);
  const [recogniser] = childrenOf(process.pid, 'node').filter((pid) => !others.includes(pid));
  process.kill(recogniser, 'SIGSTOP');
  expect(await chat(sound, WOKEN)).toMatch(/timer for (5|five) minutes/i);
});

test('a request that breaks off is told as unfinished', async () => {
  const { hear } = await connect();
  expect(await hear(await spoken('Hello Linxbox, add milk and,'), WOKEN)).toEqual({ ending: 'unfinished' });
});

test('words that sound the same come as alternatives, and a recognition can be given up', async () => {
  const dir = modelPath('whisper-base', MODELS);
  const [whisper, tokenizer] = [await Whisper.open(dir, { threads: 2 }), tokenizerIn(dir)];
  const speech = { samples: await spoken('Right.'), language: 'en', hints: { en: ' Write. Right.', zh: '' } };
  const { text, alternatives } = await transcribe(whisper, tokenizer, { ...speech, wantsAlternatives: true });
  expect([text, ...alternatives].join()).toMatch(/^(?=.*right)(?=.*write)/i);
  await expect(transcribe(whisper, tokenizer, { ...speech, signal: AbortSignal.abort() })).rejects.toThrow('aborted');
});
