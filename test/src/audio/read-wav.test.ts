import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { samplesOf } from '../../../src/audio/read-wav.ts';
import { RATE, wavOf } from '../../../src/audio/wav.ts';
import { big, bytesOf, chunk, formatChunk, HUGE, LYING_CHUNKS, little, riff } from '../../support/crafted-files.ts';
import { needs, tempDir } from '../../support/system.ts';

test.for(['u8', 's16le', 's24le', 's32le', 'f32le', 'f64le'])(
  "ffmpeg's %s, in stereo at 48 kHz, is read",
  (coding, context) => {
    needs(context, 'ffmpeg');
    const file = join(tempDir(), 'a.wav');
    const source = 'aevalsrc=0.25*sin(440*2*PI*t)|0.25*sin(440*2*PI*t):s=48000:d=0.2';
    execFileSync('ffmpeg', ['-v', 'error', '-f', 'lavfi', '-i', source, '-c:a', `pcm_${coding}`, file]);
    const samples = samplesOf(readFileSync(file));
    expect([samples.length, Math.max(...samples)]).toEqual([RATE / 5, expect.closeTo(0.25, 1)]);
  },
);

test('a file with no samples is refused', () => {
  expect(() => samplesOf(wavOf(new Int16Array(0), RATE))).toThrow('it holds no sound');
});

const HALF = little(0x4000, 2);
const sound = chunk('data', HALF);

test.for(Object.keys(LYING_CHUNKS))('%s before the sound is passed over', (name) => {
  expect([...samplesOf(riff(formatChunk(), LYING_CHUNKS[name], sound))]).toEqual([0.5]);
});

test.for([
  ['sizes of 0', chunk('RIFF', bytesOf('WAVE', formatChunk(), chunk('data', HALF, 0)), 0)],
  ["an empty file's sizes", bytesOf(wavOf(new Int16Array(0), RATE), HALF)],
  ['the largest sizes', chunk('RIFF', bytesOf('WAVE', formatChunk(), chunk('data', HALF, HUGE)), HUGE)],
  ['RF64', chunk('RF64', bytesOf('WAVE', chunk('ds64', Buffer.alloc(28)), formatChunk(), chunk('data', HALF, HUGE)))],
  ['its format last', riff(sound, formatChunk())],
  ['12 bits', riff(formatChunk({ bits: 12 }), sound)],
  ['half a frame at its end', riff(formatChunk(), chunk('data', bytesOf(HALF, 'a')))],
  ['65,535 channels', riff(formatChunk({ channels: 0xffff, bits: 8 }), chunk('data', Buffer.alloc(0xffff, 192)))],
  [
    'big-endian numbers',
    bytesOf(
      ...['RIFX', big(40), 'WAVEfmt ', big(16), big(1, 2), big(1, 2), big(RATE), big(3 * RATE), big(3, 2), big(24, 2)],
      ...['data', big(3), big(0x40_0000, 3)],
    ),
  ],
])('a file with %s is read', ([, file]) => {
  expect([...samplesOf(file)]).toEqual([0.5]);
});

function readAsFloats(...floats) {
  const data = chunk('data', Buffer.from(Float32Array.from(floats).buffer));
  return [...samplesOf(riff(formatChunk({ coding: 3, bits: 32 }), data))];
}

test('floats that are too loud are clipped', () => {
  expect(readAsFloats(-9, Number.POSITIVE_INFINITY)).toEqual([-1, 32_767 / 32_768]);
});

test('a float that is no number is silent', () => {
  expect(readAsFloats(Number.NaN)).toEqual([0]);
});

test.for([
  ['it has no WAVE header', Buffer.from('RIFF')],
  ['it has no "fmt " chunk', riff(sound)],
  ['it has no "data" chunk', riff(formatChunk(), chunk('LIST', 'INFO', HUGE), sound)],
  ['its "fmt " chunk is cut short', riff(chunk('fmt ', 'ab'), sound)],
  ['uncompressed WAV', riff(formatChunk({ coding: 0xfffe }), sound)],
  ['uncompressed WAV', riff(formatChunk({ channels: 0 }), sound)],
  ['8 kHz or more', riff(formatChunk({ rate: 1 }), sound)],
  ['over 768 kHz', riff(formatChunk({ rate: HUGE }), sound)],
  ['it holds no sound', riff(formatChunk(), chunk('data', ''), chunk('LIST', 'INFO'))],
  ['it holds no sound', riff(formatChunk({ rate: 80_000 }), chunk('data', Buffer.alloc(10)))],
])('a bad file is refused with its cause: %s (%#)', ([cause, file]) => {
  expect(() => samplesOf(file)).toThrow(cause);
});
