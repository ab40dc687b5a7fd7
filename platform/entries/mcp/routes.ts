import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import { isModernPost } from '../../../src/mcp/server/modern-request.ts';
import { bearerOf, proxyTokenOf } from '../../http/bearer.ts';
import { noteUploader } from '../../http/uploads.ts';
import { type Admission, admissionOf, type Kinds } from './auth.ts';
import {
  accept,
  endStreamable,
  type Handler,
  listen,
  type McpRouteParts,
  openSse,
  postModern,
  postSse,
  postStreamable,
  receiveSse,
  relayed,
  sessionIdOf,
} from './handlers.ts';
import type { Envelope } from './serve.ts';

const MAX_MESSAGE_BYTES = 4 * 1024 * 1024;
const SSE_POST_PATH = '/mcp/message';
/** A body this short goes to its session's node with no check here, as that node checks the token. */
const SMALL_BYTES = 16 * 1024;
const AT_MCP: Kinds = ['device', 'agent'];

/** A message for an SSE session. It is most of all traffic, so it goes to its node in one call, and not by `Relay`. */
interface Posted {
  sessionId: string;
  token: string;
  envelope: Envelope;
  body: unknown;
}

/** `/mcp` over HTTP+SSE and Streamable HTTP, and `/v1/mcpproxy/mcp` over the latter. */
export function addMcpRoutes(app: FastifyInstance, parts: McpRouteParts): void {
  const { auth, relay } = parts;
  const others = auth.cluster.offer('sse', {
    async post({ sessionId, token, envelope, body }: Posted): Promise<void> {
      await auth.cluster.whenCurrent();
      await receiveSse(auth, admissionOf(await auth.grantOf(token, AT_MCP, sessionId), envelope), sessionId, body);
    },
  });
  const forward = async (node: string, request: FastifyRequest, reply: FastifyReply): Promise<void> => {
    if (request.routeOptions.url !== SSE_POST_PATH) return relayed(parts, node, request, reply);
    const [sessionId, token] = [sessionIdOf(request), bearerOf(request.headers.authorization)];
    await others.at(node).post({ sessionId, token, envelope: auth.envelopeOf(request), body: request.body });
    accept(reply);
  };

  // For a request about another node's session, this is that node's id.
  app.decorateRequest('admission');
  const add = (method: 'GET' | 'POST' | 'DELETE', url: string, handler: Handler): void => {
    const isProxy = !url.startsWith('/mcp');
    app.route({
      method,
      url,
      bodyLimit: MAX_MESSAGE_BYTES,
      // The token is checked before the body is read, so that a stranger's upload costs nothing.
      onRequest(request, _reply, done): void {
        auth.refuseForeignOrigin(request);
        const [token, sessionId] = [
          isProxy ? proxyTokenOf(request) : bearerOf(request.headers.authorization),
          sessionIdOf(request),
        ];
        const owner = auth.cluster.ownerOf(sessionId);
        const node = owner && relay.mayRelay(request) ? owner : undefined;
        const proceed = (admission?: Admission): void => {
          request.setDecorator('admission', node ?? admission);
          if (admission) noteUploader(request, admission.grant.accountId);
          done();
        };
        const isLeftToNode = node && Number(request.headers['content-length']) <= SMALL_BYTES;
        const admission = isLeftToNode
          ? undefined
          : auth.admit(request, token, isProxy ? ['proxy'] : AT_MCP, sessionId);
        if (admission instanceof Promise) admission.then(proceed, done);
        else proceed(admission);
      },
      errorHandler(error, request): never {
        throw isProxy ? error : auth.withChallenge(error, request);
      },
      handler(request, reply): unknown {
        const admission = request.getDecorator<Admission | string>('admission');
        return typeof admission === 'string'
          ? forward(admission, request, reply)
          : handler(parts, admission, request, reply);
      },
    });
  };

  add('GET', '/mcp', (...args) => (args[2].headers['mcp-session-id'] ? listen : openSse)(...args));
  add('POST', SSE_POST_PATH, postSse);
  add('GET', '/v1/mcpproxy/mcp', listen);
  for (const url of ['/mcp', '/v1/mcpproxy/mcp']) {
    add('POST', url, (...args) => (isModernPost(args[2].body, args[2].headers) ? postModern : postStreamable)(...args));
    add('DELETE', url, endStreamable);
  }
}
