import type { Language } from '../../src/language/languages.ts';
import type { Player } from '../../src/playback/player.ts';
import { Queue } from '../../src/playback/queue.ts';
import type { Events } from '../state/events.ts';
import { Ringer, type RingerOptions } from './ringer.ts';
import { Speech, URGENT_VOLUME } from './speech.ts';
import type { Render } from './voices.ts';

/** Music's share of the volume. mpv's scale is cubic, so these are 18 and 27 dB down. */
const [UNDER_SPEECH, UNDER_LISTENING] = [0.5, 0.35];

export interface SpeakerOptions {
  createPlayer(use: 'music' | 'speech'): Player;
  render: Render | undefined;
  /** What the player should fetch for a track's URL, if not that URL. */
  urlFor?(url: string): string;
  findMusic: RingerOptions['findMusic'];
  events: Events;
  volume: number;
  profile: { language: Language };
}

/** Everything that sounds: music, speech and alarms over it, and the one volume of both. */
export class Speaker {
  readonly queue: Queue;
  readonly speech: Speech;
  readonly ringer: Ringer;
  readonly #music: Player;
  #volume = 0;
  #musicVolume: number | undefined;
  #isSounding = false;
  #conversing: string | undefined;

  constructor({ createPlayer, render, urlFor, findMusic, events, volume, profile }: SpeakerOptions) {
    this.#music = createPlayer('music');
    this.queue = new Queue(this.#music, (event) => events.emit(event), urlFor);
    this.speech = new Speech({
      createPlayer: () => createPlayer('speech'),
      render,
      events,
      onSounding: (isSounding) => {
        this.#isSounding = isSounding;
        this.#duck();
      },
    });
    const onUrgent = (isUrgent: boolean): void => {
      this.speech.setUrgent(isUrgent);
      this.#duck();
    };
    this.ringer = new Ringer({ speech: this.speech, queue: this.queue, events, profile, findMusic, onUrgent });
    this.setVolume(volume);
  }

  get volume(): number {
    return this.#volume;
  }

  setVolume(level: number): void {
    this.#volume = level;
    this.speech.setVolume(level);
    this.#duck();
  }

  /** Keeps the music down from the wake phrase to the end of the reply, and all speech back while listening. */
  setConversing(state: 'listening' | 'thinking' | 'speaking' | undefined): void {
    this.#conversing = state;
    this.#duck();
    this.speech.setHeld(state === 'listening');
    if (!state) this.ringer.endIfSoundStopped();
  }

  /** Makes way for the user. The music plays on. */
  interrupt(): void {
    this.ringer.stopSound();
    this.speech.stop();
  }

  stop(): void {
    this.ringer.silence();
    this.queue.stop();
    this.speech.stop();
  }

  async checkHealth(): Promise<void> {
    await this.#music.checkHealth?.();
  }

  async close(): Promise<void> {
    this.stop();
    await Promise.all([this.#music.close(), this.speech.close()]);
  }

  #duck(): void {
    const share =
      this.#conversing === 'listening' ? UNDER_LISTENING : this.#conversing || this.#isSounding ? UNDER_SPEECH : 1;
    const level = Math.max(this.#volume, this.ringer.hasMusic ? URGENT_VOLUME : 0) * share;
    if (level === this.#musicVolume) return;
    this.#musicVolume = level;
    this.#music.setVolume(this.#musicVolume);
  }
}
