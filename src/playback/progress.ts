import type { Playable } from '../linx/funcs.ts';
import type { Place } from '../linx/protocol.ts';

/** A power cut loses at most this much of a listener's place. */
const NOTE_EVERY_SECONDS = 10;
/** A player cannot tell a cut connection from the end. This far before the known end, it was no end. */
const LONGEST_TAIL_SECONDS = 30;

/** How far one track has been heard. If it has a bookmark, that is passed on. */
export class Progress {
  seconds: number;
  readonly #track: Playable;
  readonly #onPlace: (place: Place) => void;
  #length: number | undefined;
  #noted = 0;

  constructor(track: Playable, onPlace: (place: Place) => void) {
    this.seconds = track.resume_at ?? 0;
    this.#track = track;
    this.#onPlace = onPlace;
  }

  moveTo(seconds: number, length: number | undefined = this.#length): void {
    this.seconds = Math.max(0, seconds);
    this.#length = length;
    if (Math.abs(this.seconds - this.#noted) >= NOTE_EVERY_SECONDS) this.note();
  }

  note(hasRunOut: boolean = false): void {
    const { bookmark, speed = 1 } = this.#track;
    const finished = hasRunOut && (this.#length ?? 0) - this.seconds < LONGEST_TAIL_SECONDS;
    this.#noted = this.seconds;
    if (bookmark) this.#onPlace({ bookmark, seconds: Math.floor(this.seconds), finished, speed });
  }
}
