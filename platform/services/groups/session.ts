import { randomBytes } from 'node:crypto';
import { EventEmitter, once } from 'node:events';
import type { WebSocket } from 'ws';
import { type Func, funcsResult, type Playable } from '../../../src/linx/funcs.ts';
import type { Place } from '../../../src/linx/protocol.ts';
import { control, isControl } from '../../../src/playback/controls.ts';
import { type Channel, type GroupNews, OVER } from '../../../src/playback/group.ts';
import { Queue, type QueueEvent } from '../../../src/playback/queue.ts';
import type { LinkedSpeaker } from '../../cluster/connections.ts';
import { DELAY_SECONDS, type Snapserver } from '../../providers/playback/snapserver.ts';
import type { StreamGate } from '../../providers/playback/stream-gate.ts';
import { StreamPlayer } from '../../providers/playback/stream-player.ts';
import { carryAudio, keepAlive, readRequests } from './sockets.ts';

const CHECK_MS = 1000;
/** With no member there for this long, the music ends. */
const ABANDONED_MS = 60_000;
/** The music waits this long for the members, so that each hears its start. Its start is awaited as long. */
const GATHER_MS = 4000;

export interface SessionParts {
  accountId: string;
  snapserver: Snapserver;
  gate: StreamGate;
  ownUrl(url: string): string | undefined;
  findSpeakers(deviceRefs: string[]): Promise<Map<string, LinkedSpeaker>>;
  onPlace(place: Place): void;
  onEnd(): void;
}

interface Member {
  /** The `linkId` on which it was last asked to join. */
  invited?: string;
  control?: WebSocket;
  audio?: WebSocket;
  isSilent?: boolean;
}

/** Speakers that play one queue in step, from the request that gathers them until that queue ends. */
export class GroupSession {
  readonly id = randomBytes(12).toString('hex');
  readonly accountId: string;
  readonly queue: Queue;
  /** By `devices.id`. */
  readonly members = new Map<string, Member>();
  readonly #parts: SessionParts;
  readonly #changes = new EventEmitter();
  #check: NodeJS.Timeout | undefined;
  #seenAt = performance.now();
  #failure: string | undefined;
  #ended: Promise<void> | undefined;

  constructor(parts: SessionParts) {
    const { snapserver, gate, ownUrl, onPlace } = parts;
    this.#parts = parts;
    this.accountId = parts.accountId;
    const player = new StreamPlayer({ sink: snapserver.input, delaySeconds: DELAY_SECONDS, gate, ownUrl });
    this.queue = new Queue(player, { onEvent: (event) => this.#onEvent(event), onPlace });
  }

  /** Gives the speaker's reason if it will not join. It rejects if the speaker does not answer. */
  async invite(ref: string, speaker: LinkedSpeaker, rejoin?: boolean): Promise<string | undefined> {
    const member = this.members.get(ref);
    if (member) member.invited = speaker.linkId;
    const join: Func = { name: 'linx_group', arguments: { id: this.id, rejoin } };
    const [outcome] = (await speaker.push(funcsResult([join]))).funcs;
    if (outcome?.status === 'done') return undefined;
    this.drop(ref);
    return outcome?.reason ?? 'it declined';
  }

  /** Plays once `joining` are there. Gives the cause if nothing could be played. */
  async begin(tracks: Playable[], joining: string[]): Promise<string | undefined> {
    const isThere = ({ control, audio, isSilent }: Member): boolean => Boolean(control && (audio || isSilent));
    await this.#until(() => joining.every((ref) => !this.members.has(ref) || isThere(this.members.get(ref) ?? {})));
    if (this.#ended) return undefined;
    this.#check = setInterval(() => this.#checkMembers().catch(() => {}), CHECK_MS);
    this.queue.replace(...tracks);
    this.#tell();
    await this.#until(() => this.queue.playing?.state !== 'loading');
    return this.queue.playing ? undefined : this.#failure;
  }

  /** Takes a member's socket, in place of any that it had for that channel. */
  attach(ref: string, channel: Channel, socket: WebSocket): void {
    const [member, use] = [this.members.get(ref), channel === 'audio' ? channel : ('control' as const)];
    if (!member) {
      socket.close(OVER);
      return;
    }
    member[use]?.terminate();
    member[use] = socket;
    socket.on('close', () => {
      if (member[use] === socket) member[use] = undefined;
    });
    keepAlive(socket);
    if (use === 'audio') carryAudio(socket, this.#parts.snapserver.connect());
    else {
      member.isSilent = channel === 'silent';
      readRequests(socket, (func, ahead) => this.members.has(ref) && this.#run(ref, func, ahead));
      if (this.queue.playing) socket.send(JSON.stringify({ state: this.queue.state } satisfies GroupNews));
    }
    this.#changes.emit('change');
  }

  drop(ref: string): void {
    const member = this.members.get(ref);
    this.members.delete(ref);
    member?.control?.close(OVER);
    member?.audio?.terminate();
    this.#changes.emit('change');
    if (member && this.members.size === 0) void this.end();
  }

  end(): Promise<void> {
    if (this.#ended) return this.#ended;
    this.#ended = this.#parts.snapserver.close();
    clearInterval(this.#check);
    this.queue.stop();
    this.#parts.gate.close();
    for (const ref of this.members.keys()) this.drop(ref);
    this.#parts.onEnd();
    return this.#ended;
  }

  #run(ref: string, func: Func, ahead: number | undefined): void {
    if (func.name === 'linx_stop') void this.end();
    else if (func.name === 'linx_group') this.drop(ref);
    else if (isControl(func)) control(this.queue, func, ahead);
  }

  #onEvent(event: QueueEvent): void {
    this.#tell(event);
    this.#changes.emit('change');
    if (event.event !== 'play.ended' || this.queue.playing) return;
    this.#failure = event.cause;
    // The last of a track that ran out is still on its way.
    const waitMs = event.reason === 'finished' ? 1000 * (DELAY_SECONDS + 0.5) : 0;
    setTimeout(() => this.queue.playing || this.end(), waitMs).unref();
  }

  #tell(event?: QueueEvent): void {
    const news = JSON.stringify({ state: this.queue.state, event } satisfies GroupNews);
    for (const member of this.members.values()) member.control?.send(news);
  }

  /** A speaker that has restarted, or was off at the start, knows nothing of the group until it is asked. */
  async #checkMembers(): Promise<void> {
    const absent = [...this.members].flatMap(([ref, { control }]) => (control ? [] : [ref]));
    if (absent.length < this.members.size) this.#seenAt = performance.now();
    if (performance.now() - this.#seenAt > ABANDONED_MS) return this.end();
    for (const [ref, speaker] of absent.length > 0 ? await this.#parts.findSpeakers(absent) : []) {
      const member = this.members.get(ref);
      if (member && !member.control && speaker.linkId !== member.invited)
        this.invite(ref, speaker, true).catch(() => {});
    }
  }

  async #until(isSo: () => boolean): Promise<void> {
    const signal = AbortSignal.timeout(GATHER_MS);
    while (!isSo() && !signal.aborted) await once(this.#changes, 'change', { signal }).catch(() => {});
  }
}
