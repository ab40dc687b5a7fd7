/** Weights are stored as whole numbers, in these steps. */
const STEP = 0.02;

/**
 * A sparse linear model. As text it has a line for each feature: its name, a tab, and then pairs of a label's index and
 * a weight. A line is parsed when it is used, so a model takes little more memory than its text.
 */
export class Weights {
  readonly #rows: Map<string, string>;

  constructor(text: string) {
    this.#rows = new Map(text.split('\n').map((line) => line.split('\t') as [string, string]));
  }

  /** Weights smaller than `least` are left out. */
  static write(rows: Map<string, ArrayLike<number>>, least: number): string {
    const lines = [...rows].flatMap(([feature, row]) => {
      const pairs = Array.from(row).flatMap((weight, label) =>
        Math.abs(weight) < least ? [] : [label, Math.round(weight / STEP)],
      );
      return pairs.length > 0 ? [`${feature}\t${pairs.join(' ')}`] : [];
    });
    return lines.sort().join('\n');
  }

  has(feature: string): boolean {
    return this.#rows.has(feature);
  }

  /** Adds a feature's weights, times `value`, to the score of each label. */
  addTo(scores: Float64Array, feature: string, value: number = 1): void {
    const pairs = this.#rows.get(feature)?.split(' ') ?? [];
    for (let at = 0; at < pairs.length; at += 2) {
      const label = Number(pairs[at]);
      scores[label] = (scores[label] ?? 0) + Number(pairs[at + 1]) * STEP * value;
    }
  }
}

/** Turns scores into probabilities, in place. */
export function softmax(scores: Float64Array): Float64Array {
  const most = Math.max(...scores);
  let total = 0;
  for (let at = 0; at < scores.length; at++) total += scores[at] = Math.exp((scores[at] ?? 0) - most);
  for (let at = 0; at < scores.length; at++) scores[at] = (scores[at] ?? 0) / total;
  return scores;
}
