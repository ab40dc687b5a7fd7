import type { SavedAlarm } from '../../../src/alarms/saved-alarm.ts';
import { dueMs } from '../../../src/alarms/times.ts';
import { SERVICE_TEXT } from '../../../src/language/packs.ts';
import type { RungAlarm } from '../../../src/linx/alarms.ts';
import type { SpeakerEvent } from '../../../src/speaker/events.ts';
import { piecesOf } from '../../../src/speaker/pieces.ts';
import type { Speaker } from '../../../src/speaker/speaker.ts';
import type { BoardStore } from './store.ts';

/** An alarm waits no longer than this for a request and its reply to end. */
const PATIENCE_MS = 30_000;

/**
 * Stands between a board's alarms and its ringer, so that none is lost. An alarm waits while the user has the word. One
 * that nobody can have heard is stored as a sentence, until that has been said to its end.
 */
export class Reminders {
  isAwake = false;
  readonly #speaker: Speaker;
  readonly #store: BoardStore;
  #due: { alarm: SavedAlarm; since: number }[] = [];
  /** It rings, and nobody has shown that they hear it. The link may be dead. */
  #unanswered: SavedAlarm | undefined;
  #hasTold = false;

  constructor(speaker: Speaker, store: BoardStore) {
    this.#speaker = speaker;
    this.#store = store;
  }

  get last(): RungAlarm | null {
    return this.#speaker.ringer.last;
  }

  get hasDue(): boolean {
    return this.#due.length > 0;
  }

  ring(alarm: SavedAlarm): void {
    if (this.isAwake) this.#due.push({ alarm, since: performance.now() });
    else this.tellMissed(alarm);
  }

  silence(): void {
    this.#speaker.ringer.silence();
  }

  tellMissed(alarm: SavedAlarm): void {
    const { language, timeZone } = this.#store;
    const format = new Intl.DateTimeFormat(language, { weekday: 'long', hour: 'numeric', minute: '2-digit', timeZone });
    this.#keep(SERVICE_TEXT[language].boards.missed(format.format(dueMs(alarm, timeZone)), alarm.label));
  }

  /** For the announcements that do not disturb has held back. */
  add({ text }: { text: string }): void {
    if (this.isAwake) this.#speaker.speech.add({ text });
    else this.#keep(text);
  }

  /** Rings the alarms that are due, if the board is free or they have waited long enough. */
  ringDue(isFree: boolean): void {
    if (!isFree && performance.now() - (this.#due[0]?.since ?? Infinity) < PATIENCE_MS) return;
    for (const { alarm } of this.#due.splice(0)) {
      this.#speaker.ringer.ring(alarm);
      this.#unanswered = alarm;
    }
  }

  /** The user has done something, so they have heard what rings. */
  answered(): void {
    this.#unanswered = undefined;
  }

  /** Says what was missed, once in a conversation. */
  tell(): void {
    if (this.#hasTold) return;
    this.#hasTold = true;
    for (const text of this.#store.untold) this.#speaker.speech.add({ text });
  }

  onEvent(event: SpeakerEvent): void {
    if (event.event === 'alarm.ended') this.answered();
    if (event.event !== 'speech.ended' || event.reason === 'stopped') return;
    const at = this.#store.untold.findIndex((text) => piecesOf(text).at(-1) === event.text);
    if (at >= 0) this.#store.untold = this.#store.untold.toSpliced(at, 1);
  }

  sleep(): void {
    const unheard = [...(this.#unanswered ? [this.#unanswered] : []), ...this.#due.splice(0).map(({ alarm }) => alarm)];
    for (const alarm of unheard) this.tellMissed(alarm);
    this.isAwake = this.#hasTold = false;
    this.silence();
  }

  #keep(text: string): void {
    this.#store.untold = [...this.#store.untold, text];
  }
}
