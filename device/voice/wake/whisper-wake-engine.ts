import { availableParallelism } from 'node:os';
import { RATE, toFloats } from '../../../src/audio/wav.ts';
import { LANGUAGES, type Language } from '../../../src/language/languages.ts';
import { DEVICE_TEXT } from '../../../src/language/packs.ts';
import { prepareWhisper } from '../../../src/speech/installed.ts';
import { transcribe } from '../../../src/speech/whisper/transcribe.ts';
import {
  type Decoding,
  promptTokens,
  specialToken,
  tokenizerIn,
  tokensOf,
  Whisper,
  withLeadingSpace,
} from '../../../src/speech/whisper/whisper.ts';
import { languageOf } from '../../../src/speech/writing-systems.ts';
import type { WakeEngine, WakeMatch } from './wake-engine.ts';

/** Whisper needs some silence after the words. */
const [MIN_SECONDS, PADDING_SECONDS] = [3, 1];

/** A phrase with fewer tokens than this has fewer to fail on, so its score is lowered for each one that it lacks. */
const USUAL_TOKENS = 4;
/** No sensitivity wakes at this score, so it is not worth another step. */
const NEVER_WAKES = -12;

const STOP_HINTS = Object.fromEntries(
  LANGUAGES.map((language) => [language, DEVICE_TEXT[language].whisper.stopHint]),
) as Record<Language, string>;

/** A wake phrase as tokens: Whisper's prompt in `before`, then the phrase's `words`, a full `stop` and the `end` mark. */
interface TokenisedPhrase {
  phrase: string;
  before: number[];
  words: number[];
  stop: number[];
  end: number;
  penalty: number;
  isAllChinese: boolean;
}

/**
 * Spots a typed phrase with no training. Whisper is told that the phrase was just said, which settles its spelling, and
 * is then asked how likely this audio is to begin with it too. That takes one step, where transcribing takes many.
 */
export class WhisperWakeEngine implements WakeEngine {
  readonly #dir: string;
  readonly #whisper: Whisper;
  readonly #phrases: TokenisedPhrase[];
  readonly #marks: Record<'start' | 'en' | 'zh', number>;

  /** `dir` is the model's folder. */
  static async open(dir: string, phrases: string[]): Promise<WhisperWakeEngine> {
    await prepareWhisper(dir);
    // A Pi needs its four cores to answer promptly. One is left for the music.
    const threads = Math.min(3, Math.max(1, availableParallelism() - 1));
    return new WhisperWakeEngine(await Whisper.open(dir, { threads, lean: true }), dir, phrases);
  }

  constructor(whisper: Whisper, dir: string, phrases: string[]) {
    // The tokenizer is as large as the model, so it is not kept.
    const tokenizer = tokenizerIn(dir);
    this.#dir = dir;
    this.#whisper = whisper;
    this.#marks = {
      start: specialToken(tokenizer, 'startoftranscript'),
      en: specialToken(tokenizer, 'en'),
      zh: specialToken(tokenizer, 'zh'),
    };
    this.#phrases = phrases.map((phrase) => {
      const language = languageOf(phrase, 'en');
      // Whisper finishes a made-up word whatever it hears, so real words tell more.
      const words = withLeadingSpace(phrase.replace('Linxbox', 'Links box'));
      const { afterPhrase, fullStop, penalty, penaltyPerMissingToken } = DEVICE_TEXT[language].whisper;
      const tokens = tokensOf(tokenizer, words);
      return {
        phrase,
        before: promptTokens(tokenizer, language, words + afterPhrase),
        words: tokens,
        stop: tokensOf(tokenizer, fullStop),
        end: specialToken(tokenizer, 'endoftext'),
        penalty: penalty + penaltyPerMissingToken * Math.max(0, USUAL_TOKENS - tokens.length),
        isAllChinese: /^\p{Script=Han}+$/u.test(phrase),
      };
    });
  }

  async detect(samples: Int16Array): Promise<WakeMatch> {
    const write = await this.#whisper.encode(
      toFloats(samples),
      Math.max(MIN_SECONDS, samples.length / RATE + PADDING_SECONDS),
    );
    const matches: WakeMatch[] = [];
    for (const { phrase, before, words, stop, end, penalty, isAllChinese } of this.#phrases) {
      const rows = await write().add([...before, ...words, ...stop], words.length + stop.length + 1);
      let score = words.reduce((sum, id, index) => sum + (rows[index]?.[id] ?? 0), -penalty);
      if (isAllChinese && score > NEVER_WAKES) score -= await this.#englishLead(write());
      // With little audio, Whisper often starts again where it should end.
      const ending = [end, words[0] ?? end].reduce((sum, id) => sum + Math.exp(rows.at(-1)?.[id] ?? 0), 0);
      matches.push({ phrase, score, isAlone: ending > 0.5 });
    }
    return matches.reduce((best, match) => (match.score > best.score ? match : best));
  }

  async transcribe(samples: Int16Array, language: Language, phrase: string | undefined): Promise<string> {
    const speech = {
      samples: toFloats(samples),
      language,
      hints: STOP_HINTS,
      begins: phrase && withLeadingSpace(phrase),
    };
    return transcribe(this.#whisper, tokenizerIn(this.#dir), speech);
  }

  /**
   * Made to write Chinese for English talk, Whisper falls back on its context, which is the phrase. This is how much
   * likelier it finds English with no context, in nats, or 0.
   */
  async #englishLead(decoding: Decoding): Promise<number> {
    const { start, en, zh } = this.#marks;
    const [next] = await decoding.add([start]);
    return Math.max(0, (next?.[en] ?? 0) - (next?.[zh] ?? 0));
  }
}
