import { expect, test, vi } from 'vitest';
import { checkWav } from '../../src/audio/read-wav.ts';
import { wavOf } from '../../src/audio/wav.ts';
import { anyResult } from '../../src/mcp/wire/sdk.ts';
import { ROOT, startProgram } from '../support/binaries.ts';
import { closedPort } from '../support/http.ts';
import { startPlatform } from '../support/platform.ts';
import { PYTHON } from './places.ts';

async function connect(flagsFor) {
  const url = `tcp://127.0.0.1:${await closedPort()}`;
  const server = startProgram(PYTHON, [`${ROOT}test/peers/wyoming_server.py`, url]);
  await vi.waitUntil(() => server.output.stderr.includes('ready'), { timeout: 30_000 });
  const { addUser, log } = await startPlatform(flagsFor(url));
  const client = await (await addUser('ann')).client();
  return {
    log,
    client,
    told: () => server.output.stdout.split('\n').filter(Boolean).map(JSON.parse),
    speak: (text) => client.request({ method: 'linx/speak', params: { text } }, anyResult),
  };
}

test("a Wyoming server hears a turn, at the file's own rate", async () => {
  const { client, told } = await connect((asrUrl) => ({ asrUrl }));
  const audio = wavOf(new Int16Array(44_100).fill(1000), 44_100).toString('base64');
  expect(await client.callTool({ name: 'linx_chat', arguments: { audio } })).toMatchObject({
    structuredContent: { funcs: [{ name: 'linx_volume', arguments: { level: 30 } }] },
  });
  await expect.poll(told).toEqual([{ model: null, language: 'en', rate: 44_100, seconds: 1 }]);
});

test('a Wyoming server speaks, and every sample arrives in order', async () => {
  const { speak, told } = await connect((ttsUrl) => ({ ttsUrl }));
  const said = await speak('你好\n"世界"');
  const sound = checkWav(Buffer.from(said.audio, 'base64'));
  expect([said.voice, sound.rate, sound.frames]).toEqual(['wyoming', 22_050, 22_050]);
  expect([0, 2205, 22_049].map((frame) => sound.sampleAt(frame, 0))).toEqual([10, 266, 2314]);
  await expect.poll(told).toEqual([{ text: '你好\n"世界"', voice: null }]);
});

test("a Piper voice is not given another language's sentence", async () => {
  const { speak } = await connect((ttsUrl) => ({ ttsUrl, ttsVoice: 'en_US-lessac-medium' }));
  expect([(await speak('Hello.')).voice, (await speak('你好。')).voice]).toEqual([
    'wyoming en_US-lessac-medium',
    'espeak',
  ]);
});

test("the server's error is logged, and another voice speaks", async () => {
  const { speak, log } = await connect((ttsUrl) => ({ ttsUrl, ttsVoice: 'nobody' }));
  expect((await speak('Hello.')).voice).toBe('espeak');
  expect(log.lines.join()).toContain('it says: no such voice');
});
