import { frames } from '../capture/ring-buffer.ts';

/** A window opens this long before the speech in it, since the VAD is a little late. */
const LEAD = frames(0.22);
/** A break this long makes the next word a possible beginning. */
const BREAK = frames(0.1);
/** Where there are no breaks, as with a television on, windows open this often. */
const HOP = frames(0.6);
/** So that the phrase alone is answered at once, a window is also checked at a pause, once it holds this much. */
const [PAUSE, SHORTEST] = [frames(0.2), frames(0.5)];
/** No phrase has a gap this long in it. A window across one would take the talk before the phrase for the request. */
const GAP = frames(0.7);
/** A slow machine drops the checks that it is this late for. */
const STALE = frames(2);

export interface Window {
  from: number;
  to: number;
  /** It ends in a pause. */
  isClosed: boolean;
}

/** Chooses the stretches of audio that could begin with the wake phrase. Silence and most music cost no checks. */
export class WakeWindows {
  readonly #length: number;
  #open: { from: number; isOnset: boolean; checkedTo: number }[] = [];
  #due: (Window & { isOnset: boolean })[] = [];
  #lastSpeech = Number.NEGATIVE_INFINITY;
  #lastOpened = Number.NEGATIVE_INFINITY;

  /** `seconds` is the longest that the phrase may take. */
  constructor(seconds: number) {
    this.#length = LEAD + frames(seconds);
  }

  /** Takes each frame in turn. */
  add(at: number, isSpeech: boolean): void {
    const isOnset = at - this.#lastSpeech > BREAK;
    if (isSpeech && (isOnset || at - this.#lastOpened >= HOP)) {
      this.#open.push({ from: at - LEAD, isOnset, checkedTo: 0 });
      this.#lastOpened = at;
    }
    if (isSpeech) this.#lastSpeech = at;
    const quiet = at - this.#lastSpeech;
    for (const window of this.#open) {
      const { from, isOnset, checkedTo } = window;
      const isWorthIt = this.#lastSpeech - from - LEAD >= SHORTEST && this.#lastSpeech > checkedTo;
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
