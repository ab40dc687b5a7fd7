import fc from 'fast-check';
import { UserError } from '../../src/errors.ts';

/** The same cases at every run. To search further: `PROPERTY_SEED=7 PROPERTY_EFFORT=20 npm test -- property fuzz`. */
export const SEED = Number(process.env.PROPERTY_SEED ?? 1);
export const EFFORT = Number(process.env.PROPERTY_EFFORT ?? 1);

export function forAll(arbitrary, check, runs = 100) {
  return fc.assert(
    fc.asyncProperty(arbitrary, async (value) => void (await check(value))),
    { seed: SEED, numRuns: runs * EFFORT },
  );
}

/** What `read` gives, or undefined if it refuses with a sentence for the user. Any other error is a fault. */
export function unlessRefused(read) {
  try {
    return read();
  } catch (error) {
    if (error instanceof UserError && error.message) return undefined;
    throw error;
  }
}

export const textOf = (units, limits) => fc.string({ unit: fc.constantFrom(...units), ...limits });

/** Mostly the characters that parsers trip over, and some of all the others. */
export const awkwardText = fc.string({
  unit: fc.oneof(
    { weight: 4, arbitrary: fc.constantFrom(...' \t\r\n\0\x1b\x85\u00a0\u2028\ufeff"\'“#$=:,.\\/%~-aZ09夜，。𠮷😀') },
    fc.string({ unit: 'binary', minLength: 1, maxLength: 1 }),
  ),
  maxLength: 24,
});

/** Any value, as it would come off the wire. */
export const json = fc.json({ maxDepth: 2 }).map((text) => JSON.parse(text));

export const blanks = textOf(' \t', { maxLength: 2 });

export const anyCase = (text) => fc.mixedCase(fc.constant(text));

/** `value` with one of its parts, at any depth, replaced by junk or left out. */
export function damaged(value) {
  const junk = fc.oneof(json, awkwardText, fc.constant(undefined));
  if (typeof value !== 'object' || value === null || Object.keys(value).length === 0) return junk;
  const inside = fc
    .constantFrom(...Object.keys(value))
    .chain((key) =>
      damaged(value[key]).map((part) => Object.assign(Array.isArray(value) ? [] : {}, value, { [key]: part })),
    );
  return fc.oneof({ weight: 9, arbitrary: inside }, json);
}

/** A way to cut a text as a stream might: anywhere, even inside a character. */
export const cutting = fc.array(fc.integer({ min: 1, max: 12 }), { minLength: 1 }).map((lengths) => (text) => {
  const pieces = [];
  for (let at = 0; at < text.length; at += pieces.at(-1).length)
    pieces.push(text.slice(at, at + lengths[pieces.length % lengths.length]));
  return pieces;
});
