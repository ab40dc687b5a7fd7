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
import { evidenceOf, type Odds, scoreOf } from './evidence.ts';
import { LEAD_SECONDS, type WakeEngine, type WakeMatch } from './wake-engine.ts';

/** Each is in seconds: how much of the lead it takes, and the silence that is added, which Whisper likes. */
const LOOKS = {
  atOnset: { lead: 0.4, minSeconds: 2, padding: 0.25 },
  inTalk: { lead: 0.25, minSeconds: 2, padding: 0.25 },
  second: { lead: LEAD_SECONDS, minSeconds: 6, padding: 2 },
};

/** A phrase is given up unless its first token has lost this share of its prior. Even a true "Hey" may lose none. */
const MIN_FIRST_TOKEN = { atOnset: -0.3, inTalk: 0.1 };
/** A first look gets a second if it has this much evidence, unless the phrase has this log probability already. */
const [HOPELESS, CERTAIN] = [0.1, -2];
const SECOND_LOOK_SHARE = 0.6;
/** Told the phrase beforehand, Whisper writes it when in doubt. So this log probability counts for little. */
const PRIMED = { weight: 0.25, usual: -1.5 };

const STOP_HINTS = Object.fromEntries(
  LANGUAGES.map((language) => [language, DEVICE_TEXT[language].stopHint]),
) as Record<Language, string>;

/** With the odds that Whisper gives it in silence. */
interface Calibrated extends Phrase {
  prior: Odds;
}

/** `ending` is the probability that nothing follows the phrase. */
type Hearing = Odds & { ending: number };

/** A window, encoded. Phrases of one language share the decoder's first step. */
interface Look {
  open(phrase: Phrase): Promise<Opening>;
  write(): Decoding;
}

/** Spots a typed phrase with no training, by how likely Whisper finds it that the audio begins so. */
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
      const { logProbability: whole } = await likelihoodOf(opening, phrase);
      phrases.push({ ...phrase, prior: { whole, first: firstTokenScore(opening, phrase) } });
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
      if (1 - firstTokenScore(opening, phrase) / phrase.prior.first < MIN_FIRST_TOKEN[where]) continue;
      let heard = await hearingOf(opening, phrase);
      if (evidenceOf(heard, phrase.prior, isOnset) < HOPELESS) continue;
      if (heard.whole < CERTAIN) {
        second ??= await this.#look(samples, LOOKS.second);
        heard = await reconsidered(heard, second, phrase);
      }
      const score = scoreOf(evidenceOf(heard, phrase.prior, isOnset));
      if (!best || score > best.score) best = { phrase: phrase.text, score, isAlone: heard.ending > 0.5 };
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

async function hearingOf(opening: Opening, phrase: Phrase): Promise<Hearing> {
  const { logProbability: whole, ending } = await likelihoodOf(opening, phrase);
  return { whole, first: firstTokenScore(opening, phrase), ending };
}

async function reconsidered(before: Hearing, look: Look, phrase: Phrase): Promise<Hearing> {
  const now = await hearingOf(await look.open(phrase), phrase);
  const usual = { ...phrase, spellings: phrase.spellings.slice(0, 1) };
  const { whole: primed, ending } = await hearingOf(await openingOf(look.write(), phrase.primedPrompt), usual);
  const mixed = (part: keyof Odds): number => before[part] + SECOND_LOOK_SHARE * (now[part] - before[part]);
  return { whole: mixed('whole') + PRIMED.weight * (primed - PRIMED.usual), first: mixed('first'), ending };
}
