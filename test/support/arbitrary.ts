import fc from 'fast-check';
import { expect } from 'vitest';

/** `FUZZ_SEED` gives other cases, and `FUZZ_RUNS` that many times as many. */
export const SEED = Number(process.env.FUZZ_SEED ?? 1);
export const RUNS = Number(process.env.FUZZ_RUNS ?? 1);

/** Checks that `check`, which makes its own assertions, holds for these arbitraries' values. */
export async function forAll(arbitraries, check, runs = 200) {
  const { failed, ...details } = await fc.check(
    fc.asyncProperty(...arbitraries, async (...values) => void (await check(...values))),
    { seed: SEED, numRuns: runs * RUNS, includeErrorInReport: true },
  );
  expect(failed && fc.defaultReportMessage({ failed, ...details })).toBe(false);
}

/** Texts that code tends to forget. None is a URL or a host. */
export const ODD_TEXTS = [
  ...['', ' ', '\0', 'a\0b', '\ud800', 'a\udfffb', '\n', 'a\r\nb', '\t', '\u202e', '\ufeff', '\u0301', 'ﷺ', 'İ', 'ß'],
  ...['__proto__', 'constructor', 'toString', 'null', '-1', '1e999', '%', '%zz', '_', '\\', "'", '"', '..', '$&', '(['],
  ...['夜上海', '𠮷', '🎵', '１２', '<b>', '{x}'],
];

/** Any text: often odd, in several scripts, and not always well formed. */
export const anyText = fc.oneof(
  fc.string(),
  fc.string({ unit: 'binary' }),
  fc.string({ unit: fc.constantFrom(...ODD_TEXTS, ...'abc 12-._'), maxLength: 6 }),
);

/** A text made of these pieces. */
export function textOf(pieces, maxLength = 12, joint = '') {
  return fc.array(fc.constantFrom(...pieces), { maxLength, size: 'max' }).map((picked) => picked.join(joint));
}

/** The text in pieces, whose lengths are these, over and over. */
export function cut(text, lengths) {
  const pieces = [];
  for (let at = 0; at < text.length; at += pieces.at(-1).length)
    pieces.push(text.slice(at, at + lengths[pieces.length % lengths.length]));
  return pieces;
}
export const lengths = fc.array(fc.integer({ min: 1, max: 12 }), { minLength: 1 });
