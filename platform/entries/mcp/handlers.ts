// What each HTTP request of MCP's transports does, once it has been admitted.
import { randomUUID } from 'node:crypto';
import {
  type JSONRPCMessage,
  JSONRPCMessageSchema,
  SUPPORTED_PROTOCOL_VERSIONS,
} from '@modelcontextprotocol/sdk/types.js';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { SseServerTransport } from '../../../src/mcp/server/sse.ts';
import { StreamableServerTransport } from '../../../src/mcp/server/streamable.ts';
import { isRequest } from '../../../src/mcp/wire/messages.ts';
import { LISTEN_METHOD } from '../../../src/mcp/wire/modern.ts';
import { ApiError, forbidden, invalidBody } from '../../base/errors.ts';
import type { Relay } from '../../cluster/relay.ts';
import { folderOf } from '../../http/app.ts';
import { bearerOf, proxyTokenOf } from '../../http/bearer.ts';
import type { InFlight } from '../../http/in-flight.ts';
import type { Admission, McpAuth } from './auth.ts';
import type { Envelope } from './serve.ts';

const MAX_BATCH = 100;

export interface McpRouteParts {
  auth: McpAuth;
  relay: Relay;
  inFlight: InFlight;
}

export type Handler = (
  parts: McpRouteParts,
  admission: Admission,
  request: FastifyRequest,
  reply: FastifyReply,
) => unknown;

/** A stop waits for a POST, as it does for a call. */
export function relayed(
  { relay, inFlight }: McpRouteParts,
  node: string,
  request: FastifyRequest,
  reply: FastifyReply,
): Promise<void> {
  const send = (): Promise<void> => relay.request(node, request, reply);
  return request.method === 'POST' ? inFlight.track(send) : send();
}

export const openSse: Handler = async ({ auth }, admission, request, reply) => {
  auth.sessions.makeRoom(admission.grant, await auth.sessions.countElsewhere(admission.grant));
  const sessionId = auth.cluster.own(randomUUID());
  const endpoint = `${folderOf(request, 'mcp')}/message?sessionId=${sessionId}`;
  await auth.open(admission, new SseServerTransport(reply.hijack().raw, { sessionId, endpoint }));
};

export const postSse: Handler = ({ auth }, admission, request, reply) =>
  receiveSse(auth, admission, sessionIdOf(request), request.body)?.then(() => accept(reply)) ?? accept(reply);

/** Gives a promise only if the rate limit must be asked first. */
export function receiveSse(
  auth: McpAuth,
  admission: Admission,
  sessionId: string,
  body: unknown,
): Promise<void> | undefined {
  const transport = transportOf(auth, admission, sessionId, SseServerTransport<Envelope>);
  const message = messageOf(body);
  const receive = (): undefined => void transport.receive(message, admission.envelope);
  return auth.count(admission.grant, message)?.then(receive) ?? receive();
}

/** The writes of one turn of the event loop go out together, which wakes their readers less often. */
export function accept(reply: FastifyReply): void {
  const { raw } = reply.hijack();
  setImmediate(() => raw.writeHead(202, ['Content-Length', '0']).end());
}

export const postModern: Handler = async (parts, admission, request, reply) => {
  const [{ auth, relay }, { grant }, message] = [parts, admission, messageOf(request.body)];
  if (!isRequest(message)) return reply.status(202).send();
  const node = auth.nodeOf(message, grant);
  if (node && relay.mayRelay(request)) return relayed(parts, node, request, reply);
  await auth.count(grant, message);
  if (message.method === LISTEN_METHOD) auth.sessions.makeRoom(grant, await auth.sessions.countElsewhere(grant));
  const token = grant.kind === 'proxy' ? proxyTokenOf(request) : bearerOf(request.headers.authorization);
  return auth.serveModern(admission, token, message, reply.hijack().raw);
};

export const postStreamable: Handler = async ({ auth }, admission, request, reply) => {
  const { grant, envelope } = admission;
  const { body } = request;
  const isBatch = Array.isArray(body);
  if (isBatch && (body.length === 0 || body.length > MAX_BATCH)) {
    throw invalidBody(`a batch must hold from 1 to ${MAX_BATCH} messages`);
  }
  const messages = [body].flat().map(messageOf);
  const requests = messages.filter(isRequest);

  let transport: StreamableServerTransport<Envelope>;
  if (requests[0]?.method === 'initialize') {
    auth.sessions.makeRoom(grant, await auth.sessions.countElsewhere(grant));
    transport = new StreamableServerTransport({ sessionId: auth.cluster.own(randomUUID()) });
    await auth.open(admission, transport);
  } else {
    transport = streamableOf(auth, admission, request);
  }
  for (const message of requests) await auth.count(grant, message);
  // Replies are matched to HTTP responses by request id, so no id may be in use twice.
  const ids = requests.map(({ id }) => id);
  if (new Set(ids).size < ids.length || ids.some((id) => transport.isAnswering(id))) {
    throw invalidBody('a request with that id is still being answered');
  }
  // The session may have ended while the requests were counted.
  transportOf(auth, admission, transport.sessionId, StreamableServerTransport);
  const takesEvents = /text\/event-stream/i.test(request.headers.accept ?? '');
  transport.receive({ messages, isBatch, takesEvents }, reply.hijack().raw, envelope);
};

export const listen: Handler = async ({ auth }, admission, request, reply) => {
  streamableOf(auth, admission, request).listen(reply.hijack().raw);
};

export const endStreamable: Handler = async ({ auth }, admission, request, reply) => {
  await streamableOf(auth, admission, request).close();
  return reply.status(200).send();
};

export function sessionIdOf({ query, headers }: FastifyRequest): string {
  return String((query as { sessionId?: unknown }).sessionId ?? headers['mcp-session-id']);
}

function streamableOf(
  auth: McpAuth,
  admission: Admission,
  { headers }: FastifyRequest,
): StreamableServerTransport<Envelope> {
  const { 'mcp-session-id': sessionId, 'mcp-protocol-version': version } = headers;
  if (!sessionId) {
    throw new ApiError(400, 'no session', 'POST "initialize" first, then send its Mcp-Session-Id with every request');
  }
  if (version && !SUPPORTED_PROTOCOL_VERSIONS.includes(String(version))) {
    throw new ApiError(400, 'unsupported protocol version', `use one of ${SUPPORTED_PROTOCOL_VERSIONS.join(', ')}`);
  }
  return transportOf(auth, admission, String(sessionId), StreamableServerTransport<Envelope>);
}

function transportOf<Kind>(
  auth: McpAuth,
  { grant }: Admission,
  id: string,
  kind: new (...args: never[]) => Kind,
): Kind {
  const session = auth.sessions.get(id);
  if (!session || !(session.transport instanceof kind)) {
    throw new ApiError(404, 'no such session', 'the session has ended. Start a new one');
  }
  if (session.grant.tokenId !== grant.tokenId) throw forbidden('this session was opened with another token');
  return session.transport;
}

function messageOf(body: unknown): JSONRPCMessage {
  const message = JSONRPCMessageSchema.safeParse(body).data;
  if (!message) throw invalidBody('the body must be a JSON-RPC 2.0 message');
  return message;
}
