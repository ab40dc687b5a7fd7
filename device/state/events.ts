import type { LinkFault } from '../../src/mcp/wire/errors.ts';
import type { SpeakerEvent } from '../../src/speaker/events.ts';

export type VoiceState = 'idle' | 'muted' | 'listening' | 'thinking' | 'speaking';
/** The inputs of the voice state machine that carry no data. */
export type VoiceSignal =
  'button' | 'silence' | 'mic-lost' | 'sound' | 'quiet' | 'deadline' | 'stop' | 'mute' | 'unmute';

export type EventBody =
  | { event: 'link.up'; url: string }
  | { event: 'link.down'; reason: LinkFault; cause: string }
  | { event: 'pairing.code'; code: string; url: string }
  | { event: 'paired'; url: string }
  | SpeakerEvent
  | { event: 'group.joined' | 'group.left' }
  | { event: 'voice.state'; state: VoiceState; cause: VoiceSignal | 'wake' | 'recorded' | 'answered' | 'phrase-only' }
  | { event: 'wake.ready'; phrases: string[] }
  | { event: 'wake'; phrase: string; score: number }
  | { event: 'heard'; text: string; recognition_ms: number }
  | { event: 'mic.up' }
  | { event: 'mic.down' | 'wake.down'; cause: string }
  | { event: 'mute.changed'; muted: boolean };

/** With the names' own type in it, `emit` does not compile while an event is missing from `EVENT_NAMES`. */
export type DeviceEvent = EventBody & {
  event: (typeof EVENT_NAMES)[number];
  time: string;
  device_id: string;
  seq: number;
};
export type EventListener = (event: DeviceEvent) => void;

export const EVENT_NAMES = [
  'link.up',
  'link.down',
  'pairing.code',
  'paired',
  'settings.changed',
  'play.started',
  'play.ended',
  'play.paused',
  'play.resumed',
  'play.song',
  'queue.changed',
  'group.joined',
  'group.left',
  'role.changed',
  'volume.changed',
  'alarm.set',
  'alarm.cancelled',
  'alarm.paused',
  'alarm.resumed',
  'alarm.rang',
  'alarm.ended',
  'alarm.missed',
  'do_not_disturb.changed',
  'say',
  'speech.started',
  'speech.ended',
  'voice.state',
  'wake.ready',
  'wake.down',
  'wake',
  'heard',
  'mic.up',
  'mic.down',
  'mute.changed',
  'clip.started',
  'clip.ended',
  'content.reported',
  'content.skipped',
  'func.skipped',
] as const satisfies EventBody['event'][];

const RECENT_MS = 60_000;
const RECENT_COUNT = 256;

/** The events that no result causes. */
const NO_OUTCOME = /^(link|pair|wake|mic)/;

export interface EventQuery {
  event: string;
  /** Fields that must have these values. */
  where: Record<string, string>;
  /** Only events with a higher `seq` count. */
  /** By default, an event that a result can cause must have come since the last request began. */
  after?: number | undefined;
}

/** What happens on the device, for `--events`, `wait` and the prompt. */
export class Events {
  readonly #deviceId: string;
  readonly #listeners = new Set<EventListener>();
  readonly #recent: { event: DeviceEvent; at: number }[] = [];
  #link: DeviceEvent | undefined;
  #seq = 0;
  #requestBegunAt = 0;

  constructor(deviceId: string) {
    this.#deviceId = deviceId;
  }

  /** The sequence number of the newest event. */
  get seq(): number {
    return this.#seq;
  }

  emit(body: EventBody): void {
    const event = { time: new Date().toISOString(), device_id: this.#deviceId, seq: ++this.#seq, ...body };
    if (this.#recent.push({ event, at: performance.now() }) > RECENT_COUNT) this.#recent.shift();
    if (event.event.startsWith('link.')) this.#link = event;
    for (const listener of this.#listeners) listener(event);
  }

  /** Returns the function that ends the subscription. */
  subscribe(listener: EventListener): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  /** A user's request begins. What came before it cannot be its outcome, so a test does not pass on that. */
  beginRequest(): void {
    this.#requestBegunAt = this.#seq;
  }

  /** The newest recent event that matches, or else the next one. Undefined if `signal` aborts first. */
  async wait(query: EventQuery, signal: AbortSignal): Promise<DeviceEvent | undefined> {
    const after = query.after ?? (NO_OUTCOME.test(query.event) ? 0 : this.#requestBegunAt);
    const matches = (event: DeviceEvent): boolean =>
      event.event === query.event &&
      event.seq > after &&
      Object.entries(query.where).every(([field, value]) => String(Reflect.get(event, field)) === value);

    // The link's present state is never too old, and a `link.up` that a drop has ended never counts.
    const since = performance.now() - RECENT_MS;
    const past = this.#recent
      .filter(({ event, at }) => at > since && event.event !== 'link.up')
      .map(({ event }) => event);
    const found = [...past, ...(this.#link ? [this.#link] : [])].findLast(matches);
    if (found || signal.aborted) return found;
    return this.#next(matches, signal);
  }

  /** Resolves once `condition` holds, which is checked at every event, or when the time is up. */
  async until(condition: () => boolean, timeoutMs: number): Promise<void> {
    if (!condition()) await this.#next(condition, AbortSignal.timeout(timeoutMs));
  }

  #next(matches: (event: DeviceEvent) => boolean, signal: AbortSignal): Promise<DeviceEvent | undefined> {
    return new Promise((resolve) => {
      const finish = (event?: DeviceEvent): void => {
        unsubscribe();
        resolve(event);
      };
      const unsubscribe = this.subscribe((event) => matches(event) && finish(event));
      signal.addEventListener('abort', () => finish(), { once: true });
    });
  }
}
