import { backoffMs } from '../base/backoff.ts';
import { oneLine } from '../base/text.ts';
import { MAX_TITLE, type Playable } from '../linx/funcs.ts';
import type { MusicState, Place, Playing, RepeatMode } from '../linx/protocol.ts';
import { type Player, type PlayListener, type SeekMode, wireUrl } from './player.ts';
import { Progress } from './progress.ts';

export type EndReason = 'finished' | 'stopped' | 'failed';

export type QueueEvent =
  | { event: 'play.started' | 'play.paused' | 'play.resumed'; url: string; title: string }
  | { event: 'play.song'; url: string; title: string; song: string }
  | { event: 'queue.changed' }
  | { event: 'play.ended'; url: string; title: string; reason: EndReason; cause?: string };

/** After a few failures in a row the queue slows down, so that a short outage does not burn through all of it. */
const QUICK_FAILURES = 3;
const FAILURE_PAUSE_MS = 1000;
/** A track that is over sooner than this waits before it repeats, so that it cannot flood its server. */
const SHORTEST_REPEAT_MS = 200;
/** A station that has played this long is dialled again at once when it drops. */
const STEADY_MS = 10_000;
export const MAX_QUEUED = 2000;

export interface QueueOptions {
  onEvent(event: QueueEvent): void;
  onPlace?(place: Place): void;
  /** What the player should fetch for a track's URL, if not that URL. */
  urlFor?(url: string): string;
}

interface Current {
  item: Playable;
  progress: Progress;
  started: boolean;
  paused: boolean;
  song?: string;
  /** How often in a row a station has been dialled again. */
  redials?: number;
  delay?: NodeJS.Timeout;
}

/** The music: a list of tracks, and our place in it. It needs no link, and plays on while that is down. */
export class Queue {
  readonly #player: Player;
  readonly #emit: (event: QueueEvent) => void;
  readonly #urlFor: (url: string) => string;
  readonly #onPlace: (place: Place) => void;
  #items: Playable[] = [];
  #index = 0;
  #current: Current | undefined;
  #failures = 0;
  #failed: MusicState['failed'];
  #repeat: RepeatMode = 'off';
  #sleep: { at: string; timer: NodeJS.Timeout } | undefined;

  constructor(player: Player, { onEvent, onPlace = () => {}, urlFor = String }: QueueOptions) {
    this.#onPlace = onPlace;
    this.#urlFor = urlFor;
    this.#player = player;
    this.#emit = onEvent;
  }

