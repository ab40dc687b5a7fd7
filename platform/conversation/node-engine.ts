import type { Caller } from '../base/caller.ts';
import type { Cluster, Service } from '../cluster/cluster.ts';
import type { Call } from '../gateway/core/source.ts';
import type { InFlight } from '../http/in-flight.ts';
import { Engine, type EngineOptions, TurnCancelled, type TurnInput, type TurnOutcome } from './engine.ts';

/** What a node holds of a conversation. */
interface Held {
  idleMs: number;
  isAsking: boolean;
}

interface TurnService {
  held(caller: Caller): Held | undefined;
  /** Undefined if the turn was cancelled. */
  turn(input: TurnInput, call: Call): Promise<TurnOutcome | undefined>;
}

/** The engine of one node of several. A turn is taken where the last one was, since that node has the open question. */
export class NodeEngine extends Engine {
  readonly #others: Service<TurnService>;

  constructor(options: EngineOptions, cluster: Cluster, inFlight: InFlight) {
    super(options);
    this.#others = cluster.offer<TurnService>('turns', {
      held: (caller) =>
        !inFlight.isDraining && cluster.isCurrent && cluster.hasDatabase ? this.#held(caller) : undefined,
      turn: (input, call) =>
        inFlight
          .track(async () => {
            await cluster.whenCurrent();
            return super.turn(input, call);
          })
          .catch((error) => (error instanceof TurnCancelled ? undefined : Promise.reject(error))),
    });
  }

  override async turn(input: TurnInput, call: Call): Promise<TurnOutcome> {
    const { caller, signal, peer, hops } = call;
    const node = (await this.#latest(caller))?.node;
    if (!node) return super.turn(input, call);
    const outcome = await this.#others.at(node).turn(input, { caller, signal, peer, hops });
    if (!outcome) throw new TurnCancelled('the turn was cancelled');
    return outcome;
  }

  override async isAsking(caller: Caller): Promise<boolean> {
    return (await this.#latest(caller))?.isAsking === true;
  }

  /** `node` is absent when that is this one. */
  async #latest(caller: Caller): Promise<(Held & { node?: string }) | undefined> {
    const own = this.#held(caller);
    const answers = await this.#others.ask('held', { ...caller, state: undefined });
    const all = [...(own ? [own] : []), ...answers.flatMap(({ node, value }) => (value ? [{ ...value, node }] : []))];
    return all.sort((a, b) => a.idleMs - b.idleMs)[0];
  }

  #held(caller: Caller): Held | undefined {
    const conversation = this.conversations.find(caller);
    return conversation && { idleMs: performance.now() - conversation.usedAt, isAsking: conversation.isAsking };
  }
}
