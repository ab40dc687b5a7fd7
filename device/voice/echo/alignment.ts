import { RATE } from '../../../src/audio/wav.ts';
import { NEAR } from './correlation.ts';

/** What was played is given to the filter this many samples early, since it can take away only what follows. */
const HEADROOM = 160;
/** No two sound cards' clocks differ by more. */
const MAX_DRIFT = 500e-6;
/** The drift is measured over at most this long, as it changes with warmth. A known one yields only to a long measure. */
const [MAX_SPAN, TRUSTED_SPAN] = [300 * RATE, 8 * RATE];

/** At position `at` of the microphone, the loudest echo was of position `at + offset` of what was played. */
interface Sighting {
  at: number;
  offset: number;
}

/**
 * Keeps what was played in step with the microphone. The two streams begin apart, run on different clocks, and jump
 * when one loses samples. The filter's knowledge of the room holds only while the echo stays at one place in it.
 */
export class Alignment {
  /** Added to a position of the microphone, this gives the position of what the filter is to be given with it. */
  offset = 0;
  #drift = 0;
  #hasDrift = false;
  #anchor: Sighting | undefined;
  #last: Sighting | undefined;
  /** A sighting that was not where it was expected. One more there makes it a jump. */
  #odd: Sighting | undefined;

  get isFound(): boolean {
    return this.#last !== undefined;
  }

  get isSettled(): boolean {
    return this.#hasDrift && !this.#odd;
  }

  advance(samples: number): void {
    this.offset += samples * this.#drift;
  }

  expectedAt(at: number): number | undefined {
    return this.#last && this.#carried(this.#last, at);
  }

  /** `now` is the position of the microphone that `offset` is for. */
  sighted(sighting: Sighting, now: number): void {
    const isNear = (other: Sighting): boolean => Math.abs(sighting.offset - this.#carried(other, sighting.at)) <= NEAR;
    if (this.#anchor && this.#last && isNear(this.#last)) this.#follow(sighting, this.#anchor);
    else if (this.#last && !(this.#odd && isNear(this.#odd))) {
      this.#odd = sighting;
      return;
    } else this.#anchor = sighting;
    // A small error is left to the filter, which any move would disturb.
    const wanted = this.#carried(sighting, now) + HEADROOM;
    if (Math.abs(wanted - this.offset) > HEADROOM / 2 || this.#anchor === sighting) this.offset = wanted;
    this.#last = sighting;
    this.#odd = undefined;
  }

  #follow(sighting: Sighting, anchor: Sighting): void {
    const span = sighting.at - anchor.at;
    if (span >= TRUSTED_SPAN || !this.#hasDrift)
      this.#drift = Math.max(-MAX_DRIFT, Math.min(MAX_DRIFT, (sighting.offset - anchor.offset) / span));
    this.#hasDrift ||= span >= TRUSTED_SPAN;
    if (span > MAX_SPAN) this.#anchor = this.#last;
  }

  #carried({ at, offset }: Sighting, to: number): number {
    return offset + (to - at) * this.#drift;
  }
}
