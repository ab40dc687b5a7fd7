import { RATE } from '../../../src/audio/wav.ts';
import { Alignment } from './alignment.ts';
import { Correlator, SEARCHED, SOUGHT } from './correlation.ts';
import { History, REACH } from './history.ts';
import { BLOCK, type EchoFilter, TAIL } from './speex.ts';

/**
 * What was played may reach us this long after its echo has. The microphone is held back for it.
 * The rest of the search, 0.8 s, is for an echo that comes late, as a Bluetooth speaker's does.
 */
const MAX_WAIT = 0.2 * RATE;
/** While something plays, the echo is looked for this often: at first, and once its place and drift are known. */
const [SEEK_EVERY, CHECK_EVERY] = [0.5 * RATE, 2 * RATE];

/** Takes the speaker's own sound out of the microphone's. While nothing plays, samples pass at once and unchanged. */
export class EchoCanceller {
  readonly #filter: EchoFilter;
  readonly #heard = new History();
  readonly #played = new History();
  readonly #correlator = new Correlator();
  readonly #alignment = new Alignment();
  /** The microphone has been passed on up to here. */
  #done = 0;
  #soughtAt = 0;

  constructor(filter: EchoFilter) {
    this.#filter = filter;
  }

  /** Takes what the speaker played, and gives any of the microphone that was waiting for it. */
  played(samples: Int16Array): Int16Array[] {
    this.#played.add(samples);
    return this.#release();
  }

  /** Takes the microphone, and gives as much of it as is ready. */
  heard(samples: Int16Array): Int16Array[] {
    this.#heard.add(samples);
    const every = this.#alignment.isSettled ? CHECK_EVERY : SEEK_EVERY;
    if (this.#heard.end - this.#soughtAt >= every && this.#played.end - this.#played.lastSound < SOUGHT) this.#seek();
    return this.#release();
  }

  /** What it still holds of the microphone, as it is. */
  rest(): Int16Array[] {
    return [this.#heard.read(this.#done, this.#heard.end - this.#done)];
  }

  #seek(): void {
    const [heardFrom, playedFrom] = [this.#heard.end - MAX_WAIT - SOUGHT, this.#played.end - SEARCHED];
    const at = heardFrom + SOUGHT / 2;
    const expected = this.#alignment.expectedAt(at);
    this.#soughtAt = this.#heard.end;
    const lag = this.#correlator.find(
      this.#heard.read(heardFrom, SOUGHT),
      this.#played.read(playedFrom, SEARCHED),
      expected === undefined ? undefined : heardFrom + expected - playedFrom,
    );
    if (lag !== undefined) this.#alignment.sighted({ at, offset: playedFrom + lag - heardFrom }, this.#done);
  }

  #release(): Int16Array[] {
    const blocks: Int16Array[] = [];
    for (; this.#done + BLOCK <= this.#heard.end; this.#done += BLOCK) {
      const from = this.#done + this.#alignment.offset;
      // Until the echo has been sighted, the filter would only unlearn the room.
      const hasEcho = this.#alignment.isFound && from - this.#played.lastSound < TAIL;
      if (hasEcho && from + BLOCK + REACH > this.#played.end && this.#heard.end - this.#done < MAX_WAIT) break;
      const heard = this.#heard.read(this.#done, BLOCK);
      blocks.push(hasEcho ? this.#filter(heard, this.#played.readBetween(from, BLOCK)) : heard);
      this.#alignment.advance(BLOCK);
    }
    return blocks;
  }
}
