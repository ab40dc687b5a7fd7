// Makes the sentences that are trained on: each example as it was written, and variants of it.
import type { Sentence, SentenceParser } from '../../platform/conversation/understanding/sentence.ts';
import { type Intent, UNSERVED } from '../../src/language/learned-types.ts';
import type { Example, Piece } from './examples.ts';

/** A word that stands in slots this many times for each time outside them is still a carrier, as "the" is. */
const MOST_IN_SLOTS = 4;

export interface Sample {
  intent: Intent;
  sentence: Sentence;
  /** Each token's slot, or an empty string. */
  slots: string[];
  /** Its share of the example from which it was made. */
  weight: number;
}

/** A number from 0 up to 1. */
export type Random = () => number;

/** Park and Miller's generator, so that every run draws the same numbers. */
export function seededRandom(): Random {
  const modulus = 2 ** 31 - 1;
  let state = 1;
  return () => {
    state = (state * 48_271) % modulus;
    return state / modulus;
  };
}

/** `openings` are words that say nothing of the intent, such as "please". */
export function samplesOf(examples: Example[], openings: string[], parser: SentenceParser, random: Random): Sample[] {
  const values = new Map<string, string[]>();
  const valuesOf = ({ tool }: Intent, slot: string): string[] => {
    const key = `${tool} ${slot}`;
    return values.get(key) ?? (values.set(key, []).get(key) as string[]);
  };
  for (const { intent, pieces } of examples) for (const { slot, text } of pieces) valuesOf(intent, slot).push(text);

  return examples.flatMap(({ intent, pieces }) => {
    const canVary = intent.service !== UNSERVED && pieces.some(({ slot }) => slot);
    // With other values in its slots, an example teaches its wording, and not the song or the town that it names.
    const varied = (): Piece[] =>
      pieces.map(({ slot, text }) => {
        const others = valuesOf(intent, slot);
        return { slot, text: slot ? (others[Math.floor(random() * others.length)] ?? text) : text };
      });
    const opened = (some: Piece[]): Piece[] => [
      { slot: '', text: openings[Math.floor(random() * openings.length)] ?? '' },
      ...some,
    ];
    const all = canVary ? [pieces, varied(), opened(varied())] : [pieces, opened(pieces)];
    return all.map((each) => ({ intent, ...parsed(each, parser), weight: 1 / all.length }));
  });
}

/** The words that carry a request, as against those of titles and names. */
export function carriersOf(samples: Sample[]): string[] {
  const lead = new Map<string, number>();
  for (const { sentence, slots, weight } of samples.filter(({ intent }) => intent.service !== UNSERVED))
    for (const [at, { word }] of sentence.tokens.entries())
      lead.set(word, (lead.get(word) ?? 0) + weight * (slots[at] ? -1 / MOST_IN_SLOTS : 1));
  return [...lead].flatMap(([word, count]) => (count > 0 && !/^\d/.test(word) ? [word] : [])).sort();
}

function parsed(pieces: Piece[], parser: SentenceParser): Pick<Sample, 'sentence' | 'slots'> {
  const texts = pieces.map(({ text }) => parser.normalise(text));
  const slotAt = pieces.flatMap(({ slot }, index) => Array<string>(texts[index]?.length ?? 0).fill(slot));
  const sentence = parser.parse(texts.join(''));
  return { sentence, slots: sentence.tokens.map(({ start }) => slotAt[start] ?? '') };
}

export function shuffled<Item>(items: readonly Item[], random: Random): Item[] {
  return items
    .map((item) => ({ item, place: random() }))
    .sort((a, b) => a.place - b.place)
    .map(({ item }) => item);
}
