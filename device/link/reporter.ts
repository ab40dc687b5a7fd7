import { setTimeout as sleep } from 'node:timers/promises';
import { type DeviceState, declaresLinx, STATE_METHOD } from '../../src/linx/protocol.ts';
import type { Link } from '../../src/mcp/client/link.ts';

const RETRY_MS = 2000;
/** A slow report may hold up what follows it for this long. */
const MAX_WAIT_MS = 1000;

/** Keeps the platform's copy of this device's state current. One report is under way at a time, so none overtakes another. */
export class Reporter {
  readonly #link: Link;
  readonly #read: () => DeviceState;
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
        const state = this.#read();
        if (JSON.stringify(state) === this.#known) break;
        this.#known = JSON.stringify(state);
        await this.#link.notify(STATE_METHOD, state);
      }
    } catch {
      this.#known = '';
      this.#retry = setTimeout(() => this.report(), RETRY_MS).unref();
    } finally {
      this.#sending = undefined;
    }
  }
}
