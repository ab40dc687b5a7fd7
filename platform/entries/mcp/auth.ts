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
import type { Connections } from '../../cluster/connections.ts';
import type { RateLimit } from '../../cluster/rate-limit.ts';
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

export interface Admission {
  grant: Grant;
  envelope: Envelope;
}

export interface McpAuthOptions {
  settings: PlatformSettings;
  tokens: Tokens;
  sessions: Sessions;
  connections: Connections;
  inFlight: InFlight;
  calls: RateLimit;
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
  readonly connections: Connections;
  readonly memory: Memory;
  readonly #options: McpAuthOptions;
  readonly #modern: ModernServer;

  constructor(options: McpAuthOptions) {
    this.sessions = options.sessions;
    this.memory = options.memory;
    this.connections = options.connections;
    const [agents, pipes] = [options.agents, options.pipes].map((source) => tracked(source, options.inFlight)) as [
      Source,
      Source,
    ];
    this.#options = { ...options, agents, pipes };
    this.#modern = new ModernServer(options.connections, options.memory, options.signer);
  }

  /**
   * A token is looked up once more after its session has opened, which leaves no gap: from then on, whatever revokes
   * it ends that session. So the session's later requests need only carry the same token.
   */
  admit(
    request: FastifyRequest,
    token: string,
    kinds: readonly Grant['kind'][],
    sessionId: string = '',
  ): Admission | Promise<Admission> {
    const [session, tokenHash] = [this.sessions.get(sessionId), hashOf(token)];
    if (session?.provenHash === tokenHash && kinds.includes(session.grant.kind) && !hasExpired(session.grant))
      return this.#admission(request, session.grant);
    return this.#options.tokens.grantOf(token, kinds).then((grant) => {
      if (session?.grant.tokenId === grant.tokenId && session.grant.agentId === grant.agentId) {
        session.provenHash = tokenHash;
        // An OAuth client's session goes on with its refreshed token.
        session.grant.expiresAt = grant.expiresAt;
      }
      return this.#admission(request, grant);
    });
  }

  #admission(request: FastifyRequest, grant: Grant): Admission {
    const baseUrl = baseUrlOf(request, this.#options.settings);
    const deviceId = idHeader(request, DEVICE_HEADER);
    if (grant.device && deviceId && deviceId.toLowerCase() !== grant.device.id.toLowerCase()) {
      throw forbidden(`this token belongs to the device "${grant.device.id}", not "${deviceId}"`);
    }
    return { grant, envelope: { baseUrl, deviceId, sessionId: idHeader(request, SESSION_HEADER) } };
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

  /** Counts the message against its token's rate limit, and throws when that is exceeded. */
  count({ tokenId }: Grant, message: JSONRPCMessage): void {
    if ('method' in message && message.method === PLACE_METHOD) this.#options.calls.take(`${tokenId} ${PLACE_METHOD}`);
    if (!isRequest(message)) return;
    if (COUNTED.test(message.method)) this.#options.calls.take(tokenId);
    // These have limits of their own, so that a long reply or a halting request does not use up the next turn.
    if (message.method === SPEAK_METHOD || message.method === HEAR_METHOD)
      this.#options.calls.take(`${tokenId} ${message.method}`);
  }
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
