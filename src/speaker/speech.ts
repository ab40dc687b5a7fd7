import { messageOf } from '../base/errors.ts';
import type { Clip, Utterance } from '../playback/plan.ts';
import type { Player, PlayListener } from '../playback/player.ts';
import type { EndReason } from '../playback/queue.ts';
import type { Events } from './events.ts';
import { piecesOf } from './pieces.ts';

export const URGENT_VOLUME = 50;
const MAX_WAITING = 200;
const MAX_WAITING_BYTES = 32 * 1024 * 1024;
/** A word may still reach the microphone this long after the player is done with it. */
const ECHO_MS = 600;

export interface Rendering {
  audio: Buffer;
  voice: string;
  synthesisMs: number;
}

export type Render = (text: string, isUrgent: boolean, signal: AbortSignal) => Promise<Rendering>;

/** Plays audio from memory, one clip at a time. */
export interface ClipPlayer extends Pick<Player, 'stop' | 'setVolume' | 'close'> {
  play(audio: Buffer, listener: PlayListener): void;
  /** Gets ready, so that the first clip is not late. */
  warmUp?(): void;
}

interface Piece {
  text: string;
  abort: AbortController;
  sound?: Promise<Rendering>;
}
/** `pieces` are those that are yet to be said. */
type Entry = Clip | { text: string; pieces: Piece[]; isAnnounced: boolean };

export interface SpeechOptions {
  clips: ClipPlayer;
  /** If it is undefined, a text takes no time and is only an event. */
  render: Render | undefined;
  events: Events;
  onSounding(isSounding: boolean): void;
}

/** Says texts and plays audio clips, one after another. While a sentence sounds, the next is being synthesised. */
export class Speech {
  onQuiet: (() => void) | undefined;
  readonly #options: SpeechOptions;
  readonly #player: ClipPlayer;
  #waiting: Entry[] = [];
  #current: Clip | Piece | undefined;
  #last: { text: string; at: number } | undefined;
  #isHeld = false;
  #volume = 100;
  #floor = 0;

  constructor(options: SpeechOptions) {
    this.#options = options;
    this.#player = options.clips;
  }

  get isQuiet(): boolean {
    return !this.#current && this.#waiting.length === 0;
  }

  /** The words that the microphone may be hearing. */
  get recentTexts(): string[] {
    const echo = this.#last && performance.now() - this.#last.at < ECHO_MS ? [this.#last.text] : [];
    return this.#current && 'text' in this.#current ? [this.#current.text, ...echo] : echo;
  }

  /** Starts the player now, so that the first chime is not late. */
  warmUp(): void {
    this.#player.warmUp?.();
  }

  /** Returns false when too much is already waiting. */
  add(utterance: Utterance): boolean {
    const all = [...this.#waiting, utterance];
    const bytes = all.reduce((sum, item) => sum + ('audio' in item ? item.audio.length : item.text.length), 0);
    if (all.length > MAX_WAITING || bytes > MAX_WAITING_BYTES) return false;
    if ('audio' in utterance) this.#waiting.push(utterance);
    else {
      const pieces = this.#options.render ? piecesOf(utterance.text) : [];
      this.#waiting.push({
        ...utterance,
        pieces: pieces.map((text) => ({ text, abort: new AbortController() })),
        isAnnounced: false,
      });
    }
    this.#advance();
    return true;
  }

  /** Plays a chime at once, past the queue and with no event. It is skipped if something else is playing. */
  cue({ audio }: Clip): void {
    if (this.#options.render && !this.#current) this.#player.play(audio, { started: () => {}, ended: () => {} });
  }

  /** While held, nothing new begins: the microphone would hear it. */
  setHeld(isHeld: boolean): void {
    if (isHeld === this.#isHeld) return;
    this.#isHeld = isHeld;
    if (!this.isQuiet) this.#advance();
  }

  stop(): void {
    if (this.isQuiet) return;
    for (const piece of this.#pieces()) piece.abort.abort();
    this.#waiting = [];
    this.#player.stop();
    if (this.#current) this.#end(this.#current, 'stopped');
  }

  setVolume(level: number): void {
    this.#volume = level;
    this.#player.setVolume(Math.max(level, this.#floor));
  }

  /** An alarm must be heard even by somebody who turned the volume to nothing last night. */
  setUrgent(isUrgent: boolean): void {
    this.#floor = isUrgent ? URGENT_VOLUME : 0;
    this.setVolume(this.#volume);
  }

  async close(): Promise<void> {
    this.stop();
    await this.#player.close();
  }

  #pieces(): Piece[] {
    return this.#waiting.flatMap((entry) => ('audio' in entry ? [] : entry.pieces));
  }

  #advance(): void {
    this.#announceTexts();
    while (!this.#current && !this.#isHeld && this.#waiting[0]) {
      const entry = this.#waiting[0];
      const next = 'audio' in entry ? entry : entry.pieces.shift();
      if ('audio' in entry || entry.pieces.length === 0) this.#waiting.shift();
      if (next) this.#play(next).catch((error) => this.#end(next, 'failed', messageOf(error)));
    }
    const [following] = this.#pieces();
    if (following) this.#soundOf(following).catch(() => {});
    this.#options.onSounding(this.#current !== undefined);
    if (this.isQuiet) this.onQuiet?.();
  }

  /** A text is shown at once, however long the texts before it take to say. Only a clip holds it back. */
  #announceTexts(): void {
    for (const entry of this.#current && 'audio' in this.#current ? [] : this.#waiting) {
      if ('audio' in entry) return;
      if (entry.isAnnounced) continue;
      entry.isAnnounced = true;
      this.#options.events.emit({ event: 'say', text: entry.text });
    }
  }

  #soundOf(piece: Piece): Promise<Rendering> {
    piece.sound ??= (this.#options.render as Render)(piece.text, this.#floor > 0, piece.abort.signal);
    return piece.sound;
  }

  async #play(item: Clip | Piece): Promise<void> {
    const { events } = this.#options;
    const ended = (failure?: string): void => this.#end(item, failure ? 'failed' : 'finished', failure);
    this.#current = item;
    if ('audio' in item) {
      const started = (): void => events.emit({ event: 'clip.started', mime_type: item.mimeType });
      return this.#player.play(item.audio, { started, ended });
    }
    this.warmUp();
    const { audio, voice, synthesisMs: synthesis_ms } = await this.#soundOf(item);
    const started = (): void => events.emit({ event: 'speech.started', text: item.text, voice, synthesis_ms });
    if (this.#current === item) this.#player.play(audio, { started, ended });
  }

  #end(item: Clip | Piece, reason: EndReason, cause?: string): void {
    if (this.#current !== item) return;
    const { events } = this.#options;
    this.#current = undefined;
    if ('audio' in item) events.emit({ event: 'clip.ended', mime_type: item.mimeType, reason, cause });
    else {
      item.abort.abort();
      this.#last = { text: item.text, at: performance.now() };
      events.emit({ event: 'speech.ended', text: item.text, reason, cause });
    }
    this.#advance();
  }
}
