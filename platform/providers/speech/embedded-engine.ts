import { LANGUAGES, type Language } from '../../../src/language/languages.ts';
import { CATALOG, modelPath } from '../../../src/speech/catalog.ts';
import { isInstalled } from '../../../src/speech/installed.ts';
import { ESPEAK, type SpeechSettings, voiceOf } from '../../base/speech-settings.ts';
import type {
  RecognitionEngine,
  Sound,
  SpeechModel,
  SpeechOptions,
  SynthesisEngine,
  Utterance,
  Words,
} from './engine.ts';
import { ModelProcess } from './model-process.ts';

/** Whisper, in a helper process. */
export class EmbeddedRecognition implements RecognitionEngine {
  readonly isRemote = false;
  readonly #settings: SpeechSettings;
  readonly #process = new ModelProcess('recognise');

  constructor({ settings }: SpeechOptions) {
    this.#settings = settings;
  }

  models(): SpeechModel<Utterance, Words>[] {
    const name = this.#settings.recogniser;
    if (!isInstalled(name, this.#settings)) return [];
    const path = modelPath(name, this.#settings);
    const run = (utterance: Utterance, signal?: AbortSignal): Promise<Words> =>
      this.#process.run([path, utterance], signal);
    return [{ name, run, preload: () => this.#process.open(path) }];
  }

  close(): Promise<void> {
    return this.#process.close();
  }
}

/** Piper's and Kokoro's voices, in one helper process for each language. */
export class EmbeddedSynthesis implements SynthesisEngine {
  readonly isRemote = false;
  readonly #settings: SpeechSettings;
  readonly #processes = new Map(LANGUAGES.map((language) => [language, new ModelProcess('synthesise')]));

  constructor({ settings }: SpeechOptions) {
    this.#settings = settings;
  }

  models(language: Language, chosen: string): SpeechModel<string, Sound>[] {
    const name = this.#isOffered(chosen, language) ? chosen : voiceOf(this.#settings, language);
    const helper = this.#processes.get(language);
    if (!helper || name === ESPEAK || !isInstalled(name, this.#settings)) return [];
    const path = modelPath(name, this.#settings);
    const run = async (text: string, signal?: AbortSignal): Promise<Sound> => ({
      audio: await helper.run([path, text], signal),
      mimeType: 'audio/wav',
    });
    return [{ name, run, preload: () => helper.open(path) }];
  }

  voices(language: Language): string[] {
    return [...CATALOG.keys()].filter((name) => this.#isOffered(name, language));
  }

  async close(): Promise<void> {
    await Promise.all([...this.#processes.values()].map((helper) => helper.close()));
  }

  /** An agent may choose only a name from the catalogue: a path that a user typed must never reach a loader. */
  #isOffered(name: string, language: Language): boolean {
    return CATALOG.get(name)?.language === language && isInstalled(name, this.#settings);
  }
}
