import { basename } from 'node:path';
import { RATE, wavOf } from '../../../src/audio/wav.ts';
import { UserError } from '../../../src/base/errors.ts';
import type { Logger } from '../../../src/base/log.ts';
import { simplified } from '../../../src/language/fold.ts';
import type { Language } from '../../../src/language/languages.ts';
import { modelPath } from '../../../src/speech/catalog.ts';
import { espeakWav } from '../../../src/speech/espeak.ts';
import { isInstalled } from '../../../src/speech/installed.ts';
import type { SpeechSettings } from '../../base/speech-settings.ts';
import type { Outbound } from '../../http/outbound.ts';
import type { Apis } from '../../registry/models/apis.ts';
import { type BackEnd, Fallback } from './fallback.ts';
import type { Utterance } from './helper-main.ts';
import { Embedded } from './model-process.ts';
import { recogniseByApi } from './openai-engine.ts';
import { afterWakePhrase } from './wake-phrase.ts';

export interface SpeechOptions {
  settings: SpeechSettings;
  apis: Apis;
  outbound: Outbound;
  log: Logger;
}

/** Turns speech into text: by the operator's API, or else by the embedded model. */
export class Recogniser {
  readonly #options: SpeechOptions;
  readonly #embedded = new Embedded('recognise');
  readonly #path: string;
  readonly #fallback: Fallback;

  constructor(options: SpeechOptions) {
    this.#options = options;
    this.#path = modelPath(options.settings.recogniser, options.settings);
    this.#fallback = new Fallback('Recognition', options.log);
  }

  get isSetUp(): boolean {
    return Boolean(this.#options.apis.get('asr') ?? this.embedded);
  }

  /** Its name, if it is installed. Asked each time, so that a model pulled while the platform runs is used at once. */
  get embedded(): string | undefined {
    const { settings } = this.#options;
    return isInstalled(settings.recogniser, settings) ? basename(settings.recogniser) : undefined;
  }

  start(): void {
    const { apis, settings } = this.#options;
    if (apis.get('asr') || !this.embedded) return;
    this.#embedded.open(this.#path).catch((error) => this.#fallback.report(settings.recogniser, error));
  }

  /** The words after the wake phrase. Empty when there are none. */
  async recognise(utterance: Utterance, signal?: AbortSignal): Promise<string> {
    const text = await this.#fallback.first(this.#backEnds(utterance, signal), signal);
    return simplified(afterWakePhrase(text.trim(), utterance.wakePhrase));
  }

  /** What the first back end hears when espeak-ng says this, or with no espeak-ng, in silence. */
  async test(text: string, language: Language, signal: AbortSignal): Promise<string> {
    const wav = await espeakWav(text, language, signal).catch(() => wavOf(new Int16Array(RATE), RATE));
    const [first] = this.#backEnds({ wav, language }, signal);
    if (!first) throw new UserError('there is no recogniser. Set an API, or run "linx-platform models pull"');
    return first.run();
  }

  close(): Promise<void> {
    return this.#embedded.close();
  }

  #backEnds(utterance: Utterance, signal: AbortSignal | undefined): BackEnd<string>[] {
    const { apis, outbound, settings } = this.#options;
    const api = apis.get('asr');
    const backEnds: BackEnd<string>[] = [];
    if (api) {
      backEnds.push({
        name: `"${api.model}" at ${new URL(api.url).origin}`,
        run: () => recogniseByApi({ ...api, outbound, trusted: true }, utterance, signal),
      });
    }
    if (this.embedded)
      backEnds.push({ name: settings.recogniser, run: () => this.#embedded.run([this.#path, utterance], signal) });
    return backEnds;
  }
}
