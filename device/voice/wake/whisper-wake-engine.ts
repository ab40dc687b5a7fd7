import type { Tokenizer } from '@huggingface/tokenizers';
import { RATE } from '../../../src/audio/wav.ts';
import { languageOf } from '../../../src/speech/espeak.ts';
import {
  asWritten,
  markOf,
  opening,
  tokensOf,
  type Whisper,
  type Writing,
} from '../../../src/speech/whisper/whisper.ts';

/** Whisper needs some silence after the words. */
const [MIN_SECONDS, PADDING_SECONDS] = [3, 1];

/**
 * `rest` follows the phrase in the context: if that ended with it, Whisper would often skip it as already written.
 * Chinese scores higher, whether or not it is the phrase, and `handicap` evens that out. So does an English phrase of
 * a few common words, which has fewer tokens to fail on: each one short of `USUAL_TOKENS` adds `perMissingToken`.
 */
const CONTEXTS = {
  en: { rest: ', what time is it? It is noon.', stop: '.', handicap: 0.25, perMissingToken: 1.25 },
  zh: { rest: '，现在几点？十二点。', stop: '。', handicap: 1.25, perMissingToken: 0 },
};
const USUAL_TOKENS = 4;
/** No sensitivity wakes at this score, so it is not worth another step. */
const HOPELESS = -12;

export interface Spot {
  phrase: string;
  /** About the log probability that the audio begins with it. */
  score: number;
  /** Probably nothing follows it. */
  isAlone: boolean;
}

interface Script {
  phrase: string;
  before: number[];
  words: number[];
  stop: number[];
  end: number;
  handicap: number;
  isAllChinese: boolean;
}

/**
 * Spots a typed phrase with no training. Whisper is told that the phrase was just said, which settles its spelling, and
 * is then asked how likely this audio is to begin with it too. That takes one step, where transcribing takes many.
 */
export class Spotter {
  readonly #whisper: Whisper;
  readonly #scripts: Script[];
  readonly #marks: Record<'start' | 'en' | 'zh', number>;

  constructor(whisper: Whisper, tokenizer: Tokenizer, phrases: string[]) {
    this.#whisper = whisper;
    this.#marks = {
      start: markOf(tokenizer, 'startoftranscript'),
      en: markOf(tokenizer, 'en'),
      zh: markOf(tokenizer, 'zh'),
    };
    this.#scripts = phrases.map((phrase) => {
      const language = languageOf(phrase, 'en');
      // Whisper finishes a made-up word whatever it hears, so real words tell more.
      const words = asWritten(phrase.replace('Linxbox', 'Links box'));
      const { rest, stop, handicap, perMissingToken } = CONTEXTS[language];
      const tokens = tokensOf(tokenizer, words);
      return {
        phrase,
        before: opening(tokenizer, language, words + rest),
        words: tokens,
        stop: tokensOf(tokenizer, stop),
        end: markOf(tokenizer, 'endoftext'),
        handicap: handicap + perMissingToken * Math.max(0, USUAL_TOKENS - tokens.length),
        isAllChinese: /^\p{Script=Han}+$/u.test(phrase),
      };
    });
  }

  /** The likeliest of the phrases. */
  async spot(samples: Float32Array): Promise<Spot> {
    const write = await this.#whisper.hear(samples, Math.max(MIN_SECONDS, samples.length / RATE + PADDING_SECONDS));
    const spots: Spot[] = [];
    for (const { phrase, before, words, stop, end, handicap, isAllChinese } of this.#scripts) {
      const rows = await write().add([...before, ...words, ...stop], words.length + stop.length + 1);
      let score = words.reduce((sum, id, index) => sum + (rows[index]?.[id] ?? 0), -handicap);
      if (isAllChinese && score > HOPELESS) score -= await this.#englishness(write());
      // With little audio, Whisper often starts again where it should end.
      const ending = [end, words[0] ?? end].reduce((sum, id) => sum + Math.exp(rows.at(-1)?.[id] ?? 0), 0);
      spots.push({ phrase, score, isAlone: ending > 0.5 });
    }
    return spots.reduce((best, spot) => (spot.score > best.score ? spot : best));
  }

  /**
   * Made to write Chinese for English talk, Whisper falls back on its context, which is the phrase. This is how much
   * likelier it finds English with no context, in nats, or 0.
   */
  async #englishness(writing: Writing): Promise<number> {
    const { start, en, zh } = this.#marks;
    const [next] = await writing.add([start]);
    return Math.max(0, (next?.[en] ?? 0) - (next?.[zh] ?? 0));
  }
}
