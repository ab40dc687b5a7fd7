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

/** Each is in seconds: how much of the lead it takes, and the silence that is added, which Whisper likes. */
const LOOKS = {
  atOnset: { lead: 0.4, minSeconds: 2, padding: 0.25 },
  inTalk: { lead: 0.25, minSeconds: 2, padding: 0.25 },
  second: { lead: LEAD_SECONDS, minSeconds: 6, padding: 2 },
};

// These are in evidence, and were tuned on people's recordings. docs/performance.md names them.
/** A phrase whose first token has less than this is given up. Even a true "Hey" or "Okay" may have none. */
const MIN_FIRST_TOKEN = { atOnset: -0.3, inTalk: 0.1 };
/** A first look between these gets a second. */
const [HOPELESS, CERTAIN] = [0.1, 0.85];
const SECOND_LOOK_SHARE = 0.6;
/** In the middle of talk, a window cuts words in two, and their halves can sound like anything. */
const MID_TALK_PENALTY = 0.2;
/** Told the phrase beforehand, Whisper writes it when in doubt. So this log probability counts for little. */
const PRIMED = { weight: 0.2, usual: -1.5 };
/** Talk seldom brings a common word much above its prior, so one that is above this counts as up to this much rarer. */
const COMMON = { prior: -12.5, factor: 1.25 };
/** Evidence of 0.4 scores -7, which wakes at the default sensitivity. */
const scoreOf = (evidence: number): number => 25 * evidence - 17;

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
      const { logProbability } = await likelihoodOf(opening, phrase);
      const prior = Math.max(COMMON.factor * logProbability, Math.min(logProbability, COMMON.prior));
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
    const where = isOnset ? 'atOnset' : 'inTalk';
    const first = await this.#look(samples, LOOKS[where]);
    let second: Look | undefined;
    let best: WakeMatch | undefined;
    for (const phrase of this.#phrases) {
      const opening = await first.open(phrase);
      if (1 - firstTokenScore(opening, phrase) / phrase.firstPrior < MIN_FIRST_TOKEN[where]) continue;
      let { logProbability, ending } = await likelihoodOf(opening, phrase);
      const evidence = (): number => 1 - logProbability / phrase.prior - (isOnset ? 0 : MID_TALK_PENALTY);
      if (evidence() < HOPELESS) continue;
      if (evidence() < CERTAIN) {
        second ??= await this.#look(samples, LOOKS.second);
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

  async #look(samples: Int16Array, { lead, minSeconds, padding }: typeof LOOKS.second): Promise<Look> {
    const audio = atUsualLevel(toFloats(samples.subarray(Math.round((LEAD_SECONDS - lead) * RATE))));
    return lookOf(await this.#whisper.encode(audio, Math.max(minSeconds, audio.length / RATE + padding)));
  }
}

function lookOf(write: () => Decoding): Look {
  const openings: Partial<Record<Language, Promise<Opening>>> = {};
  return { write, open: ({ language, plainPrompt }) => (openings[language] ??= openingOf(write(), plainPrompt)) };
}
