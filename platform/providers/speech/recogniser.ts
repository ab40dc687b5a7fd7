import { basename } from 'node:path';
import { RATE, wavOf } from '../../../src/audio/wav.ts';
import { UserError } from '../../../src/base/errors.ts';
import { simplified } from '../../../src/language/fold.ts';
import type { Language } from '../../../src/language/languages.ts';
import { espeakWav } from '../../../src/speech/espeak.ts';
import { EmbeddedRecognition } from './embedded-engine.ts';
import type { RecognitionEngine, SpeechModel, SpeechOptions, Utterance } from './engine.ts';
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

/** Turns speech into text, by the first engine that succeeds. */
export class Recogniser {
  readonly #engines: RecognitionEngine[];
  readonly #fallback: Fallback;

  constructor(options: SpeechOptions) {
    this.#engines = ENGINES.map((Engine) => new Engine(options));
    this.#fallback = new Fallback('Recognition', options.log);
  }

  get isSetUp(): boolean {
    return this.#engines.some((engine) => engine.models().length > 0);
  }

  /** The name of the model that runs on this machine, or undefined if none is installed. */
  get embedded(): string | undefined {
    const [first] = this.#engines.flatMap((engine) => (engine.isRemote ? [] : engine.models()));
    return first && basename(first.name);
  }

  start(): void {
    this.#fallback.preload(this.#models());
  }

  /** The words after the wake phrase. Empty when there are none. */
  async recognise(utterance: Utterance, signal?: AbortSignal): Promise<string> {
    const text = await this.#fallback.first(this.#models(), (model) => model.run(utterance, signal), signal);
    return simplified(afterWakePhrase(text.trim(), utterance.wakePhrase));
  }

  /** Gives what the first model hears when espeak-ng says `text`. Without espeak-ng, the model is given silence. */
  async test(text: string, language: Language, signal: AbortSignal): Promise<string> {
    const wav = await espeakWav(text, language, signal).catch(() => wavOf(new Int16Array(RATE), RATE));
    const [first] = this.#models();
    if (!first) throw new UserError('there is no recogniser. Set an API, or run "linx-platform models pull"');
    return first.run({ wav, language }, signal);
  }

  async close(): Promise<void> {
    await Promise.all(this.#engines.map((engine) => engine.close?.()));
  }

  #models(): SpeechModel<Utterance, string>[] {
    return this.#engines.flatMap((engine) => engine.models());
  }
}
