import type { Intent } from '../../../src/language/learned-types.ts';
import { tokenFeatures, transitionFeature, UNKNOWN, wordFeature } from './features.ts';
import type { Sentence, Span } from './sentence.ts';
import { quantityIn } from './slots.ts';
import type { Weights } from './weights.ts';

export interface SlotSpan extends Span {
  slot: string;
}

/** The indexes of the tags that an intent's words may have. The first is for words in no slot. */
export function tagsOf({ slots }: Intent, tags: readonly string[]): number[] {
  return [0, ...slots.map((slot) => tags.indexOf(slot))];
}

/** The sequence of allowed tags that scores best, by Viterbi's algorithm. `score` sums the weights of some features. */
export function bestTags(features: string[][], allowed: number[], score: (some: string[]) => Float64Array): number[] {
  const transitions = new Map(allowed.map((tag) => [tag, score([transitionFeature(tag)])]));
  let paths = [{ tags: [0], total: 0 }];
  for (const ofToken of features) {
    const own = score(ofToken);
    paths = allowed.map((tag) => {
      const totals = paths.map(({ tags, total }) => total + (transitions.get(tags.at(-1) ?? 0)?.[tag] ?? 0));
      const most = Math.max(...totals);
      return { tags: [...(paths[totals.indexOf(most)]?.tags ?? []), tag], total: most + (own[tag] ?? 0) };
    });
  }
  return paths.reduce((best, path) => (path.total > best.total ? path : best)).tags.slice(1);
}

/** A name takes in the words beside it that carry no request, so that "Austin Ohio" is not cut down to "Austin". */
export function widened(
  spans: SlotSpan[],
  { tokens, quantities }: Sentence,
  carriers: ReadonlySet<string>,
): SlotSpan[] {
  const all = spans.map((span) => ({ ...span }));
  const isFree = (at: number): boolean =>
    tokens[at] !== undefined &&
    !carriers.has(tokens[at].word) &&
    ![...all, ...quantities.filter(({ kind }) => kind !== 'number')].some(({ from, to }) => from <= at && at < to);
  for (const span of all.filter(({ slot }) => !quantityIn(slot) && slot !== 'all')) {
    while (isFree(span.to)) span.to++;
    while (isFree(span.from - 1)) span.from--;
  }
  return all;
}

/** Finds where an intent's slots stand in a sentence. */
export function tagSlots(sentence: Sentence, intent: Intent, tags: readonly string[], weights: Weights): SlotSpan[] {
  const words = sentence.tokens.map(({ word }) => (weights.has(wordFeature(word)) ? word : UNKNOWN));
  const best = bestTags(tokenFeatures(sentence, words, intent), tagsOf(intent, tags), (features) => {
    const scores = new Float64Array(tags.length);
    for (const feature of features) weights.addTo(scores, feature);
    return scores;
  });
  const spans: SlotSpan[] = [];
  for (const [at, tag] of best.entries()) {
    const last = spans.at(-1);
    if (last && tag !== 0 && tag === best[at - 1]) last.to++;
    else if (tag !== 0) spans.push({ slot: tags[tag] as string, from: at, to: at + 1 });
  }
  return spans;
}
