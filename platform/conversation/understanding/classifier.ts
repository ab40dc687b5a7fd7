import type { Intent, Learned } from '../../../src/language/learned-types.ts';
import type { Grammar } from '../../../src/language/rules-types.ts';
import { sentenceFeatures } from './features.ts';
import { type Filled, fill } from './fill.ts';
import { SentenceParser } from './sentence.ts';
import { type Slot, slotsOf } from './slots.ts';
import { type SlotSpan, tagSlots, widened } from './tagger.ts';
import { softmax, Weights } from './weights.ts';

/** Longer text is no request for a tool. */
const MAX_REQUEST = 300;

/** An intent, and its probability from 0 to 1. */
export interface Ranked {
  intent: Intent;
  chance: number;
}

export interface Classified {
  /** Every intent, the likeliest first. */
  ranked: Ranked[];
  fill(intent: Intent): Filled;
}

/** Reads any sentence by what was learned from one language's examples. It calls nothing. */
export class Classifier {
  readonly #intents: Intent[];
  readonly #tags: string[];
  readonly #carriers: Set<string>;
  readonly #intentWeights: Weights;
  readonly #tagWeights: Weights;
  readonly #parser: SentenceParser;
  readonly #slots: Record<string, Slot>;

  constructor(grammar: Grammar, { intents, tags, carriers, classifier, tagger }: Learned) {
    this.#intents = intents;
    this.#tags = tags;
    this.#carriers = new Set(carriers.split(' '));
    this.#intentWeights = new Weights(classifier);
    this.#tagWeights = new Weights(tagger);
    this.#parser = new SentenceParser(grammar);
    this.#slots = slotsOf(grammar);
  }

  /** Whether a word is of the kind that carries a request, and so may be left out of a name. */
  isCarrier(word: string): boolean {
    return this.#carriers.has(word);
  }

  classify(text: string): Classified | undefined {
    if (text.length > MAX_REQUEST) return undefined;
    const sentence = this.#parser.parse(this.#parser.normalise(text));
    if (sentence.tokens.length === 0) return undefined;
    const scores = new Float64Array(this.#intents.length);
    for (const [feature, value] of sentenceFeatures(sentence)) this.#intentWeights.addTo(scores, feature, value);
    const chances = softmax(scores);
    const ranked = this.#intents.map((intent, at) => ({ intent, chance: chances[at] ?? 0 }));
    ranked.sort((a, b) => b.chance - a.chance);
    const tagged = (intent: Intent): SlotSpan[] =>
      widened(tagSlots(sentence, intent, this.#tags, this.#tagWeights), sentence, this.#carriers);
    return { ranked, fill: (intent) => fill(sentence, intent, tagged(intent), this.#slots) };
  }
}
