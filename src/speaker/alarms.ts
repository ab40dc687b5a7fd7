import type { DoubtfulAlarm, SavedAlarm } from '../alarms/saved-alarm.ts';
import { alarmFrom, dueMs, isFromFuture, isUsableZone, movedToZone, nextAfter, SETBACK_MS } from '../alarms/times.ts';
import { messageOf } from '../base/errors.ts';
import { repeats } from '../language/weekdays.ts';
import { type AlarmArguments, type AlarmState, MAX_ALARMS } from '../linx/alarms.ts';
import type { Events } from './events.ts';
import type { Ringer } from './ringer.ts';
import type { State } from './state.ts';

/** The wall clock can jump, so no wait for it is longer than this. */
const TICK_MS = 5000;
/** Later than this, as after a power cut, an alarm is told as missed and does not ring. */
const LATE_MS = 30 * 60_000;
const JUMP_MS = 5000;
/** A clock that has run for this long is taken to be right. */
const DOUBT_MS = 24 * 3_600_000;

export interface AlarmsOptions {
  state: State;
  ringer: Pick<Ringer, 'last' | 'ring' | 'tellMissed' | 'silence'>;
  events: Events;
  profile: { timeZone: string };
}

/** A speaker's alarms and timers. They need no link, and outlast a restart. */
export class Alarms {
  readonly #options: AlarmsOptions;
  /** By the monotonic clock, for timers set in this run: a Pi's wall clock jumps once it finds the network. */
  readonly #deadlines = new Map<string, number>();
  readonly #startedAt = performance.now();
  /** The doubtful alarms of this run, with the monotonic time at which each came due. */
  readonly #doubtedAt = new WeakMap<DoubtfulAlarm, number>();
  #tick: NodeJS.Timeout | undefined;

  constructor(options: AlarmsOptions) {
    this.#options = options;
  }

