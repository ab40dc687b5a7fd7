// Multinomial logistic regression, by stochastic gradient descent. The constants were tuned on people's requests.
import { sentenceFeatures } from '../../platform/conversation/understanding/features.ts';
import { softmax, Weights } from '../../platform/conversation/understanding/weights.ts';
import type { Intent } from '../../src/language/learned-types.ts';
import { type Random, type Sample, shuffled } from './samples.ts';

const EPOCHS = 20;
const RATE = 3;
/** The share of features that is hidden in each pass, as people's sentences lack many of those that ours have. */
const DROPOUT = 0.5;
const LEAST_WEIGHT = 0.25;
/** A smaller error moves no weight. This keeps the model sparse, and the training quick. */
const LEAST_ERROR = 0.002;

export function trainClassifier(samples: Sample[], intents: Intent[], random: Random): string {
  const rows = new Map<string, Float32Array>();
  const rowOf = (feature: string): Float32Array =>
    rows.get(feature) ?? (rows.set(feature, new Float32Array(intents.length)).get(feature) as Float32Array);
  const featuresOf = samples.map(({ sentence }) => sentenceFeatures(sentence));
  const counts = new Map<string, number>();
  for (const [index, features] of featuresOf.entries())
    for (const name of features.keys()) counts.set(name, (counts.get(name) ?? 0) + (samples[index]?.weight ?? 0));
  // A run of words that one example alone has teaches little, and most runs are such.
  const isKept = (name: string): boolean => /^[wb]:/.test(name) || (counts.get(name) ?? 0) > 1.01;
  const cases = samples.map(({ intent, weight }, index) => ({
    label: intents.indexOf(intent),
    weight,
    inputs: [...(featuresOf[index] ?? [])]
      .filter(([name]) => isKept(name))
      .map(([name, value]) => ({ row: rowOf(name), value })),
  }));

  for (let epoch = 0; epoch < EPOCHS; epoch++) {
    const rate = RATE * (1 - epoch / EPOCHS);
    for (const { label, weight, inputs } of shuffled(cases, random)) {
      const seen = inputs.filter(() => random() >= DROPOUT);
      const scores = new Float64Array(intents.length);
      for (const { row, value } of seen)
        for (let at = 0; at < row.length; at++)
          scores[at] = (scores[at] as number) + ((row[at] as number) * value) / (1 - DROPOUT);
      for (const [at, chance] of softmax(scores).entries()) {
        const error = Number(at === label) - chance;
        if (Math.abs(error) < LEAST_ERROR) continue;
        for (const { row, value } of seen) row[at] = (row[at] as number) + rate * weight * error * value;
      }
    }
  }
  return Weights.write(rows, LEAST_WEIGHT);
}
