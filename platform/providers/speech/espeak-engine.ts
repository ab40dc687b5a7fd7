import type { Language } from '../../../src/language/languages.ts';
import { espeakWav } from '../../../src/speech/espeak.ts';
import { ESPEAK } from '../../base/speech-settings.ts';
import type { Sound, SpeechModel, SynthesisEngine } from './engine.ts';

const MAX_RUNNING = 16;

/** espeak-ng, run once for each sentence. It needs no model, so it is always there to try. */
export class EspeakSynthesis implements SynthesisEngine {
  readonly isRemote = false;
  #running = 0;

  models(language: Language): SpeechModel<string, Sound>[] {
    return [{ name: ESPEAK, run: (text, signal) => this.#say(text, language, signal) }];
  }

  voices(): string[] {
    return [ESPEAK];
  }

  async #say(text: string, language: Language, signal: AbortSignal | undefined): Promise<Sound> {
    if (this.#running >= MAX_RUNNING) throw new Error(`${MAX_RUNNING} others are running`);
    this.#running++;
    return { audio: await espeakWav(text, language, signal).finally(() => this.#running--), mimeType: 'audio/wav' };
  }
}
