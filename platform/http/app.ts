import { IncomingMessage } from 'node:http';
import type { TLSSocket } from 'node:tls';
import Fastify, { type FastifyError, type FastifyInstance, type FastifyReply, type FastifyRequest } from 'fastify';
import { messageOf } from '../../src/base/errors.ts';
import { hasTooManyValues, isTooDeep, MAX_NESTING, MAX_VALUES, readJson } from '../../src/base/json.ts';
import type { Logger } from '../../src/base/log.ts';
import { shorten } from '../../src/base/text.ts';
import { PINNED_NAME } from '../../src/linx/tls.ts';
import { ApiError, internalError, invalidBody, invalidId, isDiskFault } from '../base/errors.ts';
import type { PlatformSettings } from '../base/settings.ts';

const MAX_BODY_BYTES = 1024 * 1024;
const REQUEST_MS = 60_000;
const UTF8 = new TextDecoder('utf-8', { fatal: true });

/**
 * Node 20 takes every request with an `Upgrade` header for a socket, and reads no body. Java's HTTP client offers
 * `h2c` on all of its requests, so only WebSockets may count.
 */
class WebRequest extends IncomingMessage {
  declare wantsUpgrade: boolean;

  get upgrade(): boolean {
    return this.wantsUpgrade && (this.method === 'CONNECT' || this.headers.upgrade?.toLowerCase() === 'websocket');
  }

  set upgrade(wanted: boolean) {
    this.wantsUpgrade = wanted;
  }
}

/** The web server, with no routes yet. Every refusal leaves it in the Linx envelope. */
export function createApp({ trustProxy }: PlatformSettings, log: Logger): FastifyInstance {
  const refuse = (error: unknown, request: FastifyRequest, reply: FastifyReply): void => {
    const known = asApiError(error, request);
    // The log gets the route's pattern and never the URL, as a query may hold a token.
    if (!known) log.error({ err: error }, `${request.method} ${request.routeOptions.url} failed`);
    const refusal = known ?? internalError();
    reply.status(refusal.status).headers(refusal.headers).send(refusal.envelope);
  };

  const app = Fastify({
    http: { IncomingMessage: WebRequest as typeof IncomingMessage },
    trustProxy: trustProxy ?? false,
    bodyLimit: MAX_BODY_BYTES,
    requestTimeout: REQUEST_MS,
    forceCloseConnections: true,
    exposeHeadRoutes: false,
    routerOptions: { ignoreTrailingSlash: true, maxParamLength: 2048 },
    frameworkErrors: refuse,
  });
  app.setErrorHandler(refuse);
  app.setNotFoundHandler(({ method, url }) => {
    if (/^(PUT|DELETE) \/v1\/[^?]*\/(\?|$)/.test(`${method} ${url}`))
      throw invalidId('the path ends where its id should be');
    throw new ApiError(404, 'not found', `there is no route ${method} ${shorten(url.replace(/\?.*/, ''), 200)}`);
  });
  // Every body is JSON, whatever its type says: `curl -d` calls it a form.
  app.removeAllContentTypeParsers();
  app.addContentTypeParser(['application/json', '*'], { parseAs: 'buffer' }, (_request, body: Buffer, done) => {
    let parsed: unknown;
    try {
      parsed = parseBody(body);
    } catch (error) {
      return done(error as Error);
    }
    done(null, parsed);
  });
  return app;
}

/** The base of the URLs that we hand to this client. None leads from TLS to plain HTTP, or away from a speaker's pin. */
export function baseUrlOf(request: FastifyRequest, { publicUrl }: PlatformSettings): string {
  const { encrypted, servername } = request.socket as Partial<TLSSocket>;
  const staysHere = encrypted && (servername === PINNED_NAME || publicUrl?.startsWith('http:'));
  const base = (staysHere ? undefined : publicUrl) ?? URL.parse(`${request.protocol}://${request.host}`)?.origin;
  if (base) return base;
  throw new ApiError(400, 'invalid host', 'the Host header names no host');
}

/** A relative reference to what lies under the route `/name`. Unlike a path, it also works behind a proxy's prefix. */
export function folderOf({ url }: FastifyRequest, name: string): string {
  return /^[^?]*\/(\?|$)/.test(url) ? '.' : `./${name}`;
}

function parseBody(bytes: Buffer): unknown {
  let body: unknown;
  try {
    const text = UTF8.decode(bytes);
    if (hasTooManyValues(text)) throw new ApiError(413, 'request body too large', `the limit is ${MAX_VALUES} values`);
    body = text.trim() === '' ? undefined : readJson(text);
  } catch (error) {
    if (error instanceof ApiError) throw error;
    throw invalidBody(`the body is not JSON in UTF-8: ${messageOf(error)}`);
  }
  if (isTooDeep(body)) throw invalidBody(`the body is nested more than ${MAX_NESTING} levels deep`);
  return body;
}

function asApiError(error: unknown, request: FastifyRequest): ApiError | undefined {
  if (error instanceof ApiError) return error;
  const { code, statusCode = 500, message } = error as FastifyError;
  if (isDiskFault(error))
    return new ApiError(
      507,
      'cannot save',
      `the platform's disk is full or failing (${message}), so this change was not made`,
    );
  if (code === 'FST_ERR_BAD_URL') return invalidId('the path is not validly encoded');
  if (statusCode === 413) {
    const { bodyLimit } = request.routeOptions;
    const limit = bodyLimit >> 20 ? `${bodyLimit >> 20} MiB` : `${bodyLimit >> 10} KiB`;
    return new ApiError(413, 'request body too large', `the limit is ${limit}`);
  }
  return statusCode < 500 ? invalidBody(message) : undefined;
}
