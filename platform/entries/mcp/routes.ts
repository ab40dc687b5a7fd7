import { randomUUID } from 'node:crypto';
import {
  type JSONRPCMessage,
  JSONRPCMessageSchema,
  SUPPORTED_PROTOCOL_VERSIONS,
} from '@modelcontextprotocol/sdk/types.js';
import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import { isModernPost } from '../../../src/mcp/server/modern-request.ts';
import { SseServerTransport } from '../../../src/mcp/server/sse.ts';
import { StreamableServerTransport } from '../../../src/mcp/server/streamable.ts';
import { isRequest } from '../../../src/mcp/wire/messages.ts';
import { LISTEN_METHOD } from '../../../src/mcp/wire/modern.ts';
import { ApiError, forbidden, invalidBody } from '../../base/errors.ts';
import { folderOf } from '../../http/app.ts';
import { bearerOf, proxyTokenOf } from '../../http/bearer.ts';
import { noteUploader } from '../../http/uploads.ts';
import type { Admission, McpAuth } from './auth.ts';
import type { Envelope } from './serve.ts';

const MAX_MESSAGE_BYTES = 4 * 1024 * 1024;
const MAX_BATCH = 100;

type Handler = (auth: McpAuth, admission: Admission, request: FastifyRequest, reply: FastifyReply) => unknown;

/** `/mcp` over HTTP+SSE and Streamable HTTP, and `/v1/mcpproxy/mcp` over the latter. */
export function addMcpRoutes(app: FastifyInstance, auth: McpAuth): void {
  app.decorateRequest('admission');
  const add = (method: 'GET' | 'POST' | 'DELETE', url: string, handler: Handler): void => {
    const admit = (request: FastifyRequest): ReturnType<McpAuth['admit']> =>
      url.startsWith('/mcp')
        ? auth.admit(request, bearerOf(request.headers.authorization), ['device', 'agent'], sessionIdOf(request))
        : auth.admit(request, proxyTokenOf(request), ['proxy'], sessionIdOf(request));
    app.route({
      method,
      url,
      bodyLimit: MAX_MESSAGE_BYTES,
      // The token is checked before the body is read, so that a stranger's upload costs nothing.
      onRequest(request, _reply, done): void {
        auth.refuseForeignOrigin(request);
        const proceed = (admission: Admission): void => {
          request.setDecorator('admission', admission);
          noteUploader(request, admission.grant.accountId);
          done();
        };
        const admission = admit(request);
        if (admission instanceof Promise) admission.then(proceed, done);
        else proceed(admission);
      },
      errorHandler(error, request): never {
        throw url.startsWith('/mcp') ? auth.withChallenge(error, request) : error;
      },
      handler: (request, reply) => handler(auth, request.getDecorator('admission'), request, reply),
    });
  };

  add('GET', '/mcp', (...args) => (args[2].headers['mcp-session-id'] ? listen : openSse)(...args));
  add('POST', '/mcp/message', postSse);
  add('GET', '/v1/mcpproxy/mcp', listen);
  for (const url of ['/mcp', '/v1/mcpproxy/mcp']) {
    add('POST', url, (...args) => (isModernPost(args[2].body, args[2].headers) ? postModern : postStreamable)(...args));
    add('DELETE', url, endStreamable);
  }
}

const openSse: Handler = async (auth, admission, request, reply) => {
  auth.sessions.makeRoom(admission.grant);
  const sessionId = randomUUID();
  const endpoint = `${folderOf(request, 'mcp')}/message?sessionId=${sessionId}`;
  await auth.open(admission, new SseServerTransport(reply.hijack().raw, { sessionId, endpoint }));
};

const postSse: Handler = (auth, admission, request, reply) => {
  const transport = transportOf(auth, admission, sessionIdOf(request), SseServerTransport<Envelope>);
  const message = messageOf(request.body);
  auth.count(admission.grant, message);
  transport.receive(message, admission.envelope);
  reply.hijack().raw.writeHead(202, ['Content-Length', '0']).end();
};

const postModern: Handler = (auth, admission, request, reply) => {
  const message = messageOf(request.body);
  if (!isRequest(message)) return reply.status(202).send();
  auth.count(admission.grant, message);
  if (message.method === LISTEN_METHOD) auth.sessions.makeRoom(admission.grant);
  const token = admission.grant.kind === 'proxy' ? proxyTokenOf(request) : bearerOf(request.headers.authorization);
  return auth.serveModern(admission, token, message, reply.hijack().raw);
};

const postStreamable: Handler = async (auth, admission, request, reply) => {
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
    auth.sessions.makeRoom(grant);
    transport = new StreamableServerTransport({ sessionId: randomUUID() });
    await auth.open(admission, transport);
  } else {
    transport = streamableOf(auth, admission, request);
  }
  // Replies are matched to HTTP responses by request id, so no id may be in use twice.
  const ids = requests.map(({ id }) => id);
  if (new Set(ids).size < ids.length || ids.some((id) => transport.isAnswering(id))) {
    throw invalidBody('a request with that id is still being answered');
  }
  for (const message of requests) auth.count(grant, message);
  const takesEvents = /text\/event-stream/i.test(request.headers.accept ?? '');
  transport.receive({ messages, isBatch, takesEvents }, reply.hijack().raw, envelope);
};

const listen: Handler = async (auth, admission, request, reply) => {
  streamableOf(auth, admission, request).listen(reply.hijack().raw);
};

const endStreamable: Handler = async (auth, admission, request, reply) => {
  await streamableOf(auth, admission, request).close();
  return reply.status(200).send();
};

function sessionIdOf({ query, headers }: FastifyRequest): string {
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
