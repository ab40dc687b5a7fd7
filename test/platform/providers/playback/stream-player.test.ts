// Real ffmpeg, behind the gate.
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Writable } from 'node:stream';
import { expect, onTestFinished, test } from 'vitest';
import { Outbound } from '../../../../platform/http/outbound.ts';
import { StreamGate } from '../../../../platform/providers/playback/stream-gate.ts';
import { StreamPlayer } from '../../../../platform/providers/playback/stream-player.ts';
import { toneWav } from '../../../support/audio.ts';
import { serve } from '../../../support/http.ts';
import { fileServer } from '../../../support/outside.ts';
import { needs, tempDir } from '../../../support/system.ts';

/** Gives the seconds that came out, or the failure. Only `open` may be reached, though every server is on loopback. */
async function played(context, url, options, open = new URL(url).origin) {
  needs(context, 'ffmpeg');
  const outbound = new Outbound(false);
  const gate = new StreamGate({
    fetch: (to, init, _trusted, most) => outbound.fetch(to, init, new URL(to).origin === open, most),
  });
  await gate.open();
  onTestFinished(() => Promise.all([gate.close(), outbound.close()]));
  let bytes = 0;
  const sink = new Writable({
    write({ length }, _, done) {
      bytes += length;
      done();
    },
  });
  const player = new StreamPlayer({ sink, delaySeconds: 0, gate, ownUrl: () => undefined });
  const failure = await new Promise((ended) => player.play(url, { started() {}, ended, titled: ended }, options));
  return failure ?? Math.round(bytes / 4 / 4800) / 10;
}

test('a stretch of a file is played, at its speed, also from behind a playlist', async (context) => {
  needs(context, 'ffmpeg');
  const files = {
    '/a.mp3': execFileSync('ffmpeg', ['-v', 'error', '-f', 'lavfi', '-i', 'sine=d=8', '-f', 'mp3', '-']),
  };
  const { url } = await fileServer(files);
  files['/list'] = `[playlist]\r\nFile1=${url}/gone\r\nFile2=${url}/a.mp3\r\n`;
  expect([
    await played(context, `${url}/a.mp3`, { start_at: 1, resume_at: 1, end_at: 6, speed: 2 }),
    await played(context, `${url}/list`),
  ]).toEqual([2, 8]);
});

test('a file whose connection is cut goes on, and a recording of a station names no song', async (context) => {
  needs(context, 'ffmpeg');
  const mp3 = execFileSync('ffmpeg', [
    '-v',
    'error',
    '-f',
    'lavfi',
    '-i',
    'sine=d=60',
    '-metadata',
    'StreamTitle=x',
    '-f',
    'mp3',
    '-',
  ]);
  let isCut = false;
  const { url } = await serve(({ headers }, response) => {
    const from = Number(/\d+/.exec(headers.range)[0]);
    const range = `bytes ${from}-${mp3.length - 1}/${mp3.length}`;
    response.writeHead(206, { 'Content-Range': range, 'Content-Length': mp3.length - from });
    if (isCut) return response.end(mp3.subarray(from));
    isCut = true;
    response.write(mp3.subarray(0, 48_000), () => setTimeout(() => response.destroy(), 300));
  });
  expect(await played(context, `${url}/a.mp3`)).toBeCloseTo(60, 0);
});

test('HLS plays', async (context) => {
  needs(context, 'ffmpeg');
  const dir = tempDir();
  execFileSync('ffmpeg', ['-v', 'error', '-f', 'lavfi', '-i', 'sine=d=3', '-hls_time', '1', join(dir, 'a.m3u8')]);
  const { url } = await serve((request, response) => response.end(readFileSync(join(dir, request.url))));
  expect(await played(context, `${url}/a.m3u8`)).toBeCloseTo(3, 0);
});

test('no redirect or playlist leads to a private address, or to a file', async (context) => {
  const inner = await fileServer({ '/a.wav': toneWav(440, 1) });
  const hls = (part) => `#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\n${part}\n#EXT-X-ENDLIST\n`;
  const bodies = {
    '/list': `${inner.url}/a.wav`,
    '/hls': hls(`${inner.url}/a.wav`),
    '/tunnel': hls(`httpproxy://127.0.0.1:${inner.port}/a.wav`),
    '/file': hls('file:///etc/hostname'),
    '/concat': `ffconcat version 1.0\nfile '${inner.url}/a.wav'\n`,
  };
  const { url } = await serve(({ url: path }, response) =>
    bodies[path] ? response.end(bodies[path]) : response.writeHead(302, { Location: `${inner.url}/a.wav` }).end(),
  );
  let connections = 0;
  inner.server.on('connection', () => connections++);
  const causes = [];
  for (const path of ['/away', ...Object.keys(bodies)]) causes.push(await played(context, `${url}${path}`));
  const texts = [...Array(3).fill('private address'), 'no http(s) URL', 'no audio', 'no audio'];
  expect([causes, connections]).toEqual([texts.map((text) => expect.stringContaining(text)), 0]);
});
