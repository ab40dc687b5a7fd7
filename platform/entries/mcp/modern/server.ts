import { randomUUID } from 'node:crypto';
import type { IncomingHttpHeaders, ServerResponse } from 'node:http';
import { ErrorCode, type JSONRPCRequest } from '@modelcontextprotocol/sdk/types.js';
import { heapSize, isObject, type JsonObject } from '../../../../src/base/json.ts';
import { faultOf, headerFault, SERVED_VERSIONS } from '../../../../src/mcp/server/modern-request.ts';
import { DISCOVER_METHOD, LISTEN_METHOD, needsInput } from '../../../../src/mcp/wire/modern.ts';
import { argumentHeaders, paramHeadersOf } from '../../../../src/mcp/wire/routing-headers.ts';
import type { Grant } from '../../../base/grant.ts';
import type { Memory } from '../../../base/memory.ts';
import type { Signer } from '../../../base/signer.ts';
import type { Cluster } from '../../../cluster/cluster.ts';
import type { Connections } from '../../../cluster/connections.ts';
import { RpcError } from '../../../gateway/core/errors.ts';
import { hopsOf, refuseLoop } from '../../../gateway/core/hops.ts';
import type { Call, Source } from '../../../gateway/core/source.ts';
import { CAPABILITIES, callerOf, type Envelope, LIST_OF, pageOf, REQUEST_BYTES } from '../serve.ts';
import { Listening } from './listening.ts';
import { OpenCall } from './open-call.ts';
import { ModernReply } from './reply.ts';
import { deadState, RequestStates } from './request-state.ts';

/** What we serve differs by agent, and can change at any moment. */
const NO_CACHING = { ttlMs: 0, cacheScope: 'private' };
const TAKES_INPUT = ['tools/call', 'prompts/get', 'resources/read'];

/** A request whose token has been checked. */
export interface Admitted {
  grant: Grant;
  envelope: Envelope;
  source: Source;
  /** Checks the token again, and throws if it has been revoked since. */
  confirm(): Promise<unknown>;
}

export interface ModernParts {
  cluster: Cluster;
  connections: Connections;
  memory: Memory;
  signer: Signer;
}

/** Serves the modern revision, in which each request stands alone. */
export class ModernServer {
  readonly #cluster: Cluster;
  readonly #connections: Connections;
  readonly #memory: Memory;
  readonly #signer: Signer;
  readonly #open = new Map<string, OpenCall>();

  constructor({ cluster, connections, memory, signer }: ModernParts) {
    this.#cluster = cluster;
    this.#connections = connections;
    this.#memory = memory;
    this.#signer = signer;
  }

  /** The other node that holds the call which this request goes on with, if one does. */
  nodeOf(request: JSONRPCRequest, grant: Grant): string | undefined {
    const held = new RequestStates(this.#signer, grant, request).find(request.params?.requestState)?.held;
    return held && this.#cluster.ownerOf(held);
  }

  async serve(request: JSONRPCRequest, response: ServerResponse, admitted: Admitted): Promise<void> {
    const { headers } = response.req;
    const reply = new ModernReply(request, response, this.#memory, admitted.grant.accountId);
    const fault = faultOf(request, headers);
    if (fault) return reply.fail(new RpcError(fault.code, fault.message, fault.data), 400);
    try {
      const hops = hopsOf(request.params ?? {});
      refuseLoop(hops);
      const call = { caller: callerOf(admitted.grant, admitted.envelope, `token-${admitted.grant.tokenId}`), hops };
      if (request.method === LISTEN_METHOD) await this.#listen(reply, call, admitted);
      else this.#call(reply, call, admitted, headers);
    } catch (error) {
      reply.fail(error);
    }
  }

  async #listen(reply: ModernReply, call: Call, { grant, source, confirm }: Admitted): Promise<void> {
    const listening = new Listening(grant, reply, source, this.#memory.sessions.holding(grant.accountId));
    reply.onClose(this.#connections.addClient(listening));
    await confirm();
    await listening.start(call);
  }

  #call(reply: ModernReply, base: Call, { grant, source, confirm }: Admitted, headers: IncomingHttpHeaders): void {
    const { request } = reply;
    const { _meta, inputResponses, requestState, ...params }: JsonObject = request.params ?? {};
    if (inputResponses !== undefined && !isObject(inputResponses))
      throw new RpcError(ErrorCode.InvalidParams, 'inputResponses must be an object');
    const states = new RequestStates(this.#signer, grant, request);
    const { held, upstream } = states.read(requestState);
    if (held) {
      if (!this.#open.has(held)) throw deadState();
      this.#open.get(held)?.resume(reply, inputResponses ?? {});
      return;
    }

    const takesInput = TAKES_INPUT.includes(request.method);
    const holding = this.#memory.requests.holding(grant.accountId);
    const open: OpenCall = new OpenCall(
      this.#cluster.own(randomUUID()),
      grant,
      reply,
      takesInput ? (id) => states.write({ held: id }) : undefined,
      () => {
        this.#open.delete(open.id);
        untrack();
        holding.release();
      },
    );
    const untrack = this.#connections.add(open);
    this.#open.set(open.id, open);
    const call: Call = {
      ...base,
      signal: open.signal,
      peer: open.peer,
      roundTrip: takesInput ? { inputResponses, requestState: upstream } : undefined,
      checkTool({ inputSchema }): void {
        const fault = headerFault(argumentHeaders(paramHeadersOf(inputSchema) ?? [], params.arguments), headers);
        if (fault) throw new RpcError(fault.code, fault.message);
      },
    };
    const work = async (): Promise<JsonObject> => {
      holding.grow(REQUEST_BYTES + heapSize(request));
      await confirm();
      const result = await answer(source, request.method, params, call);
      if (!needsInput(result)) return request.method === 'resources/read' ? { ...result, ...NO_CACHING } : result;
      const state = result.requestState === undefined ? undefined : String(result.requestState);
      return {
        resultType: result.resultType,
        inputRequests: result.inputRequests,
        requestState: states.write({ upstream: state }),
      };
    };
    open.finishWith(work());
  }
}

async function answer(source: Source, method: string, params: JsonObject, call: Call): Promise<JsonObject> {
  if (method === DISCOVER_METHOD)
    return { supportedVersions: SERVED_VERSIONS, capabilities: CAPABILITIES, ...NO_CACHING };
  const list = LIST_OF.get(method);
  if (list) return { ...pageOf(list, await source.list(list, call), params.cursor, call.hops ?? 0), ...NO_CACHING };
  return source.request(method, params, call);
}
