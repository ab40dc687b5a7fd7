import { type Frame, frames } from '../../../src/listening/ring-buffer.ts';
import { LEAD_SECONDS } from './wake-engine.ts';

export const LEAD = frames(LEAD_SECONDS);
/** The longest that a phrase may take is a slow speaker's time for each syllable, plus a breath. */
const [SLOW_SYLLABLE, SLACK_SECONDS, QUICK_SYLLABLE] = [0.3, 0.5, 0.06];
/** A break this long makes the next word a possible beginning. */
const BREAK = frames(0.1);
/** So does a voice this many times as loud as all of the last `RECENT` frames: somebody speaks over a television. */
const [LOUDER, RECENT] = [2, frames(0.8)];
/** Where there is neither, windows open this often. They seldom fit the phrase, and are most of what talk costs. */
const HOP = frames(1.5);
/** So that the phrase alone is answered at once, a window is also checked at a pause. */
const PAUSE = frames(0.2);
/** No phrase has a gap this long in it. A window across one would take the talk before the phrase for the request. */
const GAP = frames(0.7);
/** A slow machine drops the checks that it is this late for. */
const STALE = frames(2);

export interface Window {
  from: number;
  to: number;
  /** Its speech begins after a break, or over softer talk. */
  isOnset: boolean;
  /** It ends in a pause. */
  isClosed: boolean;
}

/** Chooses the stretches of audio that could begin with the wake phrase. Silence and most music cost no checks. */
export class WakeWindows {
  readonly #length: number;
  readonly #shortest: number;
  readonly #levels: number[] = [];
  #open: { from: number; isOnset: boolean; checkedTo: number }[] = [];
  #due: Window[] = [];
  #lastSpeech = Number.NEGATIVE_INFINITY;
  #lastOpened = Number.NEGATIVE_INFINITY;

  /** `syllables` has the count of each phrase. */
  constructor(syllables: number[]) {
    this.#length = LEAD + frames(Math.max(0, ...syllables) * SLOW_SYLLABLE + SLACK_SECONDS);
    this.#shortest = frames(Math.min(...syllables) * QUICK_SYLLABLE);
  }

  /** Takes each frame in turn. */
  add(at: number, { isSpeech, level }: Pick<Frame, 'isSpeech' | 'level'>): void {
    // A syllable takes a few frames to rise, so those just before are left out.
    const isLouder = level > LOUDER * Math.max(...this.#levels.slice(0, -BREAK)) && at - this.#lastOpened > 2 * BREAK;
    const isOnset = at - this.#lastSpeech > BREAK || isLouder;
    if (this.#levels.push(level) > RECENT) this.#levels.shift();
    if (isSpeech && (isOnset || at - this.#lastOpened >= HOP)) {
      this.#open.push({ from: at - LEAD, isOnset, checkedTo: 0 });
      this.#lastOpened = at;
    }
    if (isSpeech) this.#lastSpeech = at;
    const quiet = at - this.#lastSpeech;
    for (const window of this.#open) {
      const { from, isOnset, checkedTo } = window;
      const isWorthIt = this.#lastSpeech - from - LEAD >= this.#shortest && this.#lastSpeech > checkedTo;
      if (!isWorthIt || (quiet !== PAUSE && at < from + this.#length)) continue;
      this.#due.push({ from, to: at + 1, isClosed: quiet >= PAUSE, isOnset });
      window.checkedTo = at;
    }
    this.#open = this.#open.filter(({ from }) => at < from + this.#length && quiet < GAP);
    this.#due = this.#due.filter(({ to }) => at - to < STALE);
  }

  /** The next one to check. Those that begin after a break are the likelier, so they go first. */
  take(): Window | undefined {
    return this.#due.splice(
      Math.max(
        0,
        this.#due.findIndex(({ isOnset }) => isOnset),
      ),
      1,
    )[0];
  }

  clear(): void {
    this.#open = [];
    this.#due = [];
  }
}
