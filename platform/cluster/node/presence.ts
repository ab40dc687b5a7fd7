import type { Bus } from './bus.ts';

const BEAT_MS = 200;
/** A node serves only while it knows that it has heard all that was sent until this long ago. */
export const LEASE_MS = 900;
/** After this much silence, NATS is asked whether a node is still connected. */
const DOUBT_MS = 500;
/** A node that is connected but silent for this long counts as gone. It knows that of itself a second earlier. */
const GONE_MS = 5000;
const DETACHED_MS = GONE_MS - 1000;

export interface Beat {
  /** When it was sent, by its sender's monotonic clock. */
  beat: number;
  /** Counts its sender's beats. */
  number?: number;
  isLast?: boolean;
}

interface Heard {
  epoch: number;
  at: number;
  /** That of its latest beat. */
  number: number | undefined;
  isProbed?: boolean;
}

export interface PresenceListener {
  onJoined(node: string): void;
  onLeft(node: string): void;
  onAttached(): void;
  onDetached(): void;
  /** One of this node's own beats has come back. */
  onEcho(): void;
}

/**
 * Which nodes can be heard on NATS. Nodes agree on nothing here: what must happen once takes a lock in the database.
 * NATS delivers in order, so a node that hears its own beat has heard all that was sent before it.
 */
export class Presence {
  peers: readonly string[] = [];
  isAttached = false;
  /** When the latest beat that came back was sent. */
  confirmedAt = Number.NEGATIVE_INFINITY;
  readonly #bus: Bus;
  readonly #listener: PresenceListener;
  readonly #heard = new Map<string, Heard>();
  #detachedAt = 0;
  #beats = 0;
  #timer: NodeJS.Timeout | undefined;

  constructor(bus: Bus, listener: PresenceListener) {
    this.#bus = bus;
    this.#listener = listener;
  }

  get hasLease(): boolean {
    return this.isAttached && performance.now() - this.confirmedAt < LEASE_MS;
  }

  start(): void {
    this.#timer = setInterval(() => this.beat(), BEAT_MS);
    this.beat();
  }

  stop(): void {
    clearInterval(this.#timer);
    if (this.isAttached) this.#send({ beat: performance.now(), isLast: true });
    this.#timer = undefined;
    this.detach();
  }

  beat(): void {
    this.#checkOwnSilence();
    if (this.#timer) this.#send({ beat: performance.now(), number: ++this.#beats });
  }

  /** Notes a message of any kind, and tells whether to act on it. */
  hear(from: string, epoch: number, { beat, number, isLast }: Partial<Beat>): boolean {
    this.#checkOwnSilence();
    if (from === this.#bus.id) {
      if (beat !== undefined && this.#timer) this.#onEcho(beat);
      return false;
    }
    if (!this.isAttached) return false;
    if (isLast || this.#heard.get(from)?.epoch !== epoch) this.#drop(from);
    if (isLast) return false;
    const before = this.#heard.get(from);
    // A route between two of NATS's servers loses messages with no sign to their clients.
    if (number && before?.number && number !== before.number + 1) {
      this.detach();
      return false;
    }
    this.#heard.set(from, { epoch, at: performance.now(), number: number ?? before?.number });
    if (!before) {
      this.peers = [...this.#heard.keys()];
      this.#listener.onJoined(from);
      this.beat();
    }
    return beat === undefined;
  }

  detach(): void {
    this.#detachedAt = performance.now();
    if (!this.isAttached) return;
    this.isAttached = false;
    this.#listener.onDetached();
    for (const node of this.peers) this.#drop(node);
  }

  /** The others hear of this node only once it acts on what they send. */
  #send(beat: Beat): void {
    this.#bus.send(JSON.stringify(beat), this.isAttached ? undefined : this.#bus.id);
  }

  #checkOwnSilence(): void {
    if (this.isAttached && performance.now() - this.confirmedAt > DETACHED_MS) this.detach();
  }

  #onEcho(sentAt: number): void {
    if (sentAt < this.#detachedAt || performance.now() - sentAt > DETACHED_MS) return;
    this.confirmedAt = sentAt;
    if (!this.isAttached) {
      this.isAttached = true;
      // The others then start afresh with this node too.
      this.#bus.newEpoch();
      this.beat();
      this.#listener.onAttached();
    }
    for (const [node, heard] of this.#heard) {
      if (sentAt - heard.at > GONE_MS) this.#drop(node);
      else if (sentAt - heard.at > DOUBT_MS && !heard.isProbed) {
        heard.isProbed = true;
        void this.#bus
          .isAbsent(node)
          .then((isAbsent) => isAbsent && this.#heard.get(node) === heard && this.#drop(node));
      }
    }
    this.#listener.onEcho();
  }

  #drop(node: string): void {
    if (!this.#heard.delete(node)) return;
    this.peers = [...this.#heard.keys()];
    this.#listener.onLeft(node);
  }
}
