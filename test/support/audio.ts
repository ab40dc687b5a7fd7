import { execFileSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { wavOf } from '../../src/audio/wav.ts';
import { serve } from './http.ts';

const RATE = 16_000;

export function toneWav(hz, seconds) {
  return wavOf(
    Int16Array.from({ length: RATE * seconds }, (_, at) => 20_000 * Math.sin((2 * Math.PI * hz * at) / RATE)),
    RATE,
  );
}

export function writeFile(root, path, content = toneWav(440, 0.01)) {
  mkdirSync(dirname(join(root, path)), { recursive: true });
  writeFileSync(join(root, path), content);
}

/** Has ffmpeg write a tone in the format of the file's extension. */
export function encodeTone(file, { hz = 440, seconds = 0.3, tags = {}, args = [] } = {}) {
  mkdirSync(dirname(file), { recursive: true });
  const metadata = Object.entries(tags).flatMap(([name, value]) => ['-metadata', `${name}=${value}`]);
  execFileSync('ffmpeg', [
    '-v',
    'error',
    '-f',
    'lavfi',
    '-i',
    `sine=${hz}:d=${seconds}`,
    '-af',
    'volume=4',
    ...metadata,
    ...args,
    file,
  ]);
}

/** Serves a tone at every path, except that /404… is missing and /page… is HTML. */
export function toneServer(seconds = 30) {
  const wav = toneWav(440, seconds);
  return serve((request, response) => {
    if (request.url.startsWith('/404')) response.writeHead(404).end();
    else if (request.url.startsWith('/page'))
      response.writeHead(200, { 'Content-Type': 'text/html' }).end('<!DOCTYPE html><p>Log in');
    else response.writeHead(200, { 'Content-Length': wav.length }).end(wav);
  });
}

export function play(audio_url, title = '') {
  return { name: 'linx_play', arguments: { audio_url, title } };
}
