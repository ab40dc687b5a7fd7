import type { ServerResponse } from 'node:http';
import { isIP } from 'node:net';
import type { JSONRPCMessage, JSONRPCRequest } from '@modelcontextprotocol/sdk/types.js';
import type { FastifyRequest } from 'fastify';
import { DEVICE_HEADER, HEAR_METHOD, PLACE_METHOD, SESSION_HEADER, SPEAK_METHOD } from '../../../src/linx/protocol.ts';
import { isRequest } from '../../../src/mcp/wire/messages.ts';
import { ApiError, forbidden, invalidId } from '../../base/errors.ts';
import { type Grant, hasExpired } from '../../base/grant.ts';
import type { Memory } from '../../base/memory.ts';
import type { PlatformSettings } from '../../base/settings.ts';
import type { Signer } from '../../base/signer.ts';
import type { Cluster } from '../../cluster/cluster.ts';
import type { Connections } from '../../cluster/connections.ts';
import type { Limit } from '../../cluster/shared-limit.ts';
import type { Source } from '../../gateway/core/source.ts';
import { baseUrlOf } from '../../http/app.ts';
import type { InFlight } from '../../http/in-flight.ts';
import { issuerOf, RESOURCE_METADATA_PATH } from '../../http/oauth-issuer.ts';
import { hashOf, type Tokens } from '../../registry/accounts/tokens.ts';
import type { Places } from '../../registry/devices/places.ts';
import type { RoleSources } from '../../registry/devices/role-sources.ts';
import { ModernServer } from './modern/server.ts';
import type { Envelope } from './serve.ts';
import { Session, type SessionTransport } from './session.ts';
import type { Sessions } from './sessions.ts';

/** The methods that count against the rate limit. Lists do not, as they come from our cache. */
const COUNTED = /^(tools\/call|prompts\/get|resources\/(read|subscribe)|subscriptions\/listen|completion\/complete)$/;

export type Kinds = readonly Grant['kind'][];

export interface Admission {
  grant: Grant;
  envelope: Envelope;
}

export interface McpAuthOptions {
  settings: PlatformSettings;
  tokens: Tokens;
  sessions: Sessions;
  cluster: Cluster;
  connections: Connections;
  inFlight: InFlight;
  calls: Limit;
  memory: Memory;
  signer: Signer;
  roles: RoleSources;
  places: Places;
  /** The source that a device token or an agent token reaches. */
  agents: Source;
  /** The source that a proxy token reaches. */
  pipes: Source;
}

/** The way in for MCP clients, whatever their transport: who they are, what they reach, and how often. */
export class McpAuth {
  readonly sessions: Sessions;
  readonly cluster: Cluster;
  readonly connections: Connections;
  readonly memory: Memory;
  readonly #options: McpAuthOptions;
  readonly #modern: ModernServer;

  constructor(options: McpAuthOptions) {
    this.sessions = options.sessions;
    this.cluster = options.cluster;
    this.memory = options.memory;
    this.connections = options.connections;
    const [agents, pipes] = [options.agents, options.pipes].map((source) => tracked(source, options.inFlight)) as [
      Source,
      Source,
    ];
    this.#options = { ...options, agents, pipes };
    this.#modern = new ModernServer(options);
  }

  admit(request: FastifyRequest, token: string, kinds: Kinds, sessionId: string = ''): Admission | Promise<Admission> {
    const grant = this.grantOf(token, kinds, sessionId);
    if (grant instanceof Promise) return grant.then((found) => admissionOf(found, this.envelopeOf(request)));
    return admissionOf(grant, this.envelopeOf(request));
  }

