import { basename } from 'node:path';
import { LRUCache } from 'lru-cache';
import { LANGUAGES, type Language } from '../../../src/language/languages.ts';
import type { Spoken } from '../../../src/linx/protocol.ts';
import { CATALOG, modelPath } from '../../../src/speech/catalog.ts';
import { espeakWav, languageOf } from '../../../src/speech/espeak.ts';
import { isInstalled } from '../../../src/speech/installed.ts';
import { ESPEAK, voiceOf } from '../../base/speech-settings.ts';
import { type BackEnd, Fallback } from './fallback.ts';
import { Embedded } from './model-process.ts';
import { synthesiseByApi } from './openai-engine.ts';
import type { SpeechOptions } from './recogniser.ts';

/** A speaker says the same few things all day. */
const CACHE_BYTES = 16 << 20;
const MAX_ESPEAKS = 16;
const FAMILIES: Record<Language, string> = { en: 'piper-', zh: 'kokoro-' };

type Sound = { audio: Uint8Array; mimeType: string };
type Said = Omit<Spoken, 'synthesis_ms'>;
/** `id` tells apart what sounds different under one name. */
type Mouth = BackEnd<Sound> & { id?: unknown };

/** An agent's choices. Empty, or a name that is not installed, means the platform's voice. */
export type AgentVoices = Record<Language, string>;

/** Turns a sentence into sound: by the operator's API, or else an embedded voice, or else espeak-ng. */
export class Synthesiser {
  readonly #options: SpeechOptions;
  readonly #embedded = { en: new Embedded('synthesise'), zh: new Embedded('synthesise') };
  readonly #fallback: Fallback;
  readonly #cache = new LRUCache<string, Said>({
    maxSize: CACHE_BYTES,
    sizeCalculation: ({ audio }) => audio.length + 1,
  });
  #espeaks = 0;

  constructor(options: SpeechOptions) {
    this.#options = options;
    this.#fallback = new Fallback('Synthesis', options.log);
  }

  /** The names of the platform's voices. */
  get embedded(): string {
    return [...new Set(LANGUAGES.map((language) => basename(this.#voiceFor(language))))].join(', ');
  }

  /** What an agent may choose. */
  get voices(): Record<Language, string[]> {
    const installed = (language: Language): string[] =>
      [...CATALOG.keys(), ESPEAK].filter((name) => this.#isOffered(name, language));
    return { en: installed('en'), zh: installed('zh') };
  }

  start(): void {
    const { apis, settings } = this.#options;
    for (const language of apis.get('tts') ? [] : LANGUAGES) {
      const name = this.#voiceFor(language);
      if (name === ESPEAK) continue;
      this.#embedded[language].open(modelPath(name, settings)).catch((error) => this.#fallback.report(name, error));
    }
  }

  /** `fallback` is the language of a text that has no letters. */
  speak(text: string, fallback: Language, voices: AgentVoices, signal?: AbortSignal): Promise<Spoken> {
    const language = languageOf(text, fallback);
    const backEnds = this.#mouths(text, language, voices[language], signal).map(({ name, id, run }) => ({
      name,
      run: async (): Promise<Said> => {
        const key = JSON.stringify([name, id, language, text]);
        const said = this.#cache.get(key) ?? saidBy(name, await run());
        this.#cache.set(key, said);
        return said;
      },
    }));
    return timed(() => this.#fallback.first(backEnds, signal));
  }

  /** By the first back end alone. */
  test(text: string, language: Language, signal: AbortSignal): Promise<Spoken> {
    const { name, run } = this.#mouths(text, language, '', signal)[0] as Mouth;
    return timed(async () => saidBy(name, await run()));
  }

  async close(): Promise<void> {
    await Promise.all(Object.values(this.#embedded).map((helper) => helper.close()));
  }

  #mouths(text: string, language: Language, chosen: string, signal: AbortSignal | undefined): Mouth[] {
    const { apis, outbound, settings } = this.#options;
    const wav = async (audio: Promise<Uint8Array>): Promise<Sound> => ({ audio: await audio, mimeType: 'audio/wav' });
    const mouths: Mouth[] = [];
    const api = this.#isOffered(chosen, language) ? undefined : apis.get('tts');
    if (api) {
      // An agent's voice that the API does not know must not make it suspect for other agents.
      for (const voice of new Set([chosen, ''])) {
        const wanted = voice || api.voice || settings.ttsVoice;
        const run = (): Promise<Sound> => synthesiseByApi({ ...api, outbound, trusted: true }, wanted, text, signal);
        mouths.push({ name: `${api.model} ${voice}`.trim(), id: [api.url, wanted], run });
      }
    }
    const name = this.#isOffered(chosen, language) ? chosen : this.#voiceFor(language);
    if (name !== ESPEAK)
      mouths.push({ name, run: () => wav(this.#embedded[language].run([modelPath(name, settings), text], signal)) });
    return [...mouths, { name: ESPEAK, run: () => wav(this.#espeak(text, language, signal)) }];
  }

  async #espeak(text: string, language: Language, signal: AbortSignal | undefined): Promise<Buffer> {
    if (this.#espeaks >= MAX_ESPEAKS) throw new Error(`${MAX_ESPEAKS} others are running`);
    this.#espeaks++;
    return espeakWav(text, language, signal).finally(() => this.#espeaks--);
  }

  /** Only by name: a user's path must never reach a loader. */
  #isOffered(name: string, language: Language): boolean {
    if (name === ESPEAK) return true;
    return CATALOG.has(name) && name.startsWith(FAMILIES[language]) && isInstalled(name, this.#options.settings);
  }

  #voiceFor(language: Language): string {
    const { settings } = this.#options;
    const name = voiceOf(settings, language);
    return name !== ESPEAK && isInstalled(name, settings) ? name : ESPEAK;
  }
}

async function timed(say: () => Promise<Said>): Promise<Spoken> {
  const start = performance.now();
  return { ...(await say()), synthesis_ms: Math.round(performance.now() - start) };
}

function saidBy(name: string, { audio, mimeType }: Sound): Said {
  // The path of the operator's own voice is not for every account.
  return { audio: Buffer.from(audio).toString('base64'), mime_type: mimeType, voice: name.replace(/^\/.*\//, '') };
}
