import { appendFileSync } from 'node:fs';
import fc from 'fast-check';
import { UserError } from '../../src/base/errors.ts';

/** The same cases at every run. To search further: `PROPERTY_SEED=7 PROPERTY_EFFORT=20 npm test -- property`. */
export const SEED = Number(process.env.PROPERTY_SEED ?? 1);
export const EFFORT = Number(process.env.PROPERTY_EFFORT ?? 1);
/** A file in which `npm run fuzz` is told how many cases passed, and the most memory that the process has held. */
const TALLY = process.env.PROPERTY_TALLY;

export async function forAll(arbitrary, check, runs = 100) {
  const cases = runs * EFFORT;
  await fc.assert(
    fc.asyncProperty(arbitrary, async (value) => void (await check(value))),
    { seed: SEED, numRuns: cases },
  );
  if (TALLY) appendFileSync(TALLY, `${JSON.stringify({ cases, rssMb: process.resourceUsage().maxRSS >> 10 })}\n`);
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

/** A way to cut a text, or bytes, as a stream might: anywhere, even inside a character. */
export const cutting = fc.array(fc.integer({ min: 1, max: 12 }), { minLength: 1 }).map((lengths) => (text) => {
  const pieces = [];
  for (let at = 0; at < text.length; at += pieces.at(-1).length)
    pieces.push(text.slice(at, at + lengths[pieces.length % lengths.length]));
  return pieces;
});

const anyBytes = fc.uint8Array({ minLength: 1, maxLength: 8 });
/** Counts and sizes at their limits, in both byte orders. */
const extremes = fc
  .constantFrom('00', '7f', 'ff', 'ffff', '00000000', 'ffffffff', '7fffffff', 'ffffff7f', '01ffffff', 'ffffff01')
  .map((hex) => Buffer.from(hex, 'hex'));
/** `nat` alone would favour the two ends. */
const place = fc.noBias(fc.nat(2 ** 20));
const edit = fc.oneof(
  { weight: 6, arbitrary: fc.oneof(extremes, anyBytes).map((put) => ({ put, drop: put.length })) },
  fc.record({ put: anyBytes, drop: fc.constant(0) }),
  fc.record({ put: fc.constant(Buffer.alloc(0)), drop: fc.constantFrom(1, 2, 4, Number.POSITIVE_INFINITY) }),
);

/** Bytes from `source` with a few stretches overwritten, put in or taken out, or with the end cut off. */
export function mutated(source) {
  return fc.tuple(source, fc.array(fc.tuple(place, edit), { minLength: 1, maxLength: 4 })).map(([original, edits]) =>
    edits.reduce((bytes, [place, { put, drop }]) => {
      const at = place % (bytes.length + 1);
      return Buffer.concat([bytes.subarray(0, at), put, bytes.subarray(at + drop)]);
    }, Buffer.from(original)),
  );
}
