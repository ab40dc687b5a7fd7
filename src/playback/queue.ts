import type { Playing } from '../linx/protocol.ts';
import { type Player, wireUrl } from './player.ts';

export interface QueueItem {
  url: string;
  title: string;
}

export type EndReason = 'finished' | 'stopped' | 'failed';

export type QueueEvent =
  | { event: 'play.started' | 'play.paused' | 'play.resumed'; url: string; title: string }
  | { event: 'play.ended'; url: string; title: string; reason: EndReason; cause?: string };

/** After a few failures in a row the queue slows down, so that a short outage does not burn through all of it. */
const QUICK_FAILURES = 3;
const FAILURE_PAUSE_MS = 1000;

/** The music: a list of tracks, and our place in it. It needs no link, and plays on while that is down. */
export class Queue {
  readonly #player: Player;
  readonly #emit: (event: QueueEvent) => void;
  readonly #urlFor: (url: string) => string;
  #items: QueueItem[] = [];
  #index = 0;
  #current: { item: QueueItem; started: boolean; paused: boolean; delay?: NodeJS.Timeout } | undefined;
  #failures = 0;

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

  replace(item: QueueItem): void {
    this.#items = [item];
    this.#jump(0);
  }

  append(item: QueueItem): void {
    this.#items.push(item);
    if (!this.#current) this.#jump(this.#items.length - 1);
  }

  stop(): void {
    this.#items = [];
    this.#jump(0);
  }

  /** `next`, `previous` and `setPaused` return false when there is nothing to act on. Past the last track, the music ends. */
  next(): boolean {
    if (!this.#current) return false;
    this.#jump(this.#index + 1);
    return true;
  }

  /** At the first track it starts that again. After the queue has run out, it plays the last. */
  previous(): boolean {
    if (this.#items.length === 0) return false;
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

  #jump(index: number): void {
    this.#failures = 0;
    if (this.#current) this.#player.stop();
    this.#moveTo(index, 'stopped');
  }

  /** Ends the current track, if any, for `reason`, and starts the one at `index`, if any. */
  #moveTo(index: number, reason: EndReason, cause?: string): void {
    const ended = this.#current;
    const item = this.#items[index];
    clearTimeout(ended?.delay);
    this.#index = index;
    // A paused track that fails must not make the next one sound.
    const paused = reason === 'failed' && ended?.paused === true;
    const current: typeof ended = item && { item, started: false, paused };
    this.#current = current;
    if (ended) this.#emit({ event: 'play.ended', ...ended.item, reason, cause });
    if (!current) return;

    const load = (): void => {
      this.#player.play(this.#urlFor(wireUrl(current.item.url)), {
        started: () => {
          current.started = true;
          this.#failures = 0;
          this.#emit({ event: 'play.started', ...current.item });
        },
        ended: (failure) => {
          if (failure) this.#failures++;
          this.#moveTo(index + 1, failure ? 'failed' : 'finished', failure);
        },
      });
      if (current.paused) this.#player.setPaused(true);
    };
    if (this.#failures > QUICK_FAILURES) current.delay = setTimeout(load, FAILURE_PAUSE_MS);
    else load();
  }
}
