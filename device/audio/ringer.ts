import type { DeviceText } from '../../src/language/device-types.ts';
import type { Language } from '../../src/language/languages.ts';
import { DEVICE_TEXT } from '../../src/language/packs.ts';
import type { RungAlarm } from '../../src/linx/alarms.ts';
import type { Events } from '../state/events.ts';
import type { SavedAlarm } from '../state/saved-alarm.ts';
import type { Speech } from './speech.ts';
import { alarmChime } from './tones.ts';

const RING_MS = 2 * 60_000;
const CHIME_EVERY_MS = 2500;

/** Sounds an alarm: its words once, then a chime until somebody answers or two minutes pass. */
export class Ringer {
  /** The alarm that rings, or that rang last. */
  last: RungAlarm | null = null;
  readonly #speech: Speech;
  readonly #events: Events;
  readonly #profile: { language: Language };
  #timers: NodeJS.Timeout[] = [];

  constructor(speech: Speech, events: Events, profile: { language: Language }) {
    this.#speech = speech;
    this.#events = events;
    this.#profile = profile;
  }

  ring(alarm: SavedAlarm): void {
    const { id, label } = alarm;
    this.silence();
    this.last = { id, label, ringing: true };
    const clip = alarmChime();
    this.#timers = [
      // Between replies, and never piled up behind one.
      setInterval(() => this.#speech.isQuiet && this.#speech.add(clip), CHIME_EVERY_MS),
      setTimeout(() => this.silence(), RING_MS),
    ];
    this.#speech.setUrgent(true);
    this.#events.emit({ event: 'alarm.rang', id, label });
    this.#speech.add({ text: this.#wordsFor(alarm) });
    this.#speech.add(clip);
  }

  /** A repeating alarm has a next turn, so it needs no words. */
  tellMissed(alarm: SavedAlarm): void {
    this.#events.emit({ event: 'alarm.missed', id: alarm.id, label: alarm.label });
    if (alarm.repeat.length === 0) this.#speech.add({ text: this.#words.missed(this.#wordsFor(alarm)) });
  }

  /** Ends the sound. It still counts as ringing until `endIfSoundStopped`, so that "turn it off" and "snooze" mean it. */
  stopSound(): void {
    for (const timer of this.#timers.splice(0)) clearTimeout(timer);
  }

  endIfSoundStopped(): void {
    if (this.#timers.length === 0) this.silence();
  }

  silence(): void {
    if (!this.last?.ringing) return;
    this.stopSound();
    this.last = { ...this.last, ringing: false };
    this.#speech.setUrgent(false);
    this.#events.emit({ event: 'alarm.ended', id: this.last.id, label: this.last.label });
  }

  get #words(): DeviceText['alarms'] {
    return DEVICE_TEXT[this.#profile.language].alarms;
  }

  #wordsFor({ label, seconds }: SavedAlarm): string {
    const opening = seconds === undefined ? this.#words.alarm : this.#words.timer;
    return label ? `${opening} ${label}` : opening;
  }
}
