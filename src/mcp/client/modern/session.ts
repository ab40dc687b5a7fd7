import {
  ErrorCode,
  type JSONRPCMessage,
  type JSONRPCRequest,
  type JSONRPCResponse,
  type RequestId,
} from '@modelcontextprotocol/sdk/types.js';
import { messageOf } from '../../../base/errors.ts';
import { isObject, type JsonObject } from '../../../base/json.ts';
import { cancels, isRequest } from '../../wire/messages.ts';
import { ACKNOWLEDGED_METHOD, DISCOVER_METHOD, HEADER_MISMATCH, META, metaOf, needsInput } from '../../wire/modern.ts';
import { argumentHeaders, type ParamHeader, paramHeadersOf } from '../../wire/routing-headers.ts';
import { listAll } from '../paging.ts';
import type { Exchange, Exchanges } from './exchanges.ts';
import { Listener } from './listener.ts';

/** A server that keeps renaming its tools must not fill the memory. One that was forgotten costs its call a list. */
const MAX_ANNOTATED_TOOLS = 1000;

/** The annotated arguments of a server's tools, by the tool's name. A tool that has none is left out. */
export type ToolHeaders = Map<unknown, ParamHeader[]>;

type Answer = { result: JsonObject } | { error: { code: number; message: string } };

/** Plays a legacy session's part for a modern server, so that the client above needs to know only one kind. */
export class ModernSession {
  readonly #exchanges: Exchanges;
  readonly #toolHeaders: ToolHeaders | undefined;
  readonly #deliver: (message: JSONRPCMessage) => void;
  readonly #listener: Listener;
  /** The client's requests that have no reply yet, each with what was last sent for it. */
  readonly #running = new Map<RequestId, Exchange | undefined>();
  #listening: Promise<unknown> | undefined;
  #logLevel: unknown;

  /** `toolHeaders` is undefined on a transport that has no headers. */
  constructor(
    exchanges: Exchanges,
    capabilities: JsonObject,
    toolHeaders: ToolHeaders | undefined,
    deliver: (message: JSONRPCMessage) => void,
  ) {
    this.#exchanges = exchanges;
    this.#toolHeaders = toolHeaders;
    this.#deliver = deliver;
    this.#listener = new Listener(exchanges, capabilities, (method, params) =>
      deliver({ jsonrpc: '2.0', method, params }),
    );
  }

  /** Takes a message of the client's. It rejects if a request got no reply. */
  async send(message: JSONRPCMessage): Promise<void> {
    const cancelled = cancels(message);
    if (cancelled !== undefined) {
      this.#running.get(cancelled)?.cancel();
      this.#running.delete(cancelled);
    }
    if ('method' in message && message.method === 'notifications/initialized') this.#listening = this.#listener.start();
    if (!isRequest(message)) return;
    const { id } = message;
    this.#running.set(id, undefined);
    try {
      const answer = await this.#answer(message);
      if (this.#running.has(id)) this.#deliver({ ...answer, jsonrpc: '2.0', id });
    } catch (error) {
      if (this.#running.has(id)) throw error;
    } finally {
      this.#running.delete(id);
    }
  }

  /** Takes a message of the server's that is no reply. */
  receive(message: JSONRPCMessage): void {
    if (!('method' in message) || isRequest(message)) return;
    if (message.method !== ACKNOWLEDGED_METHOD) this.#deliver(message);
    else this.#listener.acknowledged(metaOf(message.params)[META.subscription], message.params?.notifications);
  }

  async #answer(request: JSONRPCRequest): Promise<Answer> {
    const { method, params = {} } = request;
    switch (method) {
      case 'ping':
        await this.#ask({ ...request, method: DISCOVER_METHOD });
        return { result: {} };
      case 'logging/setLevel':
        this.#logLevel = params.level;
        return { result: {} };
      case 'resources/subscribe':
        return outcomeOf(this.#listener.watch(String(params.uri)));
      case 'resources/unsubscribe':
        return outcomeOf(this.#listener.unwatch(String(params.uri)));
      default:
        return this.#relay(request);
    }
  }

  async #relay(request: JSONRPCRequest): Promise<Answer> {
    // A change between a list and the start of listening would go unnoticed.
    if (request.method.endsWith('/list')) await this.#listening;
    let reply = await this.#ask(request);
    // The call was turned away unrun, for a header that only the tool's present schema tells of.
    if ('error' in reply && reply.error.code === HEADER_MISMATCH && request.method === 'tools/call') {
      await this.#listTools(request);
      reply = await this.#ask(request);
    }
    if ('error' in reply) return reply;
    if (request.method === 'tools/list') this.#noteTools(reply.result);
    return { result: needsInput(reply.result) ? reply.result : withoutEnvelope(reply.result) };
  }

  #ask({ id, method, params = {} }: JSONRPCRequest): Promise<JSONRPCResponse> {
    if (!this.#running.has(id)) return Promise.reject(new Error('the call was cancelled'));
    const annotated = method === 'tools/call' ? this.#toolHeaders?.get(params.name) : undefined;
    const _meta = { [META.logLevel]: this.#logLevel, ...params._meta };
    const headers = annotated && argumentHeaders(annotated, params.arguments);
    const exchange = this.#exchanges.send(method, { ...params, _meta }, headers);
    this.#running.set(id, exchange);
    return exchange.reply;
  }

  async #listTools({ id }: JSONRPCRequest): Promise<void> {
    const request = async (method: string, params: JsonObject | undefined): Promise<JsonObject> => {
      const reply = await this.#ask({ jsonrpc: '2.0', id, method, params });
      return 'result' in reply ? this.#noteTools(reply.result) : {};
    };
    await listAll({ request }, 'tools');
  }

  /** Remembers which arguments go into headers, and takes out the tools whose annotations are void. */
  #noteTools(page: JsonObject): JsonObject {
    const known = this.#toolHeaders;
    if (!known || !Array.isArray(page.tools)) return page;
    page.tools = page.tools.filter(isObject).filter(({ name, inputSchema }) => {
      const annotated = paramHeadersOf(inputSchema);
      known.delete(name);
      if (annotated?.length && typeof name === 'string') known.set(name, annotated);
      return annotated !== undefined;
    });
    for (const name of known.keys()) if (known.size > MAX_ANNOTATED_TOOLS) known.delete(name);
    return page;
  }
}

function outcomeOf(work: Promise<void>): Promise<Answer> {
  return work.then(
    () => ({ result: {} }),
    (error) => ({ error: { code: ErrorCode.InternalError, message: messageOf(error) } }),
  );
}

/** A result without what describes this one hop: its type, its caching hints and its server's name. */
function withoutEnvelope({ resultType: _type, ttlMs: _ttl, cacheScope: _scope, ...result }: JsonObject): JsonObject {
  const { [META.server]: _server, ...meta } = metaOf(result);
  if (Object.keys(meta).length > 0) result._meta = meta;
  else delete result._meta;
  return result;
}
