import {
  type ClientCapabilities,
  ErrorCode,
  InitializeRequestParamsSchema,
  type JSONRPCErrorResponse,
  type JSONRPCRequest,
  LATEST_PROTOCOL_VERSION,
  type LoggingLevel,
  type RequestId,
  SUPPORTED_PROTOCOL_VERSIONS,
} from '@modelcontextprotocol/sdk/types.js';
import { describeIssues } from '../../../src/base/errors.ts';
import type { JsonObject } from '../../../src/base/json.ts';
import { heapSize, isObject } from '../../../src/base/json.ts';
import { type Diagnosis, DOCTOR_METHOD, DOCTOR_MS, diagnosis } from '../../../src/linx/doctor.ts';
import { type Playable, queueAnswer } from '../../../src/linx/funcs.ts';
import {
  type DeviceState,
  declaresLinx,
  deviceState,
  LINX_CAPABILITY,
  PLACE_METHOD,
  type Place,
  PUSH_METHOD,
  placeReport,
  QUEUE_METHOD,
  type Report,
  report,
  STATE_METHOD,
} from '../../../src/linx/protocol.ts';
import type { ListName } from '../../../src/mcp/client/paging.ts';
import { type Handlers, Responder, type ServerTransport } from '../../../src/mcp/server/responder.ts';
import type { CancelSignal } from '../../../src/mcp/wire/cancellation.ts';
import type { Holding } from '../../base/budget.ts';
import type { Grant } from '../../base/grant.ts';
import type { Memory } from '../../base/memory.ts';
import type { Client, LinkedSpeaker } from '../../cluster/connections.ts';
import { listChangedMethod } from '../../gateway/connections/channel.ts';
import { RpcError } from '../../gateway/core/errors.ts';
import { hopsOf, refuseLoop } from '../../gateway/core/hops.ts';
import type { Call, Peer, Source } from '../../gateway/core/source.ts';
import {
  CAPABILITIES,
  callerOf,
  type Envelope,
  LIST_OF,
  logLevelOf,
  pageOf,
  RELAYED_MS,
  REQUEST_BYTES,
  reaches,
  SERVER_INFO,
} from './serve.ts';
import { Watches } from './watches.ts';

const ACKNOWLEDGE_MS = 10_000;
const FREE_STATE_BYTES = 4096;
const MAX_CAPABILITY_BYTES = 2048;

export type SessionTransport = ServerTransport<Envelope>;

/** What all sessions share. */
export interface SessionHost {
  memory: Memory;
  roles: { reported(speaker: LinkedSpeaker): void };
  places: { note(accountId: string, place: Place, ageMs: number): void };
}

/** One client's MCP session, over any transport. */
export class Session implements Handlers<Envelope>, Client, LinkedSpeaker {
  readonly grant: Grant;
  readonly transport: SessionTransport;
  readonly linkedAt = performance.now();
  state: DeviceState | undefined;
  /** The hash of the session's token, set once the database has confirmed that token with this session open. */
  provenHash: string | undefined;
  /** The base of the URLs that this client can reach. */
  readonly baseUrl: string;
  readonly #responder: Responder<Envelope>;
  readonly #source: Source;
  readonly #host: SessionHost;
  /** Charges the account's memory budget for a device state that is larger than usual. */
  #stateHolding: Holding | undefined;
  /** The client's capabilities. Undefined until the handshake. */
  #capabilities: ClientCapabilities | undefined;
  #watches: Watches | undefined;
  #logLevel: LoggingLevel | undefined;
  #onClose: (() => void) | undefined;

  constructor(grant: Grant, baseUrl: string, transport: SessionTransport, source: Source, host: SessionHost) {
    this.#host = host;
    this.baseUrl = baseUrl;
    this.grant = grant;
    this.transport = transport;
    this.#source = source;
    this.#responder = new Responder(transport, this);
  }

  get linkId(): string {
    return this.transport.sessionId;
  }

