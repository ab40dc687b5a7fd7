import type { AuthInfo } from '@modelcontextprotocol/sdk/server/auth/types.js';
import { Server } from '@modelcontextprotocol/sdk/server/index.js';
import type { RequestHandlerExtra } from '@modelcontextprotocol/sdk/shared/protocol.js';
import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import {
  ErrorCode,
  type LoggingLevel,
  LoggingLevelSchema,
  type Notification,
  type Request,
  type RequestId,
} from '@modelcontextprotocol/sdk/types.js';
import type { JsonObject } from '../../src/json.ts';
import { type Diagnosis, DOCTOR_METHOD, DOCTOR_MS, diagnosis } from '../../src/linx/doctor.ts';
import {
  type DeviceState,
  deviceState,
  LINX_CAPABILITY,
  PUSH_METHOD,
  type Report,
  report,
  STATE_METHOD,
} from '../../src/linx/protocol.ts';
import { LIST_NAMES, LISTS, type ListName } from '../../src/mcp/paging.ts';
import { anyResult, noSchemaCompiler } from '../../src/mcp/sdk.ts';
import { VERSION } from '../../src/version.ts';
import type { Grant } from '../accounts/tokens.ts';
import type { Caller } from './caller.ts';
import { listChangedMethod } from './channel.ts';
import { RpcError } from './errors.ts';
import { hopsOf, refuseLoop } from './hops.ts';
import { pageOf } from './pages.ts';
import type { Call, Peer, Source } from './source.ts';
import { Watches } from './watches.ts';

const ACKNOWLEDGE_MS = 10_000;

const SERVER_OPTIONS = {
  jsonSchemaValidator: noSchemaCompiler,
  capabilities: {
    ...LINX_CAPABILITY,
    tools: { listChanged: true },
    prompts: { listChanged: true },
    resources: { listChanged: true, subscribe: true },
    completions: {},
    logging: {},
  },
};

const LIST_OF = new Map<string, ListName>(LIST_NAMES.map((list) => [LISTS[list].method, list]));

/** What one HTTP request adds to its session's grant. */
export interface Envelope {
  baseUrl: string;
  deviceId?: string;
  sessionId?: string;
}

export type SessionTransport = Transport & { sessionId: string };
type Extra = RequestHandlerExtra<Request, Notification>;

/** One client's MCP session, over any transport. */
export class Session {
  readonly grant: Grant;
  readonly transport: SessionTransport;
  state: DeviceState | undefined;
  /** Of its token, once the database has vouched for that with this session open. */
  provenHash: string | undefined;
  /** The base of the URLs that this client can reach. */
  readonly baseUrl: string;
  readonly #server = new Server({ name: 'linxbox', version: VERSION }, SERVER_OPTIONS);
  readonly #source: Source;
  #watches: Watches | undefined;
  #logLevel: LoggingLevel | undefined;

  constructor(grant: Grant, baseUrl: string, transport: SessionTransport, source: Source) {
    this.baseUrl = baseUrl;
    this.grant = grant;
    this.transport = transport;
    this.#source = source;
    // The SDK's typed handlers would check, and so narrow, what passes through.
    this.#server.removeRequestHandler('logging/setLevel');
    this.#server.fallbackRequestHandler = ({ method, params = {} }, extra) =>
      this.#answer(method, params, extra).catch((error) => {
        throw RpcError.from(error);
      });
    this.#server.fallbackNotificationHandler = async ({ method, params }) => {
      if (method === STATE_METHOD && grant.device) this.state = deviceState.safeParse(params).data ?? this.state;
    };
  }

  /** How an `Envelope` travels with a message through the SDK. */
  static carry(envelope: Envelope): { authInfo: AuthInfo } {
    return { authInfo: { token: '', clientId: '', scopes: [], extra: { envelope } } };
  }

  get takesPushes(): boolean {
    return this.#server.getClientCapabilities()?.experimental?.linx !== undefined;
  }

  async open(onClose: () => void): Promise<void> {
    this.#server.onclose = () => {
      this.#watches?.clear();
      onClose();
    };
    await this.#server.connect(this.transport);
  }

  push(result: JsonObject, turnId?: string, relatedRequestId?: RequestId): Promise<Report> {
    const params = { result, turn_id: turnId };
    return this.#server.request({ method: PUSH_METHOD, params }, report, { timeout: ACKNOWLEDGE_MS, relatedRequestId });
  }

  examine(): Promise<Diagnosis> {
    return this.#server.request({ method: DOCTOR_METHOD }, diagnosis, { timeout: DOCTOR_MS });
  }

  /** These lists may have changed, and so may the servers behind this client's subscriptions. */
  announce(lists: readonly ListName[]): void {
    if (!this.#server.getClientVersion()) return;
    for (const method of new Set(lists.map(listChangedMethod))) this.#notify({ method });
    if (lists.includes('resources')) this.#watches?.renew();
  }

  close(): void {
    void this.transport.close();
  }

  async #answer(method: string, { _meta, ...params }: JsonObject, extra: Extra): Promise<JsonObject> {
    const hops = hopsOf({ _meta });
    refuseLoop(hops);
    const caller = this.#caller(extra.authInfo?.extra?.envelope as Envelope);
    const call: Call = { caller, signal: extra.signal, peer: this.#peer(extra), hops };
    const list = LIST_OF.get(method);
    if (list) return pageOf(list, await this.#source.list(list, call), params.cursor, hops);
    switch (method) {
      case 'resources/subscribe':
        this.#watches ??= new Watches(this.#source, (uri) =>
          this.#notify({ method: 'notifications/resources/updated', params: { uri } }),
        );
        await this.#watches.add(params.uri, call);
        return {};
      case 'resources/unsubscribe':
        this.#watches?.remove(params.uri);
        return {};
      case 'logging/setLevel': {
        const level = LoggingLevelSchema.safeParse(params.level).data;
        if (!level) throw new RpcError(ErrorCode.InvalidParams, `level must be one of ${LoggingLevelSchema.options}`);
        this.#logLevel = level;
        return {};
      }
      default:
        return this.#source.request(method, params, call);
    }
  }

  #peer({ _meta, requestId, sendNotification, sendRequest }: Extra): Peer {
    const progressToken = _meta?.progressToken;
    const notify = (method: string, params: JsonObject): void =>
      void sendNotification({ method, params }).catch(() => {});
    const rank = (level: unknown): number => LoggingLevelSchema.options.indexOf(level as LoggingLevel);
    return {
      capabilities: this.#server.getClientCapabilities() ?? {},
      logLevel: this.#logLevel,
      progress:
        progressToken === undefined
          ? undefined
          : (params) => notify('notifications/progress', { ...params, progressToken }),
      log: (params) => {
        if (rank(params.level) >= rank(this.#logLevel)) notify('notifications/message', params);
      },
      push: this.takesPushes ? (result, turnId) => this.push(result, turnId, requestId) : undefined,
      request: (method, params, signal) => sendRequest({ method, params }, anyResult, { signal }),
    };
  }

  /** A client that has gone needs no news. */
  #notify(notification: Notification): void {
    this.#server.notification(notification).catch(() => {});
  }

  #caller({ baseUrl, deviceId, sessionId }: Envelope): Caller {
    const { accountId, agentId, device } = this.grant;
    return {
      accountId,
      agentId,
      deviceId: device?.id ?? deviceId ?? this.transport.sessionId,
      deviceRef: device?.ref,
      sessionId: sessionId ?? this.transport.sessionId,
      baseUrl,
      language: this.state?.language ?? 'en',
      state: this.state,
    };
  }
}
