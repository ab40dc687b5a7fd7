import type { Language } from '../language/languages.ts';
import type { Playable } from '../linx/funcs.ts';
import type { MusicState } from '../linx/protocol.ts';
import { type Control, control } from '../playback/controls.ts';
import type { GroupRequest } from '../playback/group.ts';
import type { Player } from '../playback/player.ts';
import { Queue, type QueueOptions } from '../playback/queue.ts';
import type { Events } from './events.ts';
import { Ringer, type RingerOptions } from './ringer.ts';
import { type ClipPlayer, type Render, Speech, URGENT_VOLUME } from './speech.ts';

/** Music's share of the volume. mpv's scale is cubic, so these are 18 and 27 dB down. */
const [UNDER_SPEECH, UNDER_LISTENING] = [0.5, 0.35];

/** A speaker's part in the group that it plays with. */
export interface Group {
  /** The group's music. Undefined while it is in none. */
  readonly state: MusicState | undefined;
  /** Why it cannot join this group, if it cannot. */
  refusal(id: string): string | undefined;
  join(id: string): void;
  send(request: GroupRequest): void;
  leave(): void;
  stopAll(): void;
  setVolume(level: number): void;
  close(): Promise<void>;
}

export interface SpeakerOptions extends Omit<QueueOptions, 'onEvent'> {
  music: Player;
  clips: ClipPlayer;
  render: Render | undefined;
  group: Group;
  findMusic: RingerOptions['findMusic'];
  events: Events;
  volume: number;
  profile: { language: Language };
}

/** Everything that sounds: music, speech and alarms over it, and the one volume of both. */
export class Speaker {
  readonly queue: Queue;
  readonly group: Group;
  readonly speech: Speech;
  readonly ringer: Ringer;
  readonly #music: Player;
  #volume = 0;
  #musicVolume: number | undefined;
  #isSounding = false;
  #conversing: string | undefined;

  constructor({ music, clips, render, urlFor, onPlace, group, findMusic, events, volume, profile }: SpeakerOptions) {
    this.#music = music;
    this.queue = new Queue(this.#music, { onEvent: (event) => events.emit(event), onPlace, urlFor });
    this.group = group;
    this.speech = new Speech({
      clips,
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
    this.ringer = new Ringer({ speech: this.speech, speaker: this, events, profile, findMusic, onUrgent });
    this.setVolume(volume);
  }

  get volume(): number {
    return this.#volume;
  }

  /** Its group's music, or else its own. */
  get music(): MusicState {
    return this.group.state ?? this.queue.state;
  }

  /** What it is told to play, it plays alone. */
  play(...tracks: Playable[]): void {
    this.group.leave();
    this.queue.replace(...tracks);
  }

  /** Gives the reason if it was not done. In a group it is done for all. */
  control(func: Control, ahead?: number): string | undefined {
    if (!this.group.state) return control(this.queue, func, ahead);
    this.group.send({ func, ahead });
    return undefined;
  }

  /** Gives the reason if it does not. A member that is asked back may have begun other music meanwhile. */
  join(id: string, isRejoin: boolean): string | undefined {
    const refusal = isRejoin && this.queue.playing ? 'it plays something else' : this.group.refusal(id);
    if (refusal) return refusal;
    this.queue.stop();
    this.group.join(id);
    return undefined;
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

  /** It stops a group in every room, unless it is the answer to an alarm. */
  stop(): void {
    if (this.ringer.last?.ringing) this.group.leave();
    else this.group.stopAll();
    this.ringer.silence();
    this.queue.stop();
    this.speech.stop();
  }

  async checkHealth(): Promise<void> {
    await this.#music.checkHealth?.();
  }

  async close(): Promise<void> {
    const groupClosed = this.group.close();
    this.stop();
    await Promise.all([groupClosed, this.#music.close(), this.speech.close()]);
  }

  #duck(): void {
    const share =
      this.#conversing === 'listening' ? UNDER_LISTENING : this.#conversing || this.#isSounding ? UNDER_SPEECH : 1;
    const level = Math.max(this.#volume, this.ringer.hasMusic ? URGENT_VOLUME : 0) * share;
    if (level === this.#musicVolume) return;
    this.#musicVolume = level;
    this.#music.setVolume(level);
    this.group.setVolume(level);
  }
}
