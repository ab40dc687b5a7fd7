import fc from 'fast-check';
import { expect, test } from 'vitest';
import { samplesOf } from '../../../src/audio/read-wav.ts';
import { RATE, toFloats, toIntegers, toSamples, wavOf } from '../../../src/audio/wav.ts';
import { chunk, formatChunk, HUGE, LYING_CHUNKS, riff } from '../../support/crafted-files.ts';
import { forAll, mutated, unlessRefused } from '../../support/property.ts';

const samples = fc.int16Array({ minLength: 1, maxLength: 40 });

test('samples come back from their WAV file, wherever in memory they or it begin', () =>
  forAll(fc.tuple(samples, fc.nat(3)), ([all, shift]) => {
    const sound = all.subarray(Math.min(shift, all.length - 1));
    const file = Buffer.concat([Buffer.alloc(shift), wavOf(sound, RATE)]).subarray(shift);
    expect(toSamples(file.subarray(44))).toEqual(sound);
    expect([...samplesOf(file)]).toEqual([...sound].map((sample) => sample / 32_768));
    expect(toIntegers(toFloats(sound)).every((sample, at) => Math.abs(sample - sound[at]) <= 1)).toBe(true);
  }));

const CODINGS = [
  [1, 8, (bytes, level) => bytes.writeUInt8(128 + Math.round(level * 127))],
  ...[16, 24, 32].map((bits) => [
    1,
    bits,
    (bytes, level) => bytes.writeIntLE(Math.round(level * (2 ** (bits - 1) - 1)), 0, bits / 8),
  ]),
  [3, 32, (bytes, level) => bytes.writeFloatLE(level)],
  [3, 64, (bytes, level) => bytes.writeDoubleLE(level)],
];

/** Steady levels, one for each channel. */
function steadyWav([format, bits, write], rate, levels, frames) {
  const frame = Buffer.alloc((levels.length * bits) / 8);
  for (const [channel, level] of levels.entries()) write(frame.subarray((channel * bits) / 8), level);
  const header = wavOf(new Int16Array(0), rate);
  header.writeUInt32LE(36 + frames * frame.length, 4);
  header.writeUInt16LE(format, 20);
  header.writeUInt16LE(levels.length, 22);
  header.writeUInt32LE(rate * frame.length, 28);
  header.writeUInt16LE(frame.length, 32);
  header.writeUInt16LE(bits, 34);
  header.writeUInt32LE(frames * frame.length, 40);
  return Buffer.concat([header, ...Array(frames).fill(frame)]);
}

const levels = fc.array(
  fc.integer({ min: -100, max: 100 }).map((n) => n / 100),
  { minLength: 1, maxLength: 4 },
);
const shape = fc.tuple(fc.constantFrom(...CODINGS), fc.constantFrom(8000, 16_000, 22_050, 44_100, 48_000), levels);

test('any coding, rate and number of channels keeps its length and its level', () =>
  forAll(
    shape,
    ([coding, rate, levels]) => {
      const mono = samplesOf(steadyWav(coding, rate, levels, rate / 50));
      expect(Math.abs(mono.length - RATE / 50)).toBeLessThanOrEqual(1);
      expect(mono[RATE / 100]).toBeCloseTo(levels.reduce((sum, level) => sum + level) / levels.length, 1);
    },
    60,
  ));

test('a spoilt or cut file is refused, or gives sound within the limits', () =>
  forAll(
    fc.tuple(
      shape,
      fc.array(fc.tuple(fc.integer({ min: 16, max: 47 }), fc.nat(255)), { maxLength: 2 }),
      fc.integer({ min: 36, max: 160 }),
    ),
    ([shape, edits, length]) => {
      const file = steadyWav(...shape, 20);
      for (const [at, byte] of edits) file[at] = byte;
      const mono = unlessRefused(() => samplesOf(file.subarray(0, length), 1));
      if (mono)
        expect([mono.length > 0, mono.length <= RATE, mono.every((sample) => Math.abs(sample) <= 1.001)]).toEqual([
          true,
          true,
          true,
        ]);
    },
    400,
  ));

const otherChunks = fc.array(
  fc.oneof(
    fc.constantFrom(...Object.values(LYING_CHUNKS).filter(({ length }) => length < 100)),
    fc
      .tuple(fc.constantFrom('cue ', 'smpl', 'LIST', 'bext', 'iXML', 'junk', '\0\0\0\0'), fc.uint8Array())
      .map(([name, body]) => chunk(name, body)),
  ),
  { maxLength: 3 },
);

test('other chunks change nothing, wherever they are and whatever they hold', () =>
  forAll(fc.tuple(samples, otherChunks, otherChunks, otherChunks), ([sound, before, between, after]) => {
    const file = riff(...before, formatChunk(), ...between, chunk('data', Buffer.from(sound.buffer)), ...after);
    expect(samplesOf(file)).toEqual(toFloats(sound));
  }));

const anyFormat = fc.record({
  coding: fc.constantFrom(1, 1, 1, 3, 0xfffe),
  channels: fc.oneof({ weight: 4, arbitrary: fc.integer({ min: 1, max: 3 }) }, fc.nat(0xffff)),
  rate: fc.oneof({ weight: 4, arbitrary: fc.integer({ min: 8000, max: 768_000 }) }, fc.nat(HUGE)),
  bits: fc.oneof({ weight: 4, arbitrary: fc.constantFrom(8, 16, 24, 32, 64) }, fc.nat(0xffff)),
});
const anyWav = fc
  .tuple(otherChunks, anyFormat, fc.uint8Array({ maxLength: 400, size: 'max' }))
  .map(([others, format, data]) => riff(...others, formatChunk(format), chunk('data', data)));

test('any headers, with any bytes changed, are refused or give at most two samples for a byte', () =>
  forAll(
    fc.oneof(anyWav, mutated(anyWav)),
    (file) => {
      const mono = unlessRefused(() => samplesOf(file));
      if (!mono) return;
      expect(mono.length).toBeGreaterThan(0);
      expect(mono.length).toBeLessThanOrEqual(2 * file.length);
      expect(mono.filter((sample) => !(Math.abs(sample) <= 1))).toHaveLength(0);
    },
    1000,
  ));
