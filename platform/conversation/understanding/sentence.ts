import { isDeepStrictEqual } from 'node:util';
import { hasHan } from '../../../src/language/fold.ts';
import { TemplateCompiler } from '../../../src/language/rules-template.ts';
import type { Grammar } from '../../../src/language/rules-types.ts';
import type { Quantity } from './slots.ts';

/** A Chinese character, a number such as 7:30 or 98.5, or a word. */
const TOKEN = /\p{Script=Han}|\d+(?:[:.]\d+)*|(?:(?!\p{Script=Han})[\p{L}\p{M}])+(?:'[a-z]+)?/giu;
/** No time, duration or number is longer than this many tokens. */
const MAX_QUANTITY = 14;

export interface Token {
  /** In lower case. */
  word: string;
  start: number;
  end: number;
}

/** The tokens from `from` up to, but not including, `to`. */
export interface Span {
  from: number;
  to: number;
}

export interface QuantitySpan extends Span {
  kind: Quantity;
}

/** A text, cut into tokens, with the quantities that stand anywhere in it. */
export interface Sentence {
  text: string;
  tokens: Token[];
  /** They do not overlap. "Seven" alone is a number, which a slot may still read as a time. */
  quantities: QuantitySpan[];
}

export function textOf({ text, tokens }: Sentence, { from, to }: Span): string {
  return text.slice(tokens[from]?.start, tokens[to - 1]?.end);
}

export function overlaps(one: Span, other: Span): boolean {
  return one.from < other.to && other.from < one.to;
}

/** Makes sentences by one language's grammar. */
export class SentenceParser {
  readonly #grammar: Grammar;
  /** Where two find the same span, the earlier wins. */
  readonly #readers: [Quantity, (text: string) => unknown][];

  constructor(grammar: Grammar) {
    this.#grammar = grammar;
    const compiler = new TemplateCompiler(grammar.parts);
    const [duration, when] = [compiler.whole('<duration>'), compiler.whole('<when>')];
    const timeIn = (text: string): unknown => {
      const said = when.test(text) ? grammar.time(text) : undefined;
      const known = Object.entries(said ?? {}).filter(([, value]) => value !== undefined);
      return known.length > 0 ? Object.fromEntries(known) : undefined;
    };
    this.#readers = [
      ['duration', (text) => (duration.test(text) ? grammar.seconds(text) : undefined)],
      ['number', (text) => grammar.number(text)],
      ['time', timeIn],
    ];
  }

  normalise(text: string): string {
    return this.#grammar.normalise(text.normalize('NFKC').replace(/\s+/g, ' '));
  }

  /** `text` must have been normalised. */
  parse(text: string): Sentence {
    const tokens = [...text.matchAll(TOKEN)].map(({ 0: word, index: start }) => ({
      word: word.toLowerCase(),
      start,
      end: start + word.length,
    }));
    const sentence: Sentence = { text, tokens, quantities: [] };
    for (let from = 0; from < tokens.length; ) {
      const found = this.#longestAt(sentence, from);
      if (found) sentence.quantities.push(found);
      from = found?.to ?? from + 1;
    }
    return sentence;
  }

  /** A Chinese character is mostly half of a word, as the 天 of 明天 is. */
  #mayBeSpare(word: string): boolean {
    return !hasHan(word) || this.#grammar.smallWords.includes(word);
  }

  #longestAt(sentence: Sentence, from: number): QuantitySpan | undefined {
    for (let to = Math.min(sentence.tokens.length, from + MAX_QUANTITY); to > from; to--) {
      for (const [kind, read] of this.#readers) {
        const valueAt = (span: Span): unknown =>
          span.from < span.to ? read(textOf(sentence, span).toLowerCase()) : undefined;
        const value = valueAt({ from, to });
        if (value === undefined) continue;
        // The readers pass over words such as "for" and "the". One at either end is no part of the quantity.
        const isSpare = (at: number, rest: Span): boolean =>
          this.#mayBeSpare(sentence.tokens[at]?.word ?? '') && isDeepStrictEqual(value, valueAt(rest));
        if (isSpare(from, { from: from + 1, to })) return undefined;
        if (!isSpare(to - 1, { from, to: to - 1 })) return { kind, from, to };
      }
    }
    return undefined;
  }
}
