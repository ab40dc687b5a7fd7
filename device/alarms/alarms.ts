import { messageOf } from '../../src/errors.ts';
import { type AlarmArguments, type AlarmState, MAX_ALARMS } from '../../src/linx/alarms.ts';
import type { Logger } from '../../src/log.ts';
import type { Events } from '../events.ts';
import type { StateFile } from '../state.ts';
import type { Ringer } from './ringer.ts';
import { alarmFrom, dueMs, isFromFuture, nextAfter, type SavedAlarm } from './times.ts';

/** The wall clock can jump, so no wait for it is longer than this. */
const TICK_MS = 5000;
/** Later than this, as after a power cut, an alarm is told as missed and does not ring. */
const LATE_MS = 30 * 60_000;
const JUMP_MS = 5000;

export interface AlarmsOptions {
  state: StateFile;
  ringer: Ringer;
  events: Events;
  profile: { timeZone: string };
  log: Logger;
}

/** The device's alarms and timers. They need no link, and outlast a restart. */
export class Alarms {
  readonly #options: AlarmsOptions;
  /** By the monotonic clock, for timers set in this run: a Pi's wall clock jumps once it finds the network. */
  readonly #deadlines = new Map<string, number>();
  readonly #startedAt = performance.now();
  #alarms: SavedAlarm[];
  #tick: NodeJS.Timeout | undefined;

  constructor(options: AlarmsOptions) {
    this.#options = options;
    this.#alarms = options.state.saved.alarms;
  }

  /** Soonest first. */
  get pending(): AlarmState[] {
    return this.#alarms
      .map(({ reckoned: _, ...alarm }) => ({ ...alarm, at: new Date(dueMs(alarm, this.#zone)).toISOString() }))
      .sort((a, b) => a.at.localeCompare(b.at));
  }

  start(): void {
    this.#check();
  }

  stop(): void {
    clearTimeout(this.#tick);
  }

  /** It replaces one with its id. Throws the reason if it is not set, and it is set only once it is on the disk. */
  set(args: AlarmArguments): void {
    const [{ events, ringer }, zone] = [this.#options, this.#zone];
    const alarm = alarmFrom(args, zone);
    const others = this.#alarms.filter(({ id }) => id !== alarm.id);
    if (others.length >= MAX_ALARMS) throw new Error(`a device holds up to ${MAX_ALARMS} alarms`);
    this.#commit([...others, alarm]);
    if (alarm.seconds === undefined) this.#deadlines.delete(alarm.id);
    else this.#deadlines.set(alarm.id, performance.now() + alarm.seconds * 1000);
    // Whoever sets one is awake. This is also how a snooze ends the ringing and leaves the music on.
    ringer.silence();
    events.emit({
      event: 'alarm.set',
      id: alarm.id,
      label: alarm.label,
      at: new Date(dueMs(alarm, zone)).toISOString(),
    });
    this.#arm();
  }

  cancel(id: string): void {
    const { events, ringer } = this.#options;
    const alarm = this.#alarms.find((candidate) => candidate.id === id);
    const isRinging = ringer.last?.ringing && ringer.last.id === id;
    if (!alarm && !isRinging) throw new Error('there is no such alarm');
    if (isRinging) ringer.silence();
    if (!alarm) return;
    this.#commit(this.#alarms.filter((other) => other !== alarm));
    this.#deadlines.delete(id);
    events.emit({ event: 'alarm.cancelled', id, label: alarm.label });
  }

  get #zone(): string {
    return this.#options.profile.timeZone;
  }

  #commit(alarms: SavedAlarm[]): void {
    try {
      this.#options.state.save({ alarms });
    } catch (error) {
      throw new Error(`it could not be saved: ${messageOf(error)}`);
    }
    this.#alarms = alarms;
  }

  #leftMs(alarm: SavedAlarm): number {
    const deadline = this.#deadlines.get(alarm.id);
    if (deadline !== undefined) return deadline - performance.now();
    // A timer from before a restart goes by the wall clock, but a clock that is behind cannot stretch it.
    const atMost = (alarm.seconds ?? Number.POSITIVE_INFINITY) * 1000 - (performance.now() - this.#startedAt);
    return Math.min(dueMs(alarm, this.#zone) - Date.now(), atMost);
  }

  #check(): void {
    const [{ ringer, state, log }, zone] = [this.#options, this.#zone];
    const due: [SavedAlarm, number][] = [];
    const kept = this.#alarms.flatMap((alarm) => {
      if (isFromFuture(alarm)) return [nextAfter(alarm, Date.now(), zone)];
      const left = this.#leftMs(alarm);
      if (left > 0) {
        const hasJumped = this.#deadlines.has(alarm.id) && Math.abs(dueMs(alarm, zone) - Date.now() - left) > JUMP_MS;
        return [hasJumped ? { ...alarm, at: new Date(Date.now() + left).toISOString() } : alarm];
      }
      this.#deadlines.delete(alarm.id);
      if (alarm.repeat.length === 0) {
        due.push([alarm, -left]);
        return [];
      }
      // After days with no power, today's turn may be the one to ring.
      const recent = nextAfter(alarm, Date.now() - LATE_MS, zone);
      due.push([alarm, this.#leftMs(recent) <= 0 ? 0 : -left]);
      return [nextAfter(alarm, Date.now(), zone)];
    });
    if (kept.length !== this.#alarms.length || kept.some((alarm, index) => alarm !== this.#alarms[index])) {
      this.#alarms = kept;
      try {
        state.save({ alarms: kept });
      } catch (error) {
        log.warn(`The alarms could not be saved, so one may ring again after a restart: ${messageOf(error)}`);
      }
    }
    for (const [alarm, lateMs] of due) {
      if (lateMs > LATE_MS) ringer.tellMissed(alarm);
      else ringer.ring(alarm);
    }
    this.#arm();
  }

  #arm(): void {
    clearTimeout(this.#tick);
    if (this.#alarms.length === 0) return;
    const waitMs = Math.min(TICK_MS, ...this.#alarms.map((alarm) => this.#leftMs(alarm)));
    this.#tick = setTimeout(() => this.#check(), Math.max(1, Math.ceil(waitMs)));
  }
}
