import { availableParallelism } from 'node:os';
import { atUsualLevel, RATE, toFloats } from '../../../src/audio/wav.ts';
import { LANGUAGES, type Language } from '../../../src/language/languages.ts';
import { DEVICE_TEXT } from '../../../src/language/packs.ts';
import { prepareWhisper } from '../../../src/speech/installed.ts';
import {
  firstTokenScore,
  likelihoodOf,
  type Opening,
  openingOf,
  type Phrase,
  phraseOf,
} from '../../../src/speech/whisper/phrase.ts';
import { transcribe } from '../../../src/speech/whisper/transcribe.ts';
import { type Decoding, tokenizerIn, Whisper } from '../../../src/speech/whisper/whisper.ts';
import { LEAD_SECONDS, type WakeEngine, type WakeMatch } from './wake-engine.ts';

/** The first look skips half of the lead, and pads little. The second has all of it, and the silence that Whisper likes. */
const FIRST_LOOK = { skip: (LEAD_SECONDS / 2) * RATE, minSeconds: 2, padding: 0.25 };
const SECOND_LOOK = { skip: 0, minSeconds: 6, padding: 2 };

// These are in evidence, and were tuned on people's recordings. docs/performance.md names them.
/** A phrase whose first token has less than this is given up. Even a true "Hey" or "Okay" may have none. */
const MIN_FIRST_TOKEN = { atOnset: -0.1, inTalk: 0.1 };
/** A first look between these gets a second. */
const [HOPELESS, CERTAIN] = [0.15, 0.85];
const SECOND_LOOK_SHARE = 0.75;
/** In the middle of talk, a window cuts words in two, and their halves can sound like anything. */
const MID_TALK_PENALTY = 0.05;
/** Told the phrase beforehand, Whisper writes it when in doubt. So this log probability counts for little. */
const PRIMED = { weight: 0.3, usual: -1.5 };
/** Evidence of 0.36 scores -7, which wakes at the default sensitivity. */
const scoreOf = (evidence: number): number => 25 * evidence - 16;

const STOP_HINTS = Object.fromEntries(
  LANGUAGES.map((language) => [language, DEVICE_TEXT[language].stopHint]),
) as Record<Language, string>;

/** With the log probabilities that Whisper gives it, and its first token, in silence. */
interface Calibrated extends Phrase {
  prior: number;
  firstPrior: number;
}

/** A window, encoded. Phrases of one language share the decoder's first step. */
interface Look {
  open(phrase: Phrase): Promise<Opening>;
  write(): Decoding;
}

/**
 * Spots a typed phrase with no training, by how likely Whisper finds it that the audio begins so. A rare phrase is
 * unlikely even when it is said, so what counts is the evidence: 0 if it is as unlikely as in silence, and 1 if it is
 * certain. One threshold then suits every phrase.
 */
export class WhisperWakeEngine implements WakeEngine {
  readonly #dir: string;
  readonly #whisper: Whisper;
  readonly #phrases: Calibrated[];

  /** `dir` is the model's folder. */
  static async open(dir: string, texts: string[]): Promise<WhisperWakeEngine> {
    await prepareWhisper(dir);
    // A Pi needs its four cores to answer promptly. One is left for the music.
    const threads = Math.min(3, Math.max(1, availableParallelism() - 1));
    const whisper = await Whisper.open(dir, { threads, lean: true });
    const tokenizer = tokenizerIn(dir);
    const phrases: Calibrated[] = [];
    for (const phrase of texts.map((text) => phraseOf(tokenizer, text))) {
      const opening = await openingOf(await whisper.silence(), phrase.plainPrompt);
      const { logProbability: prior } = await likelihoodOf(opening, phrase);
      phrases.push({ ...phrase, prior, firstPrior: firstTokenScore(opening, phrase) });
    }
    return new WhisperWakeEngine(dir, whisper, phrases);
  }

  private constructor(dir: string, whisper: Whisper, phrases: Calibrated[]) {
    this.#dir = dir;
    this.#whisper = whisper;
    this.#phrases = phrases;
  }

  async detect(samples: Int16Array, isOnset: boolean): Promise<WakeMatch | undefined> {
    const first = await this.#look(samples, FIRST_LOOK);
    let second: Look | undefined;
    let best: WakeMatch | undefined;
    for (const phrase of this.#phrases) {
      const opening = await first.open(phrase);
      if (1 - firstTokenScore(opening, phrase) / phrase.firstPrior < MIN_FIRST_TOKEN[isOnset ? 'atOnset' : 'inTalk'])
        continue;
      let { logProbability, ending } = await likelihoodOf(opening, phrase);
      const evidence = (): number => 1 - logProbability / phrase.prior - (isOnset ? 0 : MID_TALK_PENALTY);
      if (evidence() < HOPELESS) continue;
      if (evidence() < CERTAIN) {
        second ??= await this.#look(samples, SECOND_LOOK);
        const plain = await likelihoodOf(await second.open(phrase), phrase);
        const usual = { ...phrase, spellings: phrase.spellings.slice(0, 1) };
        const primed = await likelihoodOf(await openingOf(second.write(), phrase.primedPrompt), usual);
        logProbability += SECOND_LOOK_SHARE * (plain.logProbability - logProbability);
        logProbability += PRIMED.weight * (primed.logProbability - PRIMED.usual);
        ending = primed.ending;
      }
      const score = scoreOf(evidence());
      if (!best || score > best.score) best = { phrase: phrase.text, score, isAlone: ending > 0.5 };
    }
    return best;
  }

  async transcribe(samples: Int16Array, language: Language, phrase: string | undefined): Promise<string> {
    const speech = { samples: toFloats(samples), language, hints: STOP_HINTS, phrase };
    // The tokenizer is as large as the model, so it is not kept.
    return (await transcribe(this.#whisper, tokenizerIn(this.#dir), speech)).text;
  }

  async #look(samples: Int16Array, { skip, minSeconds, padding }: typeof FIRST_LOOK): Promise<Look> {
    const audio = atUsualLevel(toFloats(samples.subarray(skip)));
    return lookOf(await this.#whisper.encode(audio, Math.max(minSeconds, audio.length / RATE + padding)));
  }
}

function lookOf(write: () => Decoding): Look {
  const openings: Partial<Record<Language, Promise<Opening>>> = {};
  return { write, open: ({ language, plainPrompt }) => (openings[language] ??= openingOf(write(), plainPrompt)) };
}
