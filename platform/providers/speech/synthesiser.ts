import { basename } from 'node:path';
import { LRUCache } from 'lru-cache';
import { LANGUAGES, type Language } from '../../../src/language/languages.ts';
import { SPEECH } from '../../../src/language/packs.ts';
import type { Spoken } from '../../../src/linx/protocol.ts';
import { languageOf } from '../../../src/speech/writing-systems.ts';
import type { ApiConfig } from '../../registry/models/apis.ts';
import { EmbeddedSynthesis } from './embedded-engine.ts';
import type { Sound, SpeechModel, SpeechOptions, SynthesisEngine } from './engine.ts';
import { EspeakSynthesis } from './espeak-engine.ts';
import { Fallback } from './fallback.ts';
import { OpenAiSynthesis } from './openai-engine.ts';
import { WyomingSynthesis } from './wyoming/engine.ts';

/** In the order in which they are tried. The last always has a voice. */
const ENGINES: (new (options: SpeechOptions) => SynthesisEngine)[] = [
  OpenAiSynthesis,
  WyomingSynthesis,
  EmbeddedSynthesis,
  EspeakSynthesis,
];

/** A speaker says the same few things all day. */
const CACHE_BYTES = 16 << 20;

type Voice = SpeechModel<string, Sound>;
type Clip = Omit<Spoken, 'synthesis_ms'>;

/** An agent's choices. Empty, or a name that is not installed, means the platform's voice. */
export type AgentVoices = Record<Language, string>;

/** Turns a sentence into sound, by the first engine that succeeds. */
export class Synthesiser {
  readonly #engines: SynthesisEngine[];
  readonly #fallback: Fallback;
  readonly #options: SpeechOptions;
  readonly #cache = new LRUCache<string, Clip>({
    maxSize: CACHE_BYTES,
    sizeCalculation: ({ audio }) => audio.length + 1,
  });

  constructor(options: SpeechOptions) {
    this.#options = options;
    this.#engines = ENGINES.map((Engine) => new Engine(options));
    this.#fallback = new Fallback('Synthesis', options.log);
  }

  /** The names of the voices on this machine that are used by default. */
  get embedded(): string {
    const local = this.#engines.filter((engine) => !engine.isRemote);
    const defaults = LANGUAGES.flatMap((language) =>
      local.flatMap((engine) => engine.models(language, '')).slice(0, 1),
    );
    return [...new Set(defaults.map(({ name }) => basename(name)))].join(', ');
  }

  /** The voices that an agent may choose. */
  get voices(): Record<Language, string[]> {
    const offered = (language: Language): string[] =>
      this.#engines.flatMap((engine) => engine.voices?.(language) ?? []);
    const entries = LANGUAGES.toSorted().map((language) => [language, offered(language)]);
    return Object.fromEntries(entries);
  }

  start(): void {
    // After a failure, a sentence is synthesised when it is needed, and the fault is reported then.
    for (const language of LANGUAGES) this.#prepare(language).catch(() => {});
  }

  /** The text's script decides its language. `preferred` settles what that leaves open, as in a text of digits. */
  speak(text: string, preferred: Language, voices: AgentVoices, signal?: AbortSignal): Promise<Spoken> {
    const language = languageOf(text, preferred);
    const say = (voice: Voice): Promise<Clip> => this.#cached(voice, language, text, signal);
    const candidates = this.#voicesToTry(language, voices[language]);
    return timed(() => this.#fallback.first(candidates, say, signal));
  }

  /** Says the text in the first voice, with no fallback and no cache. */
  test(text: string, language: Language, signal: AbortSignal): Promise<Spoken> {
    const voice = this.#voicesToTry(language, '')[0] as Voice;
    return timed(async () => clipOf(voice, await voice.run(text, signal)));
  }

  /** Another like this, which asks `api`. It is for a test of settings that are not saved yet. */
  at(api: ApiConfig): Synthesiser {
    return new Synthesiser({ ...this.#options, apis: { get: () => api } });
  }

  async close(): Promise<void> {
    await Promise.all(this.#engines.map((engine) => engine.close?.()));
  }

  async #cached(voice: Voice, language: Language, text: string, signal?: AbortSignal): Promise<Clip> {
    const key = JSON.stringify([voice.name, voice.variant, language, text]);
    const clip = this.#cache.get(key) ?? clipOf(voice, await voice.run(text, signal));
    this.#cache.set(key, clip);
    return clip;
  }

  /** Loads the voice, and has it say the stock openings. They go one at a time, so a reply waits for one at most. */
  async #prepare(language: Language): Promise<void> {
    const [voice] = this.#voicesToTry(language, '');
    if (!voice || !(await this.#fallback.preload([voice]))) return;
    for (const words of SPEECH[language].openings) await this.#cached(voice, language, words);
  }

  /** The list starts at the engine that offers the chosen voice, if one does. */
  #voicesToTry(language: Language, chosen: string): Voice[] {
    const owner = chosen ? this.#engines.findIndex((engine) => engine.voices?.(language).includes(chosen)) : 0;
    return this.#engines.slice(Math.max(0, owner)).flatMap((engine) => engine.models(language, chosen));
  }
}

async function timed(say: () => Promise<Clip>): Promise<Spoken> {
  const start = performance.now();
  return { ...(await say()), synthesis_ms: Math.round(performance.now() - start) };
}

function clipOf({ name }: Voice, { audio, mimeType }: Sound): Clip {
  // An operator's own voice is named by its path, whose folders other accounts must not see.
  return { audio: Buffer.from(audio).toString('base64'), mime_type: mimeType, voice: name.replace(/^\/.*\//, '') };
}
