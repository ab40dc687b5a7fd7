import type { JSONRPCMessage } from '@modelcontextprotocol/sdk/types.js';
import { LinkError } from '../wire/errors.ts';
import type { LinkTransport } from '../wire/transport.ts';
import { AnyRevisionTransport, KnownServer } from './any-revision.ts';
import type { HttpTransportOptions } from './http.ts';
import { SseClientTransport } from './sse.ts';
import { StreamableClientTransport } from './streamable.ts';

export type HttpKind = 'streamable' | 'sse';

/** Makes transports to one URL. When their kind is not given, it finds out, and remembers for as long as that works. */
export class HttpDialer {
  readonly #given: HttpKind | undefined;
  readonly #server = new KnownServer();
  #found: HttpKind | undefined;

  /** `likely` is tried first, when no `kind` is given. */
  constructor(kind?: HttpKind, likely?: HttpKind) {
    this.#given = kind;
    this.#found = likely;
  }

  /** `prefersSession` is as for `AnyRevisionTransport`. */
  transport(options: HttpTransportOptions, prefersSession?: boolean): LinkTransport {
    const create = (kind: HttpKind): LinkTransport =>
      kind === 'sse'
        ? new SseClientTransport(options)
        : new AnyRevisionTransport(new StreamableClientTransport(options), { server: this.#server, prefersSession });
    if (this.#given) return create(this.#given);
    const kinds: HttpKind[] = this.#found === 'sse' ? ['sse', 'streamable'] : ['streamable', 'sse'];
    return new FallbackTransport(create, kinds, (kind) => {
      this.#found = kind;
    });
  }
}

/** MCP's fallback rule: `initialize` is offered to one transport, and if the server turns that down, to the other. */
class FallbackTransport implements LinkTransport {
  onclose?: () => void;
  onerror?: (error: Error) => void;
  onmessage?: LinkTransport['onmessage'];
  onactivity?: () => void;

  readonly #create: (kind: HttpKind) => LinkTransport;
  readonly #kinds: HttpKind[];
  readonly #onFound: (kind: HttpKind) => void;
  #inner: LinkTransport | undefined;
  #chosen = false;
  #closed = false;

  constructor(create: (kind: HttpKind) => LinkTransport, kinds: HttpKind[], onFound: (kind: HttpKind) => void) {
    this.#create = create;
    this.#kinds = kinds;
    this.#onFound = onFound;
  }

  get failure(): LinkError | undefined {
    return this.#chosen ? this.#inner?.failure : undefined;
  }

  get isModern(): boolean {
    return this.#inner?.isModern === true;
  }

  async start(): Promise<void> {}

  setProtocolVersion(version: string): void {
    this.#inner?.setProtocolVersion?.(version);
  }

  async send(message: JSONRPCMessage): Promise<void> {
    return this.#inner ? this.#inner.send(message) : this.#open(message);
  }

  async #open(message: JSONRPCMessage): Promise<void> {
    const faults: LinkError[] = [];
    for (const kind of this.#kinds) {
      try {
        return await this.#try(kind, message);
      } catch (error) {
        if (this.#chosen || this.#closed || !mayBeWrongKind(error)) throw error;
        void this.#inner?.close();
        faults.push(error);
      }
    }
    // A 404 or a 405 only says that the server speaks the other transport, so the other error is the better one.
    throw (
      faults.find(({ status }) => status === 401 || status === 403) ??
      faults.findLast(({ status }) => status !== 404 && status !== 405) ??
      faults[0]
    );
  }

  async close(): Promise<void> {
    if (this.#closed) return;
    this.#closed = true;
    const closing = this.#inner?.close();
    this.onclose?.();
    await closing;
  }

  async #try(kind: HttpKind, first: JSONRPCMessage): Promise<void> {
    const inner = this.#create(kind);
    const choose = (): void => {
      this.#chosen = true;
      this.#onFound(kind);
      inner.onclose = () => void this.close();
    };
    inner.onactivity = () => this.onactivity?.();
    inner.onerror = (error) => this.onerror?.(error);
    inner.onmessage = (message) => {
      if (!this.#chosen) choose();
      this.onmessage?.(message);
    };
    this.#inner = inner;
    await inner.start();
    await inner.send(first);
    if (inner.failure) throw inner.failure;
    choose();
  }
}

function mayBeWrongKind(error: unknown): error is LinkError {
  return error instanceof LinkError && (error.fault === 'protocol' || (error.status ?? 429) !== 429);
}