  /** Soonest first. Alarms that were brought back can pass the limit, which a report may not. */
  get pending(): AlarmState[] {
    return this.#alarms
      .map(({ reckoned: _, ...alarm }) => ({ ...alarm, at: new Date(dueMs(alarm, this.#zone)).toISOString() }))
      .sort((a, b) => a.at.localeCompare(b.at))
      .slice(0, MAX_ALARMS);
  }

  start(): void {
    this.followZone();
    this.#check();
  }

  stop(): void {
    clearTimeout(this.#tick);
  }

  /** It replaces one with its id. Throws the reason if it is not set, and it is set only once it is on the disk. */
  set(args: AlarmArguments): void {
    const [{ events, ringer, state }, zone] = [this.#options, this.#zone];
    const alarm = alarmFrom(args, zone);
    const { id, label, seconds } = alarm;
    if (this.#alarms.filter((other) => other.id !== id).length >= MAX_ALARMS)
      throw new Error(`a device holds up to ${MAX_ALARMS} alarms`);
    this.#replace(id, [alarm]);
    state.afterSave(() => {
      if (seconds === undefined) this.#deadlines.delete(id);
      else this.#deadlines.set(id, performance.now() + seconds * 1000);
      // Whoever sets one is awake. This is also how a snooze ends the ringing and leaves the music on.
      ringer.silence();
      events.emit({ event: 'alarm.set', id, label, at: new Date(dueMs(alarm, zone)).toISOString() });
      this.#checkIn(0);
    });
  }

  cancel(id: string): void {
    const { events, ringer, state } = this.#options;
    const alarm = this.#alarms.find((candidate) => candidate.id === id);
    const isRinging = ringer.last?.ringing && ringer.last.id === id;
    if (!alarm && !isRinging) throw new Error('there is no such alarm');
    if (isRinging) state.afterSave(() => ringer.silence());
    if (!alarm) return;
    this.#replace(id, []);
    state.afterSave(() => {
      this.#deadlines.delete(id);
      events.emit({ event: 'alarm.cancelled', id, label: alarm.label });
    });
  }

  /** A paused timer keeps the time that it had left, across restarts too. */
  setPaused(id: string, paused: boolean): void {
    const { events, state } = this.#options;
    const timer = this.#alarms.find((candidate) => candidate.id === id);
    if (timer?.seconds === undefined) throw new Error('there is no such timer');
    const { paused_at, ...running } = timer;
    if (paused === (paused_at !== undefined)) return;
    const left = paused_at ?? Math.max(0, Math.round(this.#leftMs(timer))) / 1000;
    const at = new Date(Date.now() + left * 1000).toISOString();
    const length = timer.length ?? timer.seconds;
    this.#replace(id, [paused ? { ...running, paused_at: left } : { ...running, at, seconds: left, length }]);
    state.afterSave(() => {
      if (paused) this.#deadlines.delete(id);
      else this.#deadlines.set(id, performance.now() + left * 1000);
      events.emit({ event: paused ? 'alarm.paused' : 'alarm.resumed', id, label: timer.label });
      this.#checkIn(0);
    });
  }

  /** Removes every alarm, and the label of the one that rang last. */
  clear(): void {
    const { ringer, state } = this.#options;
    state.apply({ alarms: [], doubtful_alarms: [] });
    state.afterSave(() => {
      this.#deadlines.clear();
      ringer.silence();
      ringer.last = null;
    });
  }

  /** Call it when the profile's time zone may have changed. */
  followZone(): void {
    const [{ state }, zone] = [this.#options, this.#zone];
    const before = state.saved.alarm_zone;
    if (before === zone || this.#alarms.length === 0) return;
    const from = before && isUsableZone(before) ? before : undefined;
    const alarms = this.#alarms.map((alarm) => (from ? movedToZone(alarm, from, zone) : alarm));
    state.apply({ alarms, alarm_zone: zone });
  }

  get #zone(): string {
    return this.#options.profile.timeZone;
  }

  get #alarms(): readonly SavedAlarm[] {
    return this.#options.state.saved.alarms;
  }

  get #doubtful(): readonly DoubtfulAlarm[] {
    return this.#options.state.saved.doubtful_alarms ?? [];
  }

  #replace(id: string, added: SavedAlarm[]): void {
    try {
      this.#options.state.save({
        alarms: [...this.#alarms.filter((alarm) => alarm.id !== id), ...added],
        alarm_zone: this.#zone,
        doubtful_alarms: this.#doubtful.filter(({ alarm }) => alarm.id !== id),
      });
    } catch (error) {
      throw new Error(`it could not be saved: ${messageOf(error)}`);
    }
  }

  #leftMs(alarm: SavedAlarm): number {
    if (alarm.paused_at !== undefined) return Number.POSITIVE_INFINITY;
    const deadline = this.#deadlines.get(alarm.id);
    if (deadline !== undefined) return deadline - performance.now();
    // A timer from before a restart goes by the wall clock, but a clock that is behind cannot stretch it.
    const atMost = (alarm.seconds ?? Number.POSITIVE_INFINITY) * 1000 - (performance.now() - this.#startedAt);
    return Math.min(dueMs(alarm, this.#zone) - Date.now(), atMost);
  }

  #check(): void {
    this.#reviewDoubts();
    const [{ ringer, state }, zone] = [this.#options, this.#zone];
    const due: [SavedAlarm, number][] = [];
    const doubts: DoubtfulAlarm[] = [];
    const kept = this.#alarms.flatMap((alarm) => {
      if (isFromFuture(alarm)) return [nextAfter(alarm, Date.now(), zone)];
      const left = this.#leftMs(alarm);
      if (left > 0) {
        const hasJumped = this.#deadlines.has(alarm.id) && Math.abs(dueMs(alarm, zone) - Date.now() - left) > JUMP_MS;
        return [hasJumped ? { ...alarm, at: new Date(Date.now() + left).toISOString() } : alarm];
      }
      const comesAgain = repeats(alarm.repeat);
      // After days with no power, today's turn may be the one to ring.
      const isRecent = comesAgain && this.#leftMs(nextAfter(alarm, Date.now() - LATE_MS, zone)) <= 0;
      const lateMs = isRecent ? 0 : -left;
      due.push([alarm, lateMs]);
      // A clock that only ticks reaches each alarm on time.
      const doubt = { alarm, due: dueMs(alarm, zone), clock: Date.now(), rang: lateMs <= LATE_MS };
      if (!this.#deadlines.delete(alarm.id) && doubt.clock - doubt.due > JUMP_MS) doubts.push(doubt);
      return comesAgain ? [nextAfter(alarm, Date.now(), zone)] : [];
    });
    for (const doubt of doubts) this.#doubtedAt.set(doubt, performance.now());
    const more = doubts.length > 0 && { doubtful_alarms: [...this.#doubtful, ...doubts].slice(-MAX_ALARMS) };
    state.apply({ alarms: kept, ...more });
    for (const [alarm, lateMs] of due) {
      if (lateMs > LATE_MS) ringer.tellMissed(alarm);
      else ringer.ring(alarm);
    }
    if (kept.length + this.#doubtful.length > 0)
      this.#checkIn(Math.min(TICK_MS, ...kept.map((alarm) => this.#leftMs(alarm))));
  }

  /** Brings back each doubtful alarm that the clock has gone back before, and forgets those of long ago. */
  #reviewDoubts(): void {
    const isUndone = (doubt: DoubtfulAlarm): boolean =>
      Date.now() < doubt.due && (!doubt.rang || this.#doubtedAt.has(doubt) || doubt.clock - Date.now() > SETBACK_MS);
    const isOld = (doubt: DoubtfulAlarm): boolean =>
      performance.now() - (this.#doubtedAt.get(doubt) ?? this.#startedAt) > DOUBT_MS;
    const left = this.#doubtful.filter((doubt) => !isUndone(doubt) && !isOld(doubt));
    if (left.length === this.#doubtful.length) return;
    // Of several turns of one alarm, the earliest is set last, and so holds.
    const restored = this.#doubtful
      .filter(isUndone)
      .map(({ alarm }) => alarm)
      .reverse();
    const byId = new Map([...this.#alarms, ...restored].map((alarm) => [alarm.id, alarm]));
    this.#options.state.apply({ alarms: [...byId.values()], doubtful_alarms: left });
  }

  #checkIn(ms: number): void {
    clearTimeout(this.#tick);
    this.#tick = setTimeout(() => this.#check(), Math.max(1, Math.ceil(ms)));
  }
}
