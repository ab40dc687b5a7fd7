// Faults that no real server makes on demand. test/peers/wyoming.peer.ts runs the `wyoming` package's own code.
import { once } from 'node:events';
import { createServer } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished, test } from 'vitest';
import { parseSpeechApi } from '../../../../platform/base/base-url.ts';
import { closedPort } from '../../../support/http.ts';
import { startPlatform } from '../../../support/platform.ts';

async function answering(answer) {
  const server = createServer((socket) => answer(socket.on('error', () => {}).resume()));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  return `tcp://127.0.0.1:${server.address().port}`;
}

async function trial(job, url) {
  const admin = await (await startPlatform()).addUser('ann', true);
  await admin.ok('PUT', `/v1/models/${job}`, { api: { url } });
  return admin.send('POST', `/v1/models/${job}/test`, {});
}

const chunk = (bytes, channels = 1) =>
  `${JSON.stringify({ type: 'audio-chunk', data: { rate: 16_000, width: 2, channels }, payload_length: bytes })}\n${'a'.repeat(bytes)}`;

test('an answer that comes byte by byte is read whole', async () => {
  const data = Buffer.from('{"text":"你好"}');
  const url = await answering(async (socket) => {
    for (const byte of Buffer.concat([Buffer.from(`{"type":"transcript","data_length":${data.length}}\n`), data])) {
      socket.setNoDelay().write(Buffer.of(byte));
      await sleep(1);
    }
  });
  expect((await trial('asr', url)).data.text).toBe('你好');
});

test.for([
  ['asr', 'a web server', 'HTTP/1.1 400 Bad Request\r\n\r\n', 'not the Wyoming protocol'],
  ['asr', 'a line with no end', 'a'.repeat(100_000), 'not the Wyoming protocol'],
  ['asr', 'a huge length', '{"type":"transcript","data_length":4000000000}\n', 'not the Wyoming protocol'],
  ['asr', 'a transcript with no text', '{"type":"transcript"}\n', 'has no text'],
  ['asr', 'a hang-up', '', 'closed the connection'],
  ['tts', 'audio that breaks off', chunk(100), 'closed the connection'],
  ['tts', 'no audio', '{"type":"audio-stop"}\n', 'is not audio'],
  ['tts', 'stereo', chunk(100, 2), 'not 16-bit mono'],
  ['tts', 'too much audio', chunk(800_000).repeat(3), 'over 2 MiB'],
])('%s: %s is told as the cause', async ([job, , answer, cause]) => {
  const { status, detail } = await trial(job, await answering((socket) => socket.end(answer)));
  expect([status, detail]).toEqual([502, expect.stringContaining(cause)]);
});

test('a server that is down is told as the cause', async () => {
  expect((await trial('tts', `tcp://127.0.0.1:${await closedPort()}`)).detail).toContain('ECONNREFUSED');
});

test.for([
  ['llm', 'tcp://127.0.0.1:10300', 'a chat model needs'],
  ['asr', 'tcp://127.0.0.1', 'host and port'],
  ['asr', 'http://127.0.0.1/v1', 'name the model'],
])('%s at %s is refused', async ([job, url, cause]) => {
  const admin = await (await startPlatform()).addUser('ann', true);
  expect((await admin.send('PUT', `/v1/models/${job}`, { api: { url } })).detail).toContain(cause);
});

test('a flag takes a Wyoming URL as people type it', () => {
  expect(['TCP://pi.local:10300/', 'tcp://[::1]:10200'].map(parseSpeechApi)).toEqual([
    'tcp://pi.local:10300',
    'tcp://[::1]:10200',
  ]);
  expect(() => parseSpeechApi('tcp://pi.local:10300/v1')).toThrow('host and port');
});
