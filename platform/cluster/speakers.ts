import type { JsonObject } from '../../src/base/json.ts';
import { ApiError } from '../base/errors.ts';
import type { Cluster, Service } from './cluster.ts';
import type { Connections, LinkedSpeaker } from './connections.ts';

/** A speaker as another node is told of it. Its link's age stands for `linkedAt`, as nodes' clocks differ. */
type Snapshot = Pick<LinkedSpeaker, 'grant' | 'baseUrl' | 'board' | 'state' | 'linkId'> & {
  ref: string;
  ageMs: number;
};

/** What each node offers of the speakers that are linked to it. */
class OwnSpeakers {
  readonly #connections: Connections;

  constructor(connections: Connections) {
    this.#connections = connections;
  }

  snapshots(refs: readonly string[]): Snapshot[] {
    return refs.flatMap((ref) => {
      const speaker = this.#connections.speakerOf(ref);
      if (!speaker) return [];
      const { grant, baseUrl, board, state, linkId, linkedAt } = speaker;
      return [{ ref, grant, baseUrl, board, state, linkId, ageMs: performance.now() - linkedAt }];
    });
  }

  push(ref: string, result: JsonObject): ReturnType<LinkedSpeaker['push']> {
    return this.#linked(ref).push(result);
  }

  queue(ref: string): ReturnType<LinkedSpeaker['queue']> {
    return this.#linked(ref).queue();
  }

  diagnose(ref: string): ReturnType<LinkedSpeaker['diagnose']> {
    return this.#linked(ref).diagnose();
  }

  #linked(ref: string): LinkedSpeaker {
    const speaker = this.#connections.speakerOf(ref);
    if (!speaker) throw new ApiError(409, 'device offline', 'its link has just ended. Nothing was sent');
    return speaker;
  }
}

/** Finds speakers on any node. It asks each time, so no node keeps a copy that could go stale. */
export class Speakers {
  readonly #connections: Connections;
  readonly #others: Service<OwnSpeakers>;

  constructor(connections: Connections, cluster: Cluster) {
    this.#connections = connections;
    this.#others = cluster.offer('speakers', new OwnSpeakers(connections));
  }

  /** Its link to this node, which may be an old one that lingers. */
  here(ref: string): LinkedSpeaker | undefined {
    return this.#connections.speakerOf(ref);
  }

  async of(ref: string): Promise<LinkedSpeaker | undefined> {
    return (await this.find([ref])).get(ref);
  }

  /** The newest link of each of these devices that has one. */
  async find(refs: readonly string[]): Promise<Map<string, LinkedSpeaker>> {
    const askedAt = performance.now();
    const answers = await this.#others.ask('snapshots', refs);
    const found = new Map<string, LinkedSpeaker>();
    for (const ref of refs) {
      const speaker = this.here(ref);
      if (speaker) found.set(ref, speaker);
    }
    for (const { node, value: snapshots } of answers) {
      const there = this.#others.at(node);
      for (const { ref, ageMs, ...facts } of snapshots) {
        const linkedAt = askedAt - ageMs;
        if (linkedAt < (found.get(ref)?.linkedAt ?? linkedAt)) continue;
        found.set(ref, {
          ...facts,
          linkedAt,
          push: (result) => there.push(ref, result),
          queue: () => there.queue(ref),
          diagnose: () => there.diagnose(ref),
        });
      }
    }
    return found;
  }
}
