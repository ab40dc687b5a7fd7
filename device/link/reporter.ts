import { setTimeout as sleep } from 'node:timers/promises';
import { type DeviceState, declaresLinx, PLACE_METHOD, type Place, STATE_METHOD } from '../../src/linx/protocol.ts';
import type { Link } from '../../src/mcp/client/link.ts';

const RETRY_MS = 2000;
/** A slow report may hold up what follows it for this long. */
const MAX_WAIT_MS = 1000;
const MAX_UNTOLD_PLACES = 100;

/**
 * Keeps the platform's copy of this device's state current, and the listener's places in podcasts and books. One report
 * is under way at a time, so none overtakes another.
 */
export class Reporter {
  readonly #link: Link;
  readonly #read: () => DeviceState;
  /** By bookmark, the oldest first. They wait here while there is no link. */
  readonly #places = new Map<string, { place: Place; at: number }>();
  #known = '';
  #sending: Promise<void> | undefined;
  #retry: NodeJS.Timeout | undefined;

  constructor(link: Link, read: () => DeviceState) {
    this.#link = link;
    this.#read = read;
    link.on('down', () => {
      this.#known = '';
    });
  }

  /** Reports the state if it has changed. Changes made in the same tick go as one report. */
  report(): void {
    this.#sending ??= Promise.resolve().then(() => this.#send());
  }

  notePlace(place: Place): void {
    this.#places.delete(place.bookmark);
    this.#places.set(place.bookmark, { place, at: performance.now() });
    const [oldest = ''] = this.#places.keys();
    if (this.#places.size > MAX_UNTOLD_PLACES) this.#places.delete(oldest);
    this.report();
  }

  /** What one account has heard is not for the next. */
  forgetPlaces(): void {
    this.#places.clear();
  }

  /** Resolves when the platform knows the present state, so that "what is playing" and "like this" mean this track. */
  async flush(): Promise<void> {
    this.report();
    await Promise.race([this.#sending, sleep(MAX_WAIT_MS, undefined, { ref: false })]);
  }

  async #send(): Promise<void> {
    clearTimeout(this.#retry);
    try {
      // A third-party server is sent nothing that the cloud guide does not have.
      while (declaresLinx(this.#link.capabilities)) {
        const [state, [untold]] = [this.#read(), this.#places.values()];
        if (JSON.stringify(state) !== this.#known) {
          this.#known = JSON.stringify(state);
          await this.#link.notify(STATE_METHOD, state);
        } else if (untold) {
          const { place, at } = untold;
          await this.#link.notify(PLACE_METHOD, { ...place, age_ms: performance.now() - at });
          if (this.#places.get(place.bookmark) === untold) this.#places.delete(place.bookmark);
        } else break;
      }
    } catch {
      this.#known = '';
      this.#retry = setTimeout(() => this.report(), RETRY_MS).unref();
    } finally {
      this.#sending = undefined;
    }
  }
}