  get playing(): Playing | null {
    if (!this.#current) return null;
    const { item, started, paused, song } = this.#current;
    const { live, bookmark, speed = 1 } = item;
    return {
      ...namesOf(item),
      state: paused ? 'paused' : started ? 'playing' : 'loading',
      ...(song && { song }),
      ...(live && { live }),
      ...(bookmark && { bookmark }),
      ...(speed !== 1 && { speed }),
    };
  }

  get queued(): number {
    return this.#current ? this.#items.length - this.#index - 1 : 0;
  }

  get state(): MusicState {
    return {
      playing: this.playing,
      queued: this.queued,
      ...(this.#repeat !== 'off' && { repeat: this.#repeat }),
      ...(this.#sleep && { sleep_at: this.#sleep.at }),
      ...(this.#failed && { failed: this.#failed }),
    };
  }

  /** The tracks from here on, as another speaker would need them to take over. */
  get rest(): Playable[] {
    if (!this.#current) return [];
    const { item, progress } = this.#current;
    return [{ ...item, resume_at: item.live ? undefined : progress.seconds }, ...this.#items.slice(this.#index + 1)];
  }

  replace(...items: Playable[]): void {
    this.#items = items;
    this.#forgetFailure();
    this.#repeat = 'off';
    this.#jump(0);
  }

  append(item: Playable): void {
    this.#items.push(item);
    if (!this.#current) this.#jump(this.#items.length - 1);
  }

  /** Adds a track behind all the others, or with `ahead`, behind that many of those that wait. False if it is full. */
  enqueue(item: Playable, ahead: number = this.queued): boolean {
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
    this.#forgetFailure();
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
    const { progress } = this.#current;
    progress.moveTo(mode === 'absolute' ? seconds : progress.seconds + seconds);
    this.#player.seek(seconds, mode);
    return true;
  }

  /** It holds for the tracks of the same kind, so music that waits behind a podcast keeps its own. */
  setSpeed(speed: number): boolean {
    if (!this.#current) return false;
    const { item, progress } = this.#current;
    for (const each of this.#items) if (!each.live && !each.bookmark === !item.bookmark) each.speed = speed;
    this.#player.setSpeed(item.speed ?? 1);
    progress.note();
    this.#emit({ event: 'queue.changed' });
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
    this.#current.progress.note();
    this.#emit({ event: paused ? 'play.paused' : 'play.resumed', ...namesOf(this.#current.item) });
    return true;
  }

  /** A repeating queue starts again, unless every track of it has failed. */
  #after(index: number): number {
    const { length } = this.#items;
    return this.#repeat === 'all' && this.#failures < length ? (index + 1) % length : index + 1;
  }

  #forgetFailure(): void {
    if (!this.#failed) return;
    this.#failed = undefined;
    this.#emit({ event: 'queue.changed' });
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
    if (ended?.started) ended.progress.note(reason === 'finished');
    // If it is played again, that is from its start.
    if (ended) ended.item.resume_at = undefined;
    this.#index = index;
    // A paused track that fails must not make the next one sound.
    const paused = reason === 'failed' && ended?.paused === true;
    const current = item && { item, started: false, paused, progress: new Progress(item, this.#onPlace) };
    this.#current = current;
    if (!current) this.#repeat = 'off';
    if (ended) this.#emit({ event: 'play.ended', ...namesOf(ended.item), reason, cause });
    if (current) this.#load(current, this.#failures > QUICK_FAILURES ? FAILURE_PAUSE_MS : waitMs);
  }

  #load(current: Current, waitMs: number): void {
    if (waitMs > 0) {
      current.delay = setTimeout(() => this.#load(current, 0), waitMs);
      return;
    }
    const { item, progress } = current;
    const loadedAt = performance.now();
    const listener: PlayListener = {
      started: () => {
        current.started = true;
        this.#failures = 0;
        progress.note();
        this.#emit({ event: 'play.started', ...namesOf(item) });
      },
      ended: (failure) => this.#onEnd(current, performance.now() - loadedAt, failure),
      progressed: (seconds, length) => progress.moveTo(seconds, length),
      titled: (title) => {
        const song = oneLine(title, MAX_TITLE);
        if (song === (current.song ?? '')) return;
        current.song = song || undefined;
        // Other servers do not mark their stations, but only a station names its songs.
        item.live ||= !item.bookmark;
        this.#emit({ event: 'play.song', ...namesOf(item), song });
      },
      upcoming: () => {
        const next = this.#items[this.#repeat === 'one' ? this.#index : this.#after(this.#index)];
        return next && { url: this.#urlOf(next), options: next === item ? { ...next, resume_at: undefined } : next };
      },
    };
    this.#player.play(this.#urlOf(item), listener, item);
    if (current.paused) this.#player.setPaused(true);
  }

  #onEnd(current: Current, playedMs: number, failure: string | undefined): void {
    if (current.item.live && (current.started || current.redials !== undefined)) {
      this.#redial(current, playedMs, failure);
      return;
    }
    if (failure) {
      this.#failures++;
      this.#failed = { title: current.item.title, cause: oneLine(failure, MAX_TITLE) };
    }
    const next = this.#repeat === 'one' && !failure ? this.#index : this.#after(this.#index);
    const rest = this.#repeat === 'off' ? 0 : SHORTEST_REPEAT_MS - playedMs;
    this.#moveTo(next, failure ? 'failed' : 'finished', failure, rest);
  }

  /** A station that has sounded is dialled until it sounds again. One that never has is more likely a wrong URL. */
  #redial(current: Current, playedMs: number, cause: string = 'the stream dropped'): void {
    const { started, item, redials = 0 } = current;
    current.redials = started && playedMs > STEADY_MS ? 1 : redials + 1;
    current.started = false;
    current.song = undefined;
    this.#load(current, backoffMs(current.redials));
    if (started) this.#emit({ event: 'play.ended', ...namesOf(item), reason: 'failed', cause });
  }

  #urlOf({ audio_url }: Playable): string {
    return this.#urlFor(wireUrl(audio_url));
  }
}

function namesOf({ audio_url, title }: Playable): { url: string; title: string } {
  return { url: audio_url, title };
}
