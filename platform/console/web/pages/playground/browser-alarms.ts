import type { SavedAlarm } from '../../../../../src/alarms/saved-alarm.ts';
import { alarmFrom, dueMs, nextAfter } from '../../../../../src/alarms/times.ts';
import { repeats } from '../../../../../src/language/weekdays.ts';
import {
  type AlarmArguments,
  type AlarmState,
  MAX_ALARMS,
  type RungAlarm,
  systemTimeZone,
} from '../../../../../src/linx/alarms.ts';
import { strings } from '../../preferences.ts';
import { signal } from '../../signals.ts';

/** A computer that sleeps holds its timers, so the clock is looked at this often. */
const TICK_MS = 500;
const [RING_MS, CHIME_EVERY_MS] = [2 * 60_000, 2500];
const CHIME_HZ = [784, 988, 1175];

/** The playground's timers and alarms. They last as long as the browser's tab, which asks before it closes. */
export class BrowserAlarms {
  rung: RungAlarm | null = null;
  readonly #onChange: () => void;
  readonly #say: (words: string) => void;
  readonly #alarms = new Map<string, SavedAlarm>();
  readonly #warn = (event: Event): void => event.preventDefault();
  #tick: number | undefined;
  #ringing: number[] = [];
  #sound: AudioContext | undefined;

  constructor(onChange: () => void, say: (words: string) => void) {
    this.#onChange = onChange;
    this.#say = say;
  }

  /** Soonest first. */
  get pending(): AlarmState[] {
    return [...this.#alarms.values()]
      .map(({ reckoned: _, ...alarm }) => ({ ...alarm, at: new Date(dueMs(alarm, systemTimeZone())).toISOString() }))
      .sort((a, b) => a.at.localeCompare(b.at));
  }

  /** This and the next two throw the reason if they do nothing. */
  set(args: AlarmArguments): void {
    if (this.#alarms.size >= MAX_ALARMS && !this.#alarms.has(args.id))
      throw new Error(`it holds up to ${MAX_ALARMS} alarms`);
    this.#alarms.set(args.id, alarmFrom(args, systemTimeZone()));
    // A browser lets a page begin to sound only soon after a click.
    this.#sound ??= new AudioContext();
    this.silence();
    this.#check();
  }

  cancel(id: string): void {
    if (this.rung?.ringing && this.rung.id === id) this.silence();
    else if (!this.#alarms.has(id)) throw new Error('there is no such alarm');
    this.#alarms.delete(id);
    this.#check();
  }

  setPaused(id: string, paused: boolean): void {
    const timer = this.#alarms.get(id);
    if (timer?.seconds === undefined) throw new Error('there is no such timer');
    const { paused_at, ...running } = timer;
    const left = paused_at ?? Math.max(0, Date.parse(timer.at) - Date.now()) / 1000;
    const at = new Date(Date.now() + left * 1000).toISOString();
    this.#alarms.set(
      id,
      paused
        ? { ...running, paused_at: left }
        : { ...running, at, seconds: left, length: timer.length ?? timer.seconds },
    );
  }

  silence(): void {
    if (!this.rung?.ringing) return;
    for (const timer of this.#ringing.splice(0)) clearTimeout(timer);
    this.rung = { ...this.rung, ringing: false };
    signal('ringing', null);
    this.#onChange();
  }

  clear(): void {
    this.#alarms.clear();
    this.silence();
    this.#check();
  }

  #check(): void {
    const zone = systemTimeZone();
    for (const alarm of [...this.#alarms.values()]) {
      if (alarm.paused_at !== undefined || dueMs(alarm, zone) > Date.now()) continue;
      if (repeats(alarm.repeat)) this.#alarms.set(alarm.id, nextAfter(alarm, Date.now(), zone));
      else this.#alarms.delete(alarm.id);
      this.#ring(alarm);
    }
    clearTimeout(this.#tick);
    removeEventListener('beforeunload', this.#warn);
    if (this.#alarms.size === 0) return;
    this.#tick = window.setTimeout(() => this.#check(), TICK_MS);
    addEventListener('beforeunload', this.#warn);
  }

  #ring({ id, label, seconds }: SavedAlarm): void {
    const words = strings().playground.rings(seconds !== undefined, label);
    this.silence();
    this.rung = { id, label, ringing: true };
    this.#ringing = [
      window.setInterval(() => this.#chime(), CHIME_EVERY_MS),
      window.setTimeout(() => this.silence(), RING_MS),
    ];
    this.#chime();
    this.#say(words);
    signal('ringing', { words, silence: () => this.silence() });
    this.#onChange();
  }

  #chime(): void {
    const sound = this.#sound as AudioContext;
    for (const [index, frequency] of CHIME_HZ.entries()) {
      const [note, level, at] = [
        new OscillatorNode(sound, { frequency }),
        new GainNode(sound),
        sound.currentTime + 0.2 * index,
      ];
      level.gain.setValueAtTime(0.25, at).exponentialRampToValueAtTime(0.001, at + 0.6);
      note.connect(level).connect(sound.destination);
      note.start(at);
      note.stop(at + 0.6);
    }
  }
}
