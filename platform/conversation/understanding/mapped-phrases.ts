import { soundsOf, tokensOf } from '../../../src/language/fold.ts';
import { withDigits } from '../../../src/language/numerals.ts';
import { RULES } from '../../../src/language/packs.ts';
import { PHRASE_SLOT } from '../../registry/instances/tool-config.ts';

const SMALL_WORDS = new Set(Object.values(RULES).flatMap(({ smallWords }) => smallWords));
const WORD = /\p{Script=Han}|(?:(?!\p{Script=Han})[\p{L}\p{N}\p{M}'’])+/gu;

/** A phrase without its letter case, spaces and punctuation. */
export function exactKey(text: string): string {
  return tokensOf(text).join('');
}

/**
 * Like `exactKey`, and also without articles, plurals and the way that numbers are written. It forgives no other
 * spelling, since "on" and "off" or "lock" and "unlock" differ by little.
 */
export function tolerantKey(text: string): string {
  return withDigits(tokensOf(text))
    .filter((token) => !SMALL_WORDS.has(token))
    .map(singular)
    .join('');
}

/** For a recogniser's Chinese, in which a word may be written as another of the same sound. */
export function soundKey(text: string): string {
  return soundsOf(tokensOf(text).filter((token) => !SMALL_WORDS.has(token))).join(' ');
}

function singular(word: string): string {
  return word.replace(/(?<=\w{2}[^s])s$/, '').replace(/(?<=[sx]|ch|sh)e$/, '');
}

/** A phrase with slots, such as "turn on the {name}". */
export class SlottedPhrase {
  /** The keys of the words before each slot, and after the last. */
  readonly #between: string[][];
  readonly #slots: string[];

  /** Undefined for a phrase with no slots, no words of its own, or two slots with nothing between them. */
  static of(text: string): SlottedPhrase | undefined {
    const pieces = text.split(PHRASE_SLOT);
    const between = pieces.filter((_, at) => at % 2 === 0).map((words) => wordsOf(words).map(({ key }) => key));
    const isSound =
      pieces.length > 1 && between.flat().length > 0 && between.slice(1, -1).every((keys) => keys.length > 0);
    return isSound
      ? new SlottedPhrase(
          between,
          pieces.filter((_, at) => at % 2 === 1),
        )
      : undefined;
  }

  private constructor(between: string[][], slots: string[]) {
    this.#between = between;
    this.#slots = slots;
  }

  /** How many words it has of its own. Of two phrases that fit, the one with more says more. */
  get length(): number {
    return this.#between.flat().length;
  }

  /** The words that stand in each slot, as they were said. */
  match(text: string, words: Word[]): Record<string, string> | undefined {
    const standsAt = (keys: string[], from: number): boolean => keys.every((key, at) => words[from + at]?.key === key);
    const [first = [], ...others] = this.#between;
    if (!standsAt(first, 0)) return undefined;
    const values: [string, string][] = [];
    let from = first.length;
    for (const [index, keys] of others.entries()) {
      const isLast = index === others.length - 1;
      const to = isLast ? words.length - keys.length : words.findIndex((_, at) => at > from && standsAt(keys, at));
      if (to <= from || !standsAt(keys, to)) return undefined;
      values.push([this.#slots[index] as string, text.slice(words[from]?.start, words[to - 1]?.end)]);
      from = to + keys.length;
    }
    return Object.fromEntries(values);
  }
}

export interface Word {
  key: string;
  start: number;
  end: number;
}

/** The words that a slotted phrase is matched against. */
export function wordsOf(text: string): Word[] {
  return [...text.matchAll(WORD)]
    .map(({ 0: word, index: start }) => ({ key: exactKey(word), start, end: start + word.length }))
    .filter(({ key }) => !SMALL_WORDS.has(key))
    .map((word) => ({ ...word, key: singular(word.key) }));
}