  /**
   * A token is looked up once more after its session has opened, which leaves no gap: from then on, whatever revokes
   * it ends that session. So the session's later requests need only carry the same token.
   */
  grantOf(token: string, kinds: Kinds, sessionId: string): Grant | Promise<Grant> {
    const [session, tokenHash] = [this.sessions.get(sessionId), hashOf(token)];
    if (session?.provenHash === tokenHash && kinds.includes(session.grant.kind) && !hasExpired(session.grant))
      return session.grant;
    return this.#options.tokens.grantOf(token, kinds).then((grant) => {
      if (session?.grant.tokenId === grant.tokenId && session.grant.agentId === grant.agentId) {
        session.provenHash = tokenHash;
        // An OAuth client's session goes on with its refreshed token.
        session.grant.expiresAt = grant.expiresAt;
      }
      return grant;
    });
  }

  envelopeOf(request: FastifyRequest): Envelope {
    const baseUrl = baseUrlOf(request, this.#options.settings);
    return { baseUrl, deviceId: idHeader(request, DEVICE_HEADER), sessionId: idHeader(request, SESSION_HEADER) };
  }

  /** Has a 401 from `/mcp` tell an OAuth client where to sign in. */
  withChallenge(error: unknown, request: FastifyRequest): unknown {
    if (!(error instanceof ApiError) || error.status !== 401) return error;
    const issuer = issuerOf(request, this.#options.settings);
    if (issuer)
      error.challenge = `Bearer resource_metadata="${issuer.replaceAll('"', '%22')}${RESOURCE_METADATA_PATH}/mcp"`;
    return error;
  }

  /** A web page can point its own name at us, so a name counts as ours only if `--public-url` says so. */
  refuseForeignOrigin(request: FastifyRequest): void {
    const { origin } = request.headers;
    if (origin === undefined) return;
    const { settings } = this.#options;
    const ours = new URL(baseUrlOf(request, settings));
    const isSure = settings.publicUrl || isIP(ours.hostname) || /^\[|^localhost$|\.local$/.test(ours.hostname);
    if (!isSure || origin !== ours.origin) throw forbidden('MCP takes no requests from other origins');
  }

  open({ grant, envelope }: Admission, transport: SessionTransport): Promise<void> {
    return this.sessions.open(new Session(grant, envelope.baseUrl, transport, this.#sourceOf(grant), this.#options));
  }

  /** Answers a modern request. Its token is looked up once more when a revocation would end it, as for a session. */
  serveModern(
    { grant, envelope }: Admission,
    token: string,
    request: JSONRPCRequest,
    response: ServerResponse,
  ): Promise<void> {
    const confirm = (): Promise<Grant> => this.#options.tokens.grantOf(token, [grant.kind]);
    return this.#modern.serve(request, response, { grant, envelope, source: this.#sourceOf(grant), confirm });
  }

  #sourceOf({ kind }: Grant): Source {
    return kind === 'proxy' ? this.#options.pipes : this.#options.agents;
  }

  /** The other node that holds the call which a modern request goes on with, if one does. */
  nodeOf(request: JSONRPCRequest, grant: Grant): string | undefined {
    return this.cluster.isAlone ? undefined : this.#modern.nodeOf(request, grant);
  }

  /** Counts the message against its token's rate limit. It refuses as `Limit.take` does. */
  count({ tokenId }: Grant, message: JSONRPCMessage): Promise<void> | undefined {
    const [{ calls }, method] = [this.#options, 'method' in message ? message.method : ''];
    if (method === PLACE_METHOD) return calls.take(`${tokenId} ${method}`);
    if (!isRequest(message)) return undefined;
    if (COUNTED.test(method)) return calls.take(tokenId);
    // These have limits of their own, so that a long reply or a halting request does not use up the next turn.
    return method === SPEAK_METHOD || method === HEAR_METHOD ? calls.take(`${tokenId} ${method}`) : undefined;
  }
}

export function admissionOf(grant: Grant, envelope: Envelope): Admission {
  const { deviceId } = envelope;
  if (grant.device && deviceId && deviceId.toLowerCase() !== grant.device.id.toLowerCase())
    throw forbidden(`this token belongs to the device "${grant.device.id}", not "${deviceId}"`);
  return { grant, envelope };
}

function idHeader(request: FastifyRequest, name: string): string | undefined {
  const value = String(request.headers[name.toLowerCase()] ?? '');
  if (!/^[ -~]{0,128}$/.test(value)) throw invalidId(`${name} may hold up to 128 ASCII characters`);
  return value || undefined;
}

/** Wraps a source, so that a shutdown waits for its requests. */
function tracked(source: Source, inFlight: InFlight): Source {
  return {
    list: (...args) => source.list(...args),
    subscribe: (...args) => source.subscribe(...args),
    request: (...args) => inFlight.track(() => source.request(...args)),
  };
}
