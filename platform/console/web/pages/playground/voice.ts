import type { Spoken } from '../../../../../src/linx/protocol.ts';
import { request } from '../../api.ts';
import { language } from '../../preferences.ts';
import { toastError } from '../../signals.ts';

/** Matches one sentence, cut to a length that the platform synthesises in one request. */
const SENTENCE = /.{1,140}?(?:[。！？]|[.!?](?=\s)|$)|.{1,140}/gsu;

type Sound = Pick<Spoken, 'mime_type' | 'audio'>;

/** Says texts in an agent's voice, and plays clips, one after another. */
export class Voice {
  readonly #agentId: string;
  readonly #onChange: () => void;
  readonly #audio = new Audio();
  #stopped = new AbortController();
  /** The ends of two lines of work, so that a sentence is fetched while the one before it plays. */
  #fetching: Promise<unknown> = Promise.resolve();
  #playing: Promise<unknown> = Promise.resolve();
  /** A platform with no voice fails for every sentence, and that is shown once. */
  #hasFailed = false;

  /** `onChange` is called when it begins or ceases to sound. */
  constructor(agentId: string, onChange: () => void) {
    this.#agentId = agentId;
    this.#onChange = onChange;
  }

  get isSounding(): boolean {
    return !this.#audio.paused && !this.#audio.error;
  }

  setVolume(level: number): void {
    this.#audio.volume = (level / 100) ** 2;
  }

  say(words: string): void {
    const { signal } = this.#stopped;
    for (const text of (words.match(SENTENCE) ?? []).filter((sentence) => /[\p{L}\p{N}]/u.test(sentence))) {
      const sound = this.#fetching
        .then(() =>
          request<Spoken>('POST', `/agents/${this.#agentId}/speak`, { text, language: language() }, { signal }),
        )
        .catch((error) => {
          if (!signal.aborted && !this.#hasFailed) toastError(error);
          this.#hasFailed ||= !signal.aborted;
          return undefined;
        });
      this.#fetching = sound;
      this.play(sound);
    }
  }

  play(sound: Sound | Promise<Sound | undefined>): void {
    const { signal } = this.#stopped;
    this.#playing = this.#playing.then(async () => {
      const ready = await sound;
      if (!ready || signal.aborted) return;
      await new Promise((resolve) => {
        Object.assign(this.#audio, {
          src: `data:${ready.mime_type};base64,${ready.audio}`,
          onpause: resolve,
          onerror: resolve,
        });
        this.#audio.play().catch(resolve);
        this.#onChange();
      });
      this.#onChange();
    });
  }

  stop(): void {
    this.#stopped.abort();
    this.#stopped = new AbortController();
    this.#audio.pause();
  }
}
