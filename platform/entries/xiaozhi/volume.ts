import type { Board } from './board.ts';
import type { BoardTools } from './tools.ts';

/** Keeps a board's own volume and its speaker's the same. Where it has no tool for that, the mixer does the work. */
export class Volume {
  readonly #board: Board;
  readonly #tools: BoardTools | undefined;
  /** The board's own, once it has told it. */
  #level: number | undefined;

  constructor(board: Board, tools: BoardTools | undefined) {
    this.#board = board;
    this.#tools = tools;
    board.mixer.hasOwnVolume = false;
  }

  set(level: number): void {
    if (this.#level === undefined || level === this.#level) return;
    this.#level = level;
    this.#tools?.setVolume(level);
  }

  /** Its own buttons, and a model that calls its tool, change the volume without us. */
  async read(): Promise<void> {
    const [before, volume, { speaker, mixer, store }] = [this.#level, await this.#tools?.volume(), this.#board];
    const isRaisedForAlarm = before !== undefined && speaker.ringer.last?.ringing;
    if (volume === undefined || before !== this.#level || isRaisedForAlarm) return;
    this.#level = volume;
    mixer.hasOwnVolume = true;
    speaker.setVolume(volume);
    store.state.apply({ volume });
  }
}
