import { createHash } from 'node:crypto';
import { basename } from 'node:path';
import { LRUCache } from 'lru-cache';
import { RATE, wavOf } from '../../../src/audio/wav.ts';
import { UserError } from '../../../src/base/errors.ts';
import { simplified } from '../../../src/language/fold.ts';
import type { Language } from '../../../src/language/languages.ts';
import { espeakWav } from '../../../src/speech/espeak.ts';
import type { ApiConfig } from '../../registry/models/apis.ts';
import { EmbeddedRecognition } from './embedded-engine.ts';
import type { RecognitionEngine, SpeechModel, SpeechOptions, Utterance, Words } from './engine.ts';
import { Fallback } from './fallback.ts';
import { OpenAiRecognition } from './openai-engine.ts';
import { afterWakePhrase } from './wake-phrase.ts';
import { WyomingRecognition } from './wyoming/engine.ts';

/** In the order in which they are tried. */
const ENGINES: (new (options: SpeechOptions) => RecognitionEngine)[] = [
  OpenAiRecognition,
  WyomingRecognition,
  EmbeddedRecognition,
];

const EARLY_KEPT_MS = 15_000;

/** What the conversation makes of some words. */
export interface Sense {
  isUnderstood(words: string): boolean;
  isHarmlessCommand(words: string): boolean;
}

/** Turns speech into text, by the first engine that succeeds. */
export class Recogniser {
  readonly #engines: RecognitionEngine[];
  readonly #fallback: Fallback;
  readonly #options: SpeechOptions;
  /** Early recognitions, by a hash of the utterance, for the turn that follows. */
  readonly #early = new LRUCache<string, Promise<string>>({ max: 100, ttl: EARLY_KEPT_MS, ttlAutopurge: true });

  constructor(options: SpeechOptions) {
    this.#options = options;
    this.#engines = ENGINES.map((Engine) => new Engine(options));
    this.#fallback = new Fallback('Recognition', options.log);
  }

  get isSetUp(): boolean {
    return this.#engines.some((engine) => engine.models().length > 0);
  }

  /** Another server is asked only once for a request: it may charge for each, and cannot be made to give one up. */
  get hearsEarly(): boolean {
    return this.#engines.find((engine) => engine.models().length > 0)?.isRemote === false;
  }

  /** The name of the model that runs on this machine, or undefined if none is installed. */
  get embedded(): string | undefined {
    const [first] = this.#engines.flatMap((engine) => (engine.isRemote ? [] : engine.models()));
    return first && basename(first.name);
  }

  start(): void {
    void this.#fallback.preload(this.#models());
  }

  /**
   * The words after the wake phrase. Empty when there are none. A model knows little of what people ask a speaker, so
   * `sense` helps it: words that mean nothing give way to a command that is nearly as likely.
   */
  async recognise(utterance: Utterance, sense: Sense, signal?: AbortSignal): Promise<string> {
    const { wav, language, wakePhrase, woken, isEarly, isAnswer } = utterance;
    const request = (text: string): string => simplified(afterWakePhrase(text.trim(), wakePhrase));
    const hear = async (model: SpeechModel<Utterance, Words>): Promise<string> => {
      const { text, isDoubtful } = await model.run(utterance, signal);
      const likeliest = request(text);
      if (!isDoubtful || isAnswer || likeliest === '' || sense.isUnderstood(likeliest)) return likeliest;
      const again = await model
        .run({ ...utterance, wantsAlternatives: true }, signal)
        .catch(() => signal?.throwIfAborted());
      return again?.alternatives?.map(request).find(sense.isHarmlessCommand) ?? likeliest;
    };
    const run = (): Promise<string> => this.#fallback.first(this.#models(), hear, signal);
    const key = createHash('sha256')
      .update(JSON.stringify([language, wakePhrase, woken, isAnswer]))
      .update(wav)
      .digest('hex');
    const words = this.#early.get(key)?.catch(run) ?? run();
    if (isEarly) this.#early.set(key, words);
    else this.#early.delete(key);
    return words;
  }

  /** Gives what the first model hears when espeak-ng says `text`. Without espeak-ng, the model is given silence. */
  async test(text: string, language: Language, signal: AbortSignal): Promise<string> {
    const wav = await espeakWav(text, language, signal).catch(() => wavOf(new Int16Array(RATE), RATE));
    const [first] = this.#models();
    if (!first) throw new UserError('there is no recogniser. Set an API, or run "linx-platform models pull"');
    return (await first.run({ wav, language }, signal)).text;
  }

  /** Another like this, which asks `api`. It is for a test of settings that are not saved yet. */
  at(api: ApiConfig): Recogniser {
    return new Recogniser({ ...this.#options, apis: { get: () => api } });
  }

  async close(): Promise<void> {
    await Promise.all(this.#engines.map((engine) => engine.close?.()));
  }

  #models(): SpeechModel<Utterance, Words>[] {
    return this.#engines.flatMap((engine) => engine.models());
  }
}
