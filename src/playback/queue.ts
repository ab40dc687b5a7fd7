import type { Playing, RepeatMode } from '../linx/protocol.ts';
import { type Player, type SeekMode, wireUrl } from './player.ts';

export interface QueueItem {
  url: string;
  title: string;
}

export type EndReason = 'finished' | 'stopped' | 'failed';

export type QueueEvent =
  | { event: 'play.started' | 'play.paused' | 'play.resumed'; url: string; title: string }
  | { event: 'queue.changed' }
  | { event: 'play.ended'; url: string; title: string; reason: EndReason; cause?: string };

/** After a few failures in a row the queue slows down, so that a short outage does not burn through all of it. */
const QUICK_FAILURES = 3;
const FAILURE_PAUSE_MS = 1000;
/** A track that is over sooner than this waits before it repeats, so that it cannot flood its server. */
const SHORTEST_REPEAT_MS = 200;
export const MAX_QUEUED = 2000;

/** The music: a list of tracks, and our place in it. It needs no link, and plays on while that is down. */
export class Queue {
  readonly #player: Player;
  readonly #emit: (event: QueueEvent) => void;
  readonly #urlFor: (url: string) => string;
  #items: QueueItem[] = [];
  #index = 0;
  #current: { item: QueueItem; started: boolean; paused: boolean; delay?: NodeJS.Timeout } | undefined;
  #failures = 0;
  #repeat: RepeatMode = 'off';
  #sleep: { at: string; timer: NodeJS.Timeout } | undefined;

  /** `urlFor` gives what the player should fetch for a track's URL. */
  constructor(player: Player, onEvent: (event: QueueEvent) => void, urlFor: (url: string) => string = String) {
    this.#urlFor = urlFor;
    this.#player = player;
    this.#emit = onEvent;
  }

  get playing(): Playing | null {
    if (!this.#current) return null;
    const { item, started, paused } = this.#current;
    return { ...item, state: paused ? 'paused' : started ? 'playing' : 'loading' };
  }

  get queued(): number {
    return this.#current ? this.#items.length - this.#index - 1 : 0;
  }

  get repeat(): RepeatMode {
    return this.#repeat;
  }

  get sleepAt(): string | undefined {
    return this.#sleep?.at;
  }

  replace(item: QueueItem): void {
    this.#items = [item];
    this.#repeat = 'off';
    this.#jump(0);
  }

  append(item: QueueItem): void {
    this.#items.push(item);
    if (!this.#current) this.#jump(this.#items.length - 1);
  }

  /** Adds a track behind all the others, or with `ahead`, behind that many of those that wait. False if it is full. */
  enqueue(item: QueueItem, ahead: number = this.queued): boolean {
    if (this.queued >= MAX_QUEUED) return false;
    if (!this.#current) this.replace(item);
    else this.#items.splice(this.#index + 1 + ahead, 0, item);
    // Tracks that have been played are kept for `previous`, but not without end.
    if (this.#index > MAX_QUEUED) this.#index -= this.#items.splice(0, 1).length;
    this.#emit({ event: 'queue.changed' });
    return true;
  }

  /** Stops the music after so many seconds. 0 calls that off. */
  sleepIn(seconds: number): void {
    if (!this.#sleep && seconds === 0) return;
    clearTimeout(this.#sleep?.timer);
    const ms = seconds * 1000;
    this.#sleep = ms
      ? { at: new Date(Date.now() + ms).toISOString(), timer: setTimeout(() => this.stop(), ms) }
      : undefined;
    this.#emit({ event: 'queue.changed' });
  }

  stop(): void {
    this.#items = [];
    this.#repeat = 'off';
    this.sleepIn(0);
    this.#jump(0);
  }

  /** This and the methods below return false when there is nothing to act on. Past the last track, the music ends. */
  next(): boolean {
    if (!this.#current) return false;
    if (this.#repeat === 'one') this.#repeat = 'off';
    this.#jump(this.#after(this.#index));
    return true;
  }

  seek(seconds: number, mode: SeekMode): boolean {
    if (!this.#current?.started) return false;
    this.#player.seek(seconds, mode);
    return true;
  }

  setRepeat(mode: RepeatMode): boolean {
    if (!this.#current) return mode === 'off';
    this.#repeat = mode;
    this.#emit({ event: 'queue.changed' });
    return true;
  }

  /** Puts the tracks that wait into a random order. */
  shuffle(): boolean {
    if (!this.#current) return false;
    const waiting = this.#items.splice(this.#index + 1).map((item) => ({ item, place: Math.random() }));
    this.#items.push(...waiting.sort((a, b) => a.place - b.place).map(({ item }) => item));
    return true;
  }

  /** At the first track it starts that again. After the queue has run out, it plays the last. */
  previous(): boolean {
    if (this.#items.length === 0) return false;
    if (this.#repeat === 'one') this.#repeat = 'off';
    this.#jump(Math.max(0, this.#index - 1));
    return true;
  }

  setPaused(paused: boolean): boolean {
    if (!this.#current) return false;
    if (this.#current.paused === paused) return true;
    this.#current.paused = paused;
    this.#player.setPaused(paused);
    this.#emit({ event: paused ? 'play.paused' : 'play.resumed', ...this.#current.item });
    return true;
  }

  /** A repeating queue starts again, unless every track of it has failed. */
  #after(index: number): number {
    const { length } = this.#items;
    return this.#repeat === 'all' && this.#failures < length ? (index + 1) % length : index + 1;
  }

  #jump(index: number): void {
    this.#failures = 0;
    if (this.#current) this.#player.stop();
    this.#moveTo(index, 'stopped');
  }

  /** Ends the current track, if any, for `reason`, and starts the one at `index`, if any. */
  #moveTo(index: number, reason: EndReason, cause?: string, waitMs: number = 0): void {
    const ended = this.#current;
    const item = this.#items[index];
    clearTimeout(ended?.delay);
    this.#index = index;
    // A paused track that fails must not make the next one sound.
    const paused = reason === 'failed' && ended?.paused === true;
    const current: typeof ended = item && { item, started: false, paused };
    this.#current = current;
    if (!current) this.#repeat = 'off';
    if (ended) this.#emit({ event: 'play.ended', ...ended.item, reason, cause });
    if (!current) return;

    const load = (): void => {
      const loadedAt = performance.now();
      this.#player.play(this.#urlFor(wireUrl(current.item.url)), {
        started: () => {
          current.started = true;
          this.#failures = 0;
          this.#emit({ event: 'play.started', ...current.item });
        },
        ended: (failure) => {
          if (failure) this.#failures++;
          const next = this.#repeat === 'one' && !failure ? this.#index : this.#after(this.#index);
          const rest = this.#repeat === 'off' ? 0 : loadedAt + SHORTEST_REPEAT_MS - performance.now();
          this.#moveTo(next, failure ? 'failed' : 'finished', failure, rest);
        },
      });
      if (current.paused) this.#player.setPaused(true);
    };
    const delayMs = this.#failures > QUICK_FAILURES ? FAILURE_PAUSE_MS : waitMs;
    if (delayMs > 0) current.delay = setTimeout(load, delayMs);
    else load();
  }
}
