import { createHash, randomBytes } from 'node:crypto';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { download } from '../../../src/speech/download.ts';
import { run } from '../../support/binaries.ts';
import { serve } from '../../support/http.ts';
import { tempDir } from '../../support/system.ts';

afterEach(() => vi.unstubAllEnvs());

const FILE = randomBytes(300_000);
const SUM = { bytes: FILE.length, sha256: createHash('sha256').update(FILE).digest('hex') };

/** Serves the file with Range support, hanging up after `most` bytes of each answer. */
const ranged =
  (most = FILE.length) =>
  (request, response) => {
    const from = Number(/\d+/.exec(request.headers.range ?? '0')[0]);
    response.writeHead(from ? 206 : 200, { 'Content-Length': FILE.length - from });
    response.write(FILE.subarray(from, from + most), () => setTimeout(() => response.destroy(), 100));
  };

async function job(handler) {
  const [dir, origin, progress] = [tempDir(), await serve(handler), []];
  const target = join(dir, 'model');
  const start = () => download({ ...SUM, url: origin.url, target, onProgress: (bytes) => progress.push(bytes) });
  return {
    ...origin,
    start,
    target,
    progress,
    files: () => readdirSync(dir),
    isWhole: () => readFileSync(target).equals(FILE),
  };
}

test('a line that keeps dropping is resumed to the end', async () => {
  const { start, requests, progress, files, isWhole } = await job(ranged(70_000));
  await start();
  expect(requests.map(({ headers }) => headers.range)).toEqual([
    undefined,
    ...[70, 140, 210, 280].map((k) => `bytes=${k}000-`),
  ]);
  expect([isWhole(), files(), progress.at(-1)]).toEqual([true, ['model'], FILE.length]);
});

const whole = (_request, response) => response.end(FILE);

test('a second run asks for nothing', async () => {
  const { start, requests, files, isWhole } = await job(whole);
  await start();
  await start();
  expect([requests.length, isWhole(), files()]).toEqual([1, true, ['model']]);
});

test('with a server that ignores Range, the download starts again', async () => {
  const { start, target, isWhole } = await job(whole);
  writeFileSync(`${target}.part`, FILE.subarray(0, 1000));
  await start();
  expect(isWhole()).toBe(true);
});

test('a damaged file is replaced', async () => {
  const { start, target, isWhole } = await job(whole);
  writeFileSync(target, Buffer.alloc(FILE.length));
  await start();
  expect(isWhole()).toBe(true);
});

test.for([
  [(_request, response) => response.end(Buffer.alloc(FILE.length)), /checksum is wrong/],
  [(_request, response) => response.end('<p>Log in to the Wi-Fi'), /not the 300000 bytes/],
  [(_request, response) => response.end(Buffer.concat([FILE, FILE])), /not the 300000 bytes/],
  [(_request, response) => response.writeHead(404).end(), /HTTP 404/],
  [(_request, response) => response.writeHead(503).end(), /HTTP 503/],
])('a wrong answer leaves nothing behind (%#)', async ([handler, cause]) => {
  const { start, files } = await job(handler);
  await expect(start()).rejects.toThrow(cause);
  expect(files()).toEqual([]);
});

test('it goes through the proxy that the environment names', async () => {
  const { start, port, isWhole } = await job(ranged());
  const [proxy, tunnels] = [await serve(() => {}), []];
  proxy.server.on('connect', (request, socket) => {
    tunnels.push(request.url);
    const origin = connect(port, '127.0.0.1', () => socket.write('HTTP/1.1 200 OK\r\n\r\n'));
    socket
      .on('error', () => {})
      .pipe(origin)
      .on('error', () => {})
      .pipe(socket);
  });
  vi.stubEnv('http_proxy', proxy.url);
  vi.stubEnv('no_proxy', '');
  await start();
  expect([tunnels, isWhole()]).toEqual([[`127.0.0.1:${port}`], true]);
});

test('models pull asks HF_ENDPOINT for what is set, and says where a file can be put by hand', async () => {
  const [mirror, dir] = [await serve((_request, response) => response.writeHead(404).end()), tempDir()];
  const args = ['--data-dir', dir, '--voice-en', 'Piper-John', '--voice-zh', 'espeak', '--asr-url', mirror.url];
  const pulled = await run('linx-platform', ['models', 'pull', ...args], {
    env: { HF_ENDPOINT: `${mirror.url}/hub/` },
  });
  const file =
    '/hub/rhasspy/piper-voices/resolve/787e2bde51f316fdd6727dbe37b765f37c766413/en/en_US/john/medium/en_US-john-medium.onnx';
  expect(mirror.requests.map(({ url }) => url)).toEqual([
    `${file}.json`,
    file,
    expect.stringMatching(/MiniLM.*tokenizer/),
    expect.stringMatching(/MiniLM.*onnx$/),
  ]);
  expect(pulled).toMatchObject({
    code: 1,
    stderr: expect.stringContaining(`put that file at ${dir}/models/piper/en_US-john-medium.onnx\n`),
  });
});

test('models list marks what is chosen', async () => {
  const args = ['--data-dir', tempDir(), '--voice-en', 'Piper-John'];
  expect((await run('linx-platform', ['models', 'list', ...args])).stdout).toMatch(/^piper-john +64 MB +MIT +chosen$/m);
});

test('models pull answers an unknown name with the known ones', async () => {
  expect((await run('linxbox', ['models', 'pull', 'whisper'])).stderr).toMatch(
    /no model "whisper". Use silero-vad, minilm, whisper-tiny/,
  );
});
