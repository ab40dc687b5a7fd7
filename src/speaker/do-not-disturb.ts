import type { JsonObject } from '../base/json.ts';
import { shorten } from '../base/text.ts';
import { funcsOf, wordsOf } from '../linx/funcs.ts';
import { MAX_TURN_TEXT } from '../linx/protocol.ts';
import type { Events } from './events.ts';
import type { State } from './state.ts';

const MAX_WAITING = 20;
/** The wall clock can jump, so no wait for it is longer than this. */
const TICK_MS = 5000;

export interface DoNotDisturbOptions {
  state: State;
  speech: { add(utterance: { text: string }): unknown };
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

  /** Keeps a pushed result for later, if it is an announcement that must wait. Throws if there is no room for it. */
  holds(result: JsonObject): boolean {
    const text = wordsOf(result);
    if (!this.isOn || funcsOf(result).length > 0 || text === '') return false;
    const { state } = this.#options;
    const { waiting = [], ...rest } = state.saved.do_not_disturb ?? {};
    if (waiting.length >= MAX_WAITING)
      throw new Error(`it is not to be disturbed, and ${MAX_WAITING} announcements wait`);
    state.apply({ do_not_disturb: { ...rest, waiting: [...waiting, shorten(text, MAX_TURN_TEXT)] } });
    return true;
  }
}