  get takesPushes(): boolean {
    return declaresLinx(this.#capabilities);
  }

  get speaker(): LinkedSpeaker | undefined {
    return this.takesPushes ? this : undefined;
  }

  open(onClose: () => void): Promise<void> {
    this.#onClose = onClose;
    return this.transport.start();
  }

  async push(result: JsonObject, turnId?: string, relatedRequestId?: RequestId): Promise<Report> {
    const options = { timeoutMs: ACKNOWLEDGE_MS, relatedRequestId };
    return report.parse(await this.#responder.ask(PUSH_METHOD, { result, turn_id: turnId }, options));
  }

  async queue(): Promise<Playable[]> {
    return queueAnswer.parse(await this.#responder.ask(QUEUE_METHOD, undefined, { timeoutMs: ACKNOWLEDGE_MS })).tracks;
  }

  async diagnose(): Promise<Diagnosis> {
    return diagnosis.parse(await this.#responder.ask(DOCTOR_METHOD, undefined, { timeoutMs: DOCTOR_MS }));
  }

  /** Tells the client that these lists may have changed, and renews its subscriptions, whose servers may have too. */
  announce(lists: readonly ListName[]): void {
    if (!this.#capabilities) return;
    for (const method of new Set(lists.map(listChangedMethod))) this.#responder.notify(method);
    if (lists.includes('resources')) this.#watches?.renew();
  }

  close(): void {
    void this.transport.close();
  }

  async answer(request: JSONRPCRequest, envelope: Envelope, signal: CancelSignal): Promise<JsonObject> {
    const holding = this.#host.memory.requests.holding(this.grant.accountId);
    holding.grow(REQUEST_BYTES + heapSize(request));
    try {
      const { method, params: given = {} } = request;
      const [hops, params] = [hopsOf(given), '_meta' in given ? withoutMeta(given) : given];
      refuseLoop(hops);
      const caller = callerOf(this.grant, envelope, this.transport.sessionId, this.state);
      const call: Call = { caller, signal, peer: this.#peer(request, signal), hops };
      if (method !== 'tools/call') return await this.#answer(method, params, call);
      return forLegacyClient(await this.#source.request(method, params, call));
    } finally {
      holding.release();
    }
  }

  async #answer(method: string, params: JsonObject, call: Call): Promise<JsonObject> {
    const list = LIST_OF.get(method);
    if (list) return pageOf(list, await this.#source.list(list, call), params.cursor, call.hops ?? 0);
    switch (method) {
      case 'initialize':
        return this.#welcome(params);
      case 'ping':
        return {};
      case 'resources/subscribe':
        this.#watches ??= new Watches(this.#source, this.#host.memory.sessions.holding(this.grant.accountId), (uri) =>
          this.#responder.notify('notifications/resources/updated', { uri }),
        );
        await this.#watches.add(params.uri, call);
        return {};
      case 'resources/unsubscribe':
        this.#watches?.remove(params.uri);
        return {};
      case 'logging/setLevel':
        this.#logLevel = logLevelOf(params.level);
        return {};
      default:
        return forLegacyClient(await this.#source.request(method, params, call));
    }
  }

  errorOf(thrown: unknown): JSONRPCErrorResponse['error'] {
    const { code, message, data } = RpcError.from(thrown);
    return { code, message, data };
  }

  notified(method: string, params: JsonObject | undefined): void {
    const place = method === PLACE_METHOD && this.grant.device && placeReport.safeParse(params).data;
    if (place) this.#host.places.note(this.grant.accountId, place, place.age_ms);
    const state = method === STATE_METHOD && this.grant.device && deviceState.safeParse(params).data;
    if (!state || !this.#hasRoomFor(state)) return;
    const hasNewRole = state.role_prompt !== this.state?.role_prompt;
    this.state = state;
    if (hasNewRole) this.#host.roles.reported(this);
  }

  sent(): void {
    this.#host.memory.wrote(this.grant.accountId, this.transport);
  }

  closed(): void {
    this.#watches?.clear();
    this.#stateHolding?.release();
    this.#host.memory.closed(this.grant.accountId, this.transport);
    this.#onClose?.();
  }

  #hasRoomFor(state: DeviceState): boolean {
    const extra = Math.max(0, heapSize(state) - FREE_STATE_BYTES);
    if (extra > 0) this.#stateHolding ??= this.#host.memory.sessions.holding(this.grant.accountId);
    return this.#stateHolding?.tryGrow(extra - this.#stateHolding.bytes) ?? true;
  }

  #welcome(params: JsonObject): JsonObject {
    const { data: hello, error } = InitializeRequestParamsSchema.safeParse(params);
    if (error) throw new RpcError(ErrorCode.InvalidParams, describeIssues(error));
    const { sampling, elicitation } = hello.capabilities;
    const used = { sampling, elicitation, ...(declaresLinx(hello.capabilities) && LINX_CAPABILITY) };
    if (heapSize(used) > MAX_CAPABILITY_BYTES)
      throw new RpcError(ErrorCode.InvalidParams, 'the sampling and elicitation capabilities are too large');
    this.#capabilities = used;
    const isKnown = SUPPORTED_PROTOCOL_VERSIONS.includes(hello.protocolVersion);
    const forDevice = this.takesPushes && { experimental: { linx: { owner: this.grant.accountId } } };
    return {
      protocolVersion: isKnown ? hello.protocolVersion : LATEST_PROTOCOL_VERSION,
      serverInfo: SERVER_INFO,
      capabilities: { ...LINX_CAPABILITY, ...CAPABILITIES, ...forDevice },
    };
  }

  #peer({ id, params }: JSONRPCRequest, asked: CancelSignal): Peer {
    const progressToken = params?._meta?.progressToken;
    const notify = (method: string, params: JsonObject): void => {
      if (!asked.aborted) this.#responder.notify(method, params, id);
    };
    return {
      capabilities: this.#capabilities ?? {},
      logLevel: this.#logLevel,
      progress:
        progressToken === undefined
          ? undefined
          : (params) => notify('notifications/progress', { ...params, progressToken }),
      log: (params) => {
        if (reaches(params.level, this.#logLevel)) notify('notifications/message', params);
      },
      push: this.takesPushes ? (result, turnId) => this.push(result, turnId, id) : undefined,
      request: async (method, params, signal) => {
        if (asked.aborted) throw new RpcError(ErrorCode.InvalidRequest, 'the call was cancelled');
        return this.#responder.ask(method, params, { timeoutMs: RELAYED_MS, signal, relatedRequestId: id });
      },
    };
  }
}

function withoutMeta({ _meta, ...params }: JsonObject): JsonObject {
  return params;
}

/** A modern server's structured content may be any JSON value, for which a legacy client would refuse the result. */
function forLegacyClient(result: JsonObject): JsonObject {
  const { structuredContent: data } = result;
  return data === undefined || isObject(data) ? result : { ...result, structuredContent: { result: data } };
}
