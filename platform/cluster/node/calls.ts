import { writeJson } from '../../../src/base/long-integer.ts';
import { abortSignalOf, Cancellation, type CancelSignal } from '../../../src/mcp/wire/cancellation.ts';
import { nodeLost } from '../../base/errors.ts';
import { type Answer, invoke } from '../cluster.ts';
import type { Bus } from './bus.ts';
import { errorOf, type Fault, faultOf } from './faults.ts';

/** Functions and signals are looked for this deep in the arguments, as in `call.peer.push`. */
const MAX_DEPTH = 3;

/** The keys that lead from a call's arguments to one value. */
type Path = string[];
type Callback = (...args: unknown[]) => unknown;

/** A service's method, or a function that came with one of the receiver's own calls. */
type Target = { service: string; method: string } | { ofCall: number; callback: number };

interface Request {
  call: number;
  target: Target;
  /** By index. In an array, JSON would turn undefined into null. */
  args: Record<string, unknown>;
  callbacks?: Path[];
  signals?: Path[];
}

export type Frame = Request | { abort: number } | { answer: number; value?: unknown; fault?: Fault };

interface Pending {
  /** The nodes that have yet to answer. */
  awaited: Set<string>;
  callbacks: Callback[];
  onAnswer(node: string, value: unknown, error?: Error): void;
}

/** Calls between nodes. */
export class Calls {
  readonly services = new Map<string, object>();
  readonly #bus: Bus;
  readonly #isThere: (node: string) => boolean;
  readonly #pending = new Map<number, Pending>();
  /** Of the calls with a signal that run here, by their callers and numbers. */
  readonly #cancellations = new Map<string, Cancellation>();
  #last = 0;

  constructor(bus: Bus, isThere: (node: string) => boolean) {
    this.#bus = bus;
    this.#isThere = isThere;
  }

  call(node: string, target: Target, args: unknown[]): Promise<unknown> {
    if (!this.#isThere(node)) return Promise.reject(nodeLost());
    const [call, found] = [++this.#last, new References(args)];
    const abort = (): void => this.#send({ abort: call }, node);
    return new Promise((resolve, reject) => {
      this.#send({ call, target, args: { ...(args as object) }, ...found.paths }, node);
      this.#pending.set(call, {
        awaited: new Set([node]),
        callbacks: found.callbacks,
        onAnswer(_node, value, error): void {
          for (const signal of found.signals) signal.removeEventListener('abort', abort);
          if (error) reject(error);
          else resolve(value);
        },
      });
      for (const signal of found.signals) signal.aborted ? abort() : signal.addEventListener('abort', abort);
    });
  }

  /** Calls every node that listens, and gives the answers of `nodes`, less those that failed. */
  callAll(nodes: readonly string[], target: Target, args: unknown[]): Promise<Answer<unknown>[]> {
    const [call, awaited, answers] = [++this.#last, new Set(nodes), [] as Answer<unknown>[]];
    this.#send({ call, target, args: { ...(args as object) } });
    if (awaited.size === 0) return Promise.resolve(answers);
    return new Promise((resolve) => {
      const onAnswer = (node: string, value: unknown, error?: Error): void => {
        if (!error) answers.push({ node, value });
        if (awaited.size === 0) resolve(answers);
      };
      this.#pending.set(call, { awaited, callbacks: [], onAnswer });
    });
  }

  receive(from: string, frame: Frame): void {
    if ('call' in frame) void this.#run(from, frame);
    else if ('abort' in frame) this.#cancellations.get(`${from} ${frame.abort}`)?.abort();
    else this.#settle(frame.answer, from, frame.value, frame.fault && errorOf(frame.fault));
  }

  /** Fails the calls to a node that has gone, and cancels those from it. */
  forget(node: string): void {
    for (const call of this.#pending.keys()) this.#settle(call, node, undefined, nodeLost());
    for (const [key, cancellation] of this.#cancellations) if (key.startsWith(node)) cancellation.abort();
  }

  #settle(call: number, node: string, value: unknown, error: Error | undefined): void {
    const pending = this.#pending.get(call);
    if (!pending?.awaited.delete(node)) return;
    if (pending.awaited.size === 0) this.#pending.delete(call);
    pending.onAnswer(node, value, error);
  }

  /** The method begins before this returns, so calls begin in the order in which they were sent. */
  async #run(from: string, { call, target, args, callbacks = [], signals = [] }: Request): Promise<void> {
    const key = `${from} ${call}`;
    const cancellation = signals.length > 0 ? new Cancellation() : undefined;
    if (cancellation) this.#cancellations.set(key, cancellation);
    try {
      for (const path of signals) put(args, path, abortSignalOf(cancellation));
      for (const [callback, path] of callbacks.entries()) put(args, path, this.#stub(from, { ofCall: call, callback }));
      this.#send({ answer: call, value: await this.#invoke(target, Object.assign([], args)) }, from);
    } catch (error) {
      this.#send({ answer: call, fault: faultOf(error) }, from);
    } finally {
      this.#cancellations.delete(key);
    }
  }

  #invoke(target: Target, args: unknown[]): unknown {
    if ('service' in target) return invoke(this.services.get(target.service), target.method, args);
    const callback = this.#pending.get(target.ofCall)?.callbacks[target.callback];
    if (!callback) throw new Error('the call has ended');
    return callback(...args);
  }

  /** Whoever calls back with a notice, such as progress, does not look at the outcome. */
  #stub(node: string, target: Target): Callback {
    return (...args) => {
      const outcome = this.call(node, target, args);
      outcome.catch(() => {});
      return outcome;
    };
  }

  #send(frame: Frame, to?: string): void {
    this.#bus.send(writeJson(frame), to);
  }
}

/** The functions and signals in a call's arguments, which JSON does not carry. */
class References {
  readonly callbacks: Callback[] = [];
  readonly signals: CancelSignal[] = [];
  readonly paths: Pick<Request, 'callbacks' | 'signals'> = {};

  constructor(args: unknown[]) {
    this.#search(args, []);
  }

  #search(holder: object, path: Path): void {
    for (const [key, value] of Object.entries(holder)) {
      if (typeof value === 'function') {
        this.callbacks.push(value);
        this.paths.callbacks = [...(this.paths.callbacks ?? []), [...path, key]];
      } else if (value instanceof AbortSignal || value instanceof Cancellation) {
        this.signals.push(value);
        this.paths.signals = [...(this.paths.signals ?? []), [...path, key]];
      } else if (value?.constructor === Object && path.length + 1 < MAX_DEPTH) this.#search(value, [...path, key]);
    }
  }
}

function put(args: Record<string, unknown>, path: Path, value: unknown): void {
  const holder = path.slice(0, -1).reduce((outer, key) => outer[key] as Record<string, unknown>, args);
  holder[path.at(-1) ?? ''] = value;
}
