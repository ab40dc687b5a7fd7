import { existsSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { wavOf } from '../../../src/audio/wav.ts';
import { writeDurably } from '../../../src/base/files.ts';

const RATE = 22_050;
const RING_SECONDS = 1.2;
const FADE = Math.exp(-5 / RATE);

/** Melodies of our own, in numbered notation: 1 is do, `'` an octave up, `,` one down, `-` holds. 夜上海 is not the song. */
const TUNES = [
  {
    title: '夜上海',
    tonicHz: 349.23,
    beatSeconds: 0.3,
    notes: '3 6, 1 2 3 - 5 3 2 1 6, - 1 2 5, - 6, 1 3 5 6 - 5 2 3 2 6, 2 1 - - -',
  },
  {
    title: 'Morning Bells',
    tonicHz: 523.25,
    beatSeconds: 0.26,
    notes: '1 5, 3 1 5 - 4 2 6, 2 4 - 3 1 6 5 3 - 2 5, 7, 2 5 4 3 2 1 - 5, - 1 - - -',
  },
  {
    title: 'Little Steps',
    tonicHz: 392,
    beatSeconds: 0.22,
    notes: "1 3 2 4 3 5 - 1' 7 5 6 4 5 - 3 - 4 6 3 5 2 4 - 7, 1 5 4 2 3 - 2 - 1 - - -",
  },
];
const SEMITONES = [0, 2, 4, 5, 7, 9, 11];

/** Makes sure that the demo tunes exist, for a platform with no `--music-dir`. Returns their folder. */
export function writeDemoTunes(dataDir: string): string {
  const folder = join(dataDir, 'tunes');
  mkdirSync(folder, { recursive: true });
  for (const tune of TUNES) {
    const file = join(folder, `Linxbox - ${tune.title}.wav`);
    if (!existsSync(file)) writeDurably(file, wavOf(synthesise(tune), RATE));
  }
  return folder;
}

/** A music box: each note is a sine and its octave, struck and left to fade. */
function synthesise({ tonicHz, beatSeconds, notes }: (typeof TUNES)[number]): Int16Array {
  const beats = notes.split(' ');
  const samples = new Int16Array(Math.ceil((beats.length * beatSeconds + RING_SECONDS) * RATE));
  for (const [beat, note] of beats.entries()) {
    const semitones = SEMITONES[Number(note[0]) - 1];
    if (semitones === undefined) continue;
    const octave = { "'": 1, ',': -1 }[note[1] ?? ''] ?? 0;
    const step = (2 * Math.PI * tonicHz * 2 ** (octave + semitones / 12)) / RATE;
    const start = Math.round(beat * beatSeconds * RATE);
    // (x, y) turns on a circle, so y is the sine. That is many times faster than Math.sin, and delays no first start.
    const [cos, sin] = [Math.cos(step), Math.sin(step)];
    for (let at = 0, x = 1, y = 0, loudness = 9000; at < RING_SECONDS * RATE; at++, loudness *= FADE) {
      samples[start + at] = (samples[start + at] ?? 0) + loudness * Math.min(1, at / 100) * y * (1 + 0.6 * x);
      const turned = x * cos - y * sin;
      y = x * sin + y * cos;
      x = turned;
    }
  }
  return samples;
}
