import { EventEmitter } from 'node:events';
import type { Allowance, Share } from '../base/allowance.ts';

type Method = (...args: never[]) => unknown;
type MethodName<Api> = { [Name in keyof Api]: Api[Name] extends Method ? Name : never }[keyof Api] & string;
type ArgsOf<Work> = Work extends (...args: infer Args) => unknown ? Args : never;
type ResultOf<Work> = Work extends (...args: never[]) => infer Result ? Awaited<Result> : never;

/** An object's methods, when they may run on another node. */
export type Remote<Api> = {
  [Name in MethodName<Api>]: (...args: ArgsOf<Api[Name]>) => Promise<ResultOf<Api[Name]>>;
};

export interface Answer<Value> {
  node: string;
  value: Value;
}

/**
 * The other nodes' ends of something that every node offers. Arguments and results travel as JSON. A call to one node
 * may also be given functions and abort signals, which work until it has ended. No call is ever sent twice.
 */
export interface Service<Api> {
  at(node: string): Remote<Api>;
  /** Waits for each other node until it answers or is gone. */
  ask<Name extends MethodName<Api>>(name: Name, ...args: ArgsOf<Api[Name]>): Promise<Answer<ResultOf<Api[Name]>>[]>;
  /** Resolves when each other node has done it, or else will serve nothing until it has been told. */
  tell<Name extends MethodName<Api>>(name: Name, ...args: ArgsOf<Api[Name]>): Promise<void>;
}

export interface ClusterEvents {
  joined: [node: string];
  left: [node: string];
  /** This node has lost touch with the others, who will take over what it held. */
  detached: [];
}

/** The nodes that serve one platform. This class is the platform of one process, and `node/` has the other kind. */
export class Cluster extends EventEmitter<ClusterEvents> {
  /** Names this process. It is empty for a platform of one. */
  readonly id: string = '';
  /** Loads again all that this node keeps of the database. */
  reload: () => Promise<void> = async () => {};

  get isAlone(): boolean {
    return this.id === '';
  }

  get peers(): readonly string[] {
    return [];
  }

  /** It knows of every change that was acknowledged a second ago or earlier. */
  get isCurrent(): boolean {
    return true;
  }

  /** False for a node that could not reach the database when it last tried. */
  get hasDatabase(): boolean {
    return true;
  }

  /** Call it once all services are offered. It resolves once this node has loaded what it keeps in memory. */
  start(): Promise<void> {
    return this.reload();
  }

  async close(): Promise<void> {}

  /** Gives a promise unless this node is current. That rejects unless it soon is. */
  whenCurrent(): Promise<void> | undefined {
    return undefined;
  }

  /** A change could not be applied here. */
  fallBehind(): void {}

  offer<Api extends object>(_name: string, _api: Api): Service<Api> {
    return {
      at: () => remote(() => Promise.reject(new Error('there is no other node'))),
      ask: async () => [],
      tell: async () => {},
    };
  }

  /** Offers methods that all run on one node: that which holds `role`. */
  offerOnce<Api extends object>(name: string, api: Api, role: string = name): Remote<Api> {
    const service = this.offer(name, api);
    return remote(async (method, args) => {
      const holder = this.isAlone ? undefined : await this.claim(role);
      return invoke(holder ? service.at(holder) : api, method, args);
    });
  }

  holds(_role: string): boolean {
    return true;
  }

  /** The other node that holds a role, if one does. */
  async holderOf(_role: string): Promise<string | undefined> {
    return undefined;
  }

  /** Like `holderOf`, but with no other holder this node takes the role, and keeps it until it loses NATS or the database. */
  async claim(_role: string): Promise<string | undefined> {
    return undefined;
  }

  /** No other node does work under this key meanwhile. The work must not ask for another lock. */
  exclusively<Result>(_key: string, work: () => Promise<Result>): Promise<Result> {
    return work();
  }

  /** Like `exclusively`, for work that must go on without the database. It waits a second at most for the lock. */
  inTurn<Result>(_key: string, work: () => Promise<Result>): Promise<Result> {
    return work();
  }

  /** Absent for a platform of one, which counts in its memory. It gives undefined while the database is down. */
  share?(share: Share): Promise<Allowance | undefined>;

  /** Marks an id as that of something in this node's memory. */
  own(id: string): string {
    return this.isAlone ? id : `${this.id}.${id}`;
  }

  /** The other node that made an id with `own`, if it is still there. */
  ownerOf(id: string): string | undefined {
    return this.peers.find((node) => id.startsWith(`${node}.`));
  }
}

export function remote<Api>(call: (method: string, args: unknown[]) => Promise<unknown>): Remote<Api> {
  const get = (_target: object, method: string): unknown => {
    return (...args: unknown[]) => call(method, args);
  };
  return new Proxy({}, { get }) as Remote<Api>;
}

export function invoke(api: object | undefined, method: string, args: unknown[]): unknown {
  const work = (api as Record<string, unknown> | undefined)?.[method];
  if (typeof work !== 'function') throw new Error(`this node has no method "${method}"`);
  return work.apply(api, args);
}
