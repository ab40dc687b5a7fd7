import pLimit from 'p-limit';
import { messageOf } from '../../../src/base/errors.ts';
import { isOnPath } from '../../../src/base/launch.ts';
import type { Logger } from '../../../src/base/log.ts';
import type { Playable } from '../../../src/linx/funcs.ts';
import { type Control, control } from '../../../src/playback/controls.ts';
import { ApiError, tooMany } from '../../base/errors.ts';
import type { Cluster, Service } from '../../cluster/cluster.ts';
import type { Speakers } from '../../cluster/speakers.ts';
import type { Outbound } from '../../http/outbound.ts';
import { Snapserver } from '../../providers/playback/snapserver.ts';
import { StreamGate } from '../../providers/playback/stream-gate.ts';
import type { DeviceLink } from '../../registry/devices/devices.ts';
import { MAX_MEMBERS } from '../../registry/devices/groups.ts';
import type { Places } from '../../registry/devices/places.ts';
import { GroupSession } from './session.ts';

/** Each runs a snapserver and an ffmpeg. */
const MAX_PLAYING_PER_ACCOUNT = 4;
const PROGRAMS = ['snapserver', 'ffmpeg'];

export interface SessionsOptions {
  cluster: Cluster;
  speakers: Speakers;
  places: Places;
  outbound: Outbound;
  ownUrl(url: string): string | undefined;
  log: Logger;
}

/** What became of a request to play together. Speakers go by their names. */
export interface Gathering {
  playing: string[];
  /** They join if they come back while it plays. */
  offline: string[];
  declined: { name: string; reason: string }[];
}

/** A group that is playing, as any node can be told of it. */
export interface Playing {
  id: string;
  /** By `devices.id`. */
  members: string[];
}

/** What each node offers of the groups that it plays. */
interface GroupService {
  playing(accountId: string): Playing[];
  queueOf(ref: string): (Playing & { tracks: Playable[] }) | undefined;
  drop(refs: string[]): string[];
  end(id: string): Promise<void> | undefined;
}

/** The groups that are playing now. Each is played by the node that was asked for it. */
export class GroupSessions {
  readonly #options: SessionsOptions;
  readonly #sessions = new Map<string, GroupSession>();
  /** One starts at a time, so that overlapping requests cannot pass the limit. */
  readonly #inTurn = pLimit(1);
  readonly #own: GroupService = {
    playing: (accountId) => [...this.#sessions.values()].filter((each) => each.accountId === accountId).map(factsOf),
    queueOf: (ref) => {
      const session = this.#with(ref);
      return session && { ...factsOf(session), tracks: session.queue.rest };
    },
    drop: (refs) => {
      const members = refs.filter((ref) => this.#with(ref));
      for (const ref of members) this.#with(ref)?.drop(ref);
      return members;
    },
    end: (id) => this.#sessions.get(id)?.end(),
  };
  readonly #others: Service<GroupService>;
  #isClosed = false;

  constructor(options: SessionsOptions) {
    this.#options = options;
    this.#others = options.cluster.offer('groups', this.#own);
  }

  /** The Debian packages that the platform lacks for groups. */
  get missing(): string[] {
    return PROGRAMS.filter((program) => !isOnPath(program));
  }

  get(id: string): GroupSession | undefined {
    return this.#sessions.get(id);
  }

  /** The other node that plays this group, if one does. */
  async nodeOf(accountId: string, id: string): Promise<string | undefined> {
    if (this.#sessions.has(id)) return undefined;
    return (await this.#others.ask('playing', accountId)).find(({ value }) => value.some((group) => group.id === id))
      ?.node;
  }

  /** The group in which a speaker plays, with its tracks from the present second on. */
  async of(deviceRef: string): Promise<ReturnType<GroupService['queueOf']>> {
    return (
      this.#own.queueOf(deviceRef) ?? (await this.#others.ask('queueOf', deviceRef)).find(({ value }) => value)?.value
    );
  }

  /** Takes speakers out of their groups, and gives those that were in one. */
  async drop(refs: string[]): Promise<string[]> {
    return [...this.#own.drop(refs), ...(await this.#others.ask('drop', refs)).flatMap(({ value }) => value)];
  }

  async end(id: string): Promise<void> {
    await Promise.all([this.#own.end(id), this.#others.ask('end', id)]);
  }

  /** The speakers leave whatever they were playing. Throws if the tracks cannot be played at all. */
  async play(accountId: string, links: DeviceLink[], tracks: Playable[], controls: Control[] = []): Promise<Gathering> {
    const gathering: Gathering = { playing: [], offline: [], declined: [] };
    const session = await this.#inTurn(() =>
      this.#options.cluster.exclusively(`groups ${accountId}`, () => this.#open(accountId, links)),
    );
    const answers = await Promise.all(
      links.map(({ ref, speaker }) => (speaker ? session.invite(ref, speaker).catch(() => null) : null)),
    );
    for (const [at, { name }] of links.entries()) {
      const reason = answers[at];
      if (typeof reason === 'string') gathering.declined.push({ name, reason });
      else gathering[reason === null ? 'offline' : 'playing'].push(name);
    }
    const joining = links.filter((_, at) => answers[at] === undefined).map(({ ref }) => ref);
    const failure = joining.length > 0 ? await session.begin(tracks, joining) : void (await session.end());
    if (failure) throw new ApiError(502, 'group failed', failure);
    if (session.queue.playing) for (const func of controls) control(session.queue, func);
    return gathering;
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    await this.#inTurn(() => Promise.all([...this.#sessions.values()].map((session) => session.end())));
  }

  #with(deviceRef: string): GroupSession | undefined {
    return [...this.#sessions.values()].find(({ members }) => members.has(deviceRef));
  }

  async #open(accountId: string, links: DeviceLink[]): Promise<GroupSession> {
    const { speakers, places, outbound, ownUrl, log } = this.#options;
    const { missing } = this;
    const refs = new Set(links.map(({ ref }) => ref));
    const elsewhere = (await this.#others.ask('playing', accountId)).flatMap(({ value }) => value);
    const others = [...this.#own.playing(accountId), ...elsewhere].filter(({ members }) =>
      members.some((ref) => !refs.has(ref)),
    );
    if (missing.length > 0)
      throw new ApiError(
        409,
        'engine missing',
        `groups need more on the platform's machine: run \`sudo apt install ${missing.join(' ')}\``,
      );
    if (this.#isClosed) throw new ApiError(503, 'group failed', 'the platform is stopping');
    if (refs.size > MAX_MEMBERS) throw tooMany('speakers', `${MAX_MEMBERS} speakers can play together`);
    if (others.length >= MAX_PLAYING_PER_ACCOUNT)
      throw tooMany('groups', `${MAX_PLAYING_PER_ACCOUNT} of an account's groups can play at once`);
    const snapserver = await Snapserver.start(log).catch((error) => {
      throw new ApiError(503, 'group failed', `snapserver did not start: ${messageOf(error)}`);
    });
    const gate = new StreamGate(outbound);
    const session: GroupSession = new GroupSession({
      ...{ accountId, snapserver, gate, ownUrl },
      findSpeakers: (refs) => speakers.find(refs),
      onPlace: (place) => places.note(accountId, place),
      onEnd: () => this.#sessions.delete(session.id),
    });
    await gate
      .open()
      .then(() => this.drop([...refs]))
      .catch((error) => session.end().then(() => Promise.reject(error)));
    for (const ref of refs) session.members.set(ref, {});
    this.#sessions.set(session.id, session);
    return session;
  }
}

function factsOf({ id, members }: GroupSession): Playing {
  return { id, members: [...members.keys()] };
}
