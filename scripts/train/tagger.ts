// An averaged structured perceptron (Collins, 2002).
import { tokenFeatures, transitionFeature, UNKNOWN } from '../../platform/conversation/understanding/features.ts';
import { bestTags, tagsOf } from '../../platform/conversation/understanding/tagger.ts';
import { Weights } from '../../platform/conversation/understanding/weights.ts';
import { type Random, type Sample, shuffled } from './samples.ts';

const EPOCHS = 8;
const LEAST_WEIGHT = 0.6;
/** A word in this many samples is hidden half the time, and rarer ones more often. So unknown words are learned too. */
const RARE = 3;

export function trainTagger(all: Sample[], tags: string[], random: Random): string {
  const samples = all.filter(({ intent }) => intent.slots.length > 0);
  const counts = new Map<string, number>();
  for (const { sentence } of samples)
    for (const { word } of sentence.tokens) counts.set(word, (counts.get(word) ?? 0) + 1);

  /** `timed` sums each change times its step, from which the average over all steps follows. */
  const rows = new Map<string, { now: Float64Array; timed: Float64Array }>();
  let step = 0;
  const move = (feature: string, tag: number, change: number): void => {
    const row = rows.get(feature) ?? { now: new Float64Array(tags.length), timed: new Float64Array(tags.length) };
    rows.set(feature, row);
    row.now[tag] = (row.now[tag] as number) + change;
    row.timed[tag] = (row.timed[tag] as number) + change * step;
  };
  const score = (features: string[]): Float64Array => {
    const scores = new Float64Array(tags.length);
    for (const feature of features) {
      const now = rows.get(feature)?.now ?? [];
      for (let tag = 0; tag < now.length; tag++) scores[tag] = (scores[tag] as number) + (now[tag] as number);
    }
    return scores;
  };

  for (let epoch = 0; epoch < EPOCHS; epoch++) {
    for (const { intent, sentence, slots } of shuffled(samples, random)) {
      step++;
      const words = sentence.tokens.map(({ word }) =>
        random() < RARE / (RARE + (counts.get(word) ?? 0)) ? UNKNOWN : word,
      );
      const features = tokenFeatures(sentence, words, intent);
      const [right, found] = [slots.map((slot) => tags.indexOf(slot)), bestTags(features, tagsOf(intent, tags), score)];
      for (const [at, ofToken] of features.entries()) {
        for (const [path, change] of [[right, 1] as const, [found, -1] as const]) {
          if (right[at] !== found[at]) for (const feature of ofToken) move(feature, path[at] as number, change);
          move(transitionFeature(path[at - 1] ?? 0), path[at] as number, change);
        }
      }
    }
  }
  const averaged = [...rows].map(
    ([feature, { now, timed }]) => [feature, now.map((weight, tag) => weight - (timed[tag] as number) / step)] as const,
  );
  return Weights.write(new Map(averaged), LEAST_WEIGHT);
}
