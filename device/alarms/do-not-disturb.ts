import { shorten } from '../../src/base/text.ts';
import { MAX_TURN_TEXT } from '../../src/linx/protocol.ts';
import type { Speech } from '../audio/speech.ts';
import type { Events } from '../state/events.ts';
import type { StateFile } from '../state/state.ts';

const MAX_WAITING = 20;
/** The wall clock can jump, so no wait for it is longer than this. */
const TICK_MS = 5000;

export interface DoNotDisturbOptions {
  state: StateFile;
  speech: Speech;
  events: Events;
}

/** While it is on, announcements wait on the disk, and are said when it ends. Alarms and replies still sound. */
export class DoNotDisturb {
  readonly #options: DoNotDisturbOptions;
  #tick: NodeJS.Timeout | undefined;

  constructor(options: DoNotDisturbOptions) {
    this.#options = options;
  }

  get isOn(): boolean {
    return this.#options.state.saved.do_not_disturb !== undefined;
  }

  start(): void {
    this.stop();
    const until = this.#options.state.saved.do_not_disturb?.until;
    if (until === undefined) return;
    const leftMs = Date.parse(until) - Date.now();
    if (leftMs <= 0) this.set(false);
    else this.#tick = setTimeout(() => this.start(), Math.min(leftMs, TICK_MS));
  }

  stop(): void {
    clearTimeout(this.#tick);
  }

  /** With no `seconds`, it stays on until it is turned off. */
  set(on: boolean, seconds?: number): void {
    const { state, speech, events } = this.#options;
    const [wasOn, waiting] = [this.isOn, state.saved.do_not_disturb?.waiting ?? []];
    if (!on && !wasOn) return;
    const until = seconds && { until: new Date(Date.now() + seconds * 1000).toISOString() };
    state.apply({ do_not_disturb: on ? { ...until, waiting } : undefined });
    state.afterSave(() => {
      this.start();
      if (on !== wasOn) events.emit({ event: 'do_not_disturb.changed', on });
      if (!on) for (const text of waiting) speech.add({ text });
    });
  }

  /** Keeps an announcement for later. Throws if there is no room for it. */
  hold(text: string): void {
    const { state } = this.#options;
    const { waiting = [], ...rest } = state.saved.do_not_disturb ?? {};
    if (waiting.length >= MAX_WAITING)
      throw new Error(`it is not to be disturbed, and ${MAX_WAITING} announcements wait`);
    state.apply({ do_not_disturb: { ...rest, waiting: [...waiting, shorten(text, MAX_TURN_TEXT)] } });
  }
}
