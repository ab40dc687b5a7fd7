// What the classifier and the tagger see of a sentence. Run `npm run train` after any change here.
import { hasHan, soundsOf } from '../../../src/language/fold.ts';
import type { Intent } from '../../../src/language/learned-types.ts';
import type { Sentence } from './sentence.ts';

/** How far apart two words may stand, and still count as a pair. */
const PAIR_REACH = 4;

/** The words, with each quantity as one word that names its kind. */
function patternOf({ tokens, quantities }: Sentence): string[] {
  const words = tokens.map(({ word }) => word);
  for (const { kind, from, to } of quantities.toReversed()) words.splice(from, to - from, `<${kind}>`);
  return words;
}

function runsOf(items: readonly string[], length: number, joint: string): string[] {
  return items.slice(length - 1).map((_, at) => items.slice(at, at + length).join(joint));
}

/** A sentence's features and their values. Each kind of feature has a length of one, however long the sentence is. */
export function sentenceFeatures(sentence: Sentence): Map<string, number> {
  const words = sentence.tokens.map(({ word }) => word);
  const pattern = patternOf(sentence);
  const bounded = ['^', ...pattern, '$'];
  const characters = words.filter(hasHan);
  const kinds: Record<string, string[]> = {
    w: [...words, ...pattern],
    b: [...runsOf(bounded, 2, ' '), ...runsOf(words, 2, ' ')],
    p: pattern.flatMap((word, at) => pattern.slice(at + 2, at + 1 + PAIR_REACH).map((later) => `${word} ${later}`)),
    // Letters and sounds are what a misheard or inflected word shares with the right one.
    l: words.flatMap((word) =>
      /^[a-z]{3}/.test(word) ? [3, 4, 5].flatMap((n) => runsOf([...`<${word}>`], n, '')) : [],
    ),
    s: runsOf(soundsOf(characters), 2, ' '),
  };
  const features = new Map([['bias', 1]]);
  for (const [kind, all] of Object.entries(kinds)) {
    const distinct = new Set(all);
    for (const name of distinct) features.set(`${kind}:${name}`, 1 / Math.sqrt(distinct.size + 2));
  }
  return features;
}

/** Stands for a word that the tagger does not know, as most words of titles and names are. */
export const UNKNOWN = '?';

export function wordFeature(word: string): string {
  return `0:${word}`;
}

/** Each token's features. `words` are the tokens' words, with `UNKNOWN` for some. */
export function tokenFeatures({ quantities }: Sentence, words: readonly string[], { tool }: Intent): string[][] {
  const wordAt = (at: number): string => words[at] ?? (at < 0 ? '^' : '$');
  const kindAt = (at: number): string => quantities.find(({ from, to }) => from <= at && at < to)?.kind ?? '';
  return words.map((word, at) => {
    const [before2, before, after, after2] = [-2, -1, 1, 2].map((offset) => wordAt(at + offset));
    const near = [wordFeature(word), `-1:${before}`, `+1:${after}`, `q:${kindAt(at)}`];
    return [
      ...near,
      ...near.map((feature) => `${tool} ${feature}`),
      tool,
      `-2:${before2}`,
      `+2:${after2}`,
      `-10:${before} ${word}`,
      `+01:${word} ${after}`,
      `-21:${before2} ${before}`,
      `+12:${after} ${after2}`,
      `-q:${before} ${kindAt(at)}`,
      `qq:${kindAt(at - 1)} ${kindAt(at)} ${kindAt(at + 1)}`,
      ...new Set(words.slice(Math.max(0, at - 6), at).map((earlier) => `<:${earlier}`)),
      ...new Set(words.slice(at + 1, at + 5).map((later) => `>:${later}`)),
    ];
  });
}

/** The feature that scores a tag by the tag before it. */
export function transitionFeature(previousTag: number): string {
  return `after:${previousTag}`;
}
