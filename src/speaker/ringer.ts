import type { SavedAlarm } from '../alarms/saved-alarm.ts';
import type { DeviceText } from '../language/device-types.ts';
import type { Language } from '../language/languages.ts';
import { DEVICE_TEXT } from '../language/packs.ts';
import { repeats } from '../language/weekdays.ts';
import type { RungAlarm } from '../linx/alarms.ts';
import type { Playable } from '../linx/funcs.ts';
import type { Queue } from '../playback/queue.ts';
import type { Events } from './events.ts';
import type { Speech } from './speech.ts';
import { alarmChime } from './tones.ts';

const RING_MS = 2 * 60_000;
const CHIME_EVERY_MS = 2500;

export interface RingerOptions {
  speech: Speech;
  speaker: { queue: Queue; play(...tracks: Playable[]): void };
  events: Events;
  profile: { language: Language };
  /** The tracks for an alarm's `music`. It may reject, or give none. */
  findMusic(query: string): Promise<Playable[]>;
  /** An alarm has begun or ceased to need full attention, and so a volume that can be heard. */
  onUrgent(isUrgent: boolean): void;
}

/** Sounds an alarm: its words once, then a chime or its music, until somebody answers or two minutes pass. */
export class Ringer {
  /** The alarm that rings, or that rang last. */
  last: RungAlarm | null = null;
  /** Whether the ringing alarm has started its music. */
  hasMusic = false;
  readonly #options: RingerOptions;
  #timers: NodeJS.Timeout[] = [];

  constructor(options: RingerOptions) {
    this.#options = options;
  }

  ring(alarm: SavedAlarm): void {
    const [{ id, label, music }, { speech, speaker, events, onUrgent }] = [alarm, this.#options];
    this.silence();
    this.last = { id, label, ringing: true, ...(music !== undefined && { music }) };
    const clip = alarmChime();
    // The chime fills in whenever the music is late, fails or runs out.
    const isHeard = (): boolean => !speech.isQuiet || (this.hasMusic && speaker.queue.playing?.state === 'playing');
    this.#timers = [
      setInterval(() => isHeard() || speech.add(clip), CHIME_EVERY_MS),
      setTimeout(() => this.silence(), RING_MS),
    ];
    onUrgent(true);
    events.emit({ event: 'alarm.rang', id, label });
    speech.add({ text: this.#wordsFor(alarm) });
    if (music === undefined) speech.add(clip);
    else void this.#play(music);
  }

  /** A repeating alarm has a next turn, so it needs no words. */
  tellMissed(alarm: SavedAlarm): void {
    const { speech, events } = this.#options;
    events.emit({ event: 'alarm.missed', id: alarm.id, label: alarm.label });
    if (!repeats(alarm.repeat)) speech.add({ text: this.#words.missed(this.#wordsFor(alarm)) });
  }

  /** Ends the chime. It still counts as ringing until `endIfSoundStopped`, so that "turn it off" and "snooze" mean it. */
  stopSound(): void {
    for (const timer of this.#timers.splice(0)) clearTimeout(timer);
  }

  endIfSoundStopped(): void {
    if (this.#timers.length === 0) this.silence();
  }

  /** An alarm's music plays on, at the usual volume. */
  silence(): void {
    if (!this.last?.ringing) return;
    this.stopSound();
    this.last = { ...this.last, ringing: false };
    this.hasMusic = false;
    this.#options.onUrgent(false);
    this.#options.events.emit({ event: 'alarm.ended', id: this.last.id, label: this.last.label });
  }

  async #play(query: string): Promise<void> {
    const [{ speaker, findMusic, onUrgent }, ring] = [this.#options, this.last];
    const tracks = await findMusic(query).catch(() => []);
    if (tracks.length === 0 || this.last !== ring) return;
    this.hasMusic = true;
    onUrgent(true);
    speaker.queue.stop();
    speaker.play(...tracks);
  }

  get #words(): DeviceText['alarms'] {
    return DEVICE_TEXT[this.#options.profile.language].alarms;
  }

  #wordsFor({ label, seconds }: SavedAlarm): string {
    const opening = seconds === undefined ? this.#words.alarm : this.#words.timer;
    return label ? `${opening} ${label}` : opening;
  }
}
