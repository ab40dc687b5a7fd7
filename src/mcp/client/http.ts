import http, { type IncomingMessage, type RequestOptions } from 'node:http';
import https from 'node:https';
import type { LookupFunction } from 'node:net';
import { urlToHttpOptions } from 'node:url';
import type { JSONRPCMessage } from '@modelcontextprotocol/sdk/types.js';
import { codeOf, messageOf } from '../../base/errors.ts';
import { isObject, parseJson } from '../../base/json.ts';
import { shorten } from '../../base/text.ts';
import { USER_AGENT } from '../../base/version.ts';
import { LinkError } from '../wire/errors.ts';
import type { Inflow } from '../wire/inflow.ts';
import { PinnedAgent } from './pinned.ts';

const MAX_REDIRECTS = 5;
/** Under the 5 s after which Node and uvicorn close an idle socket: a POST sent into that close could not be resent. */
export const IDLE_SOCKET_MS = 4000;
export const MAX_ERROR_BODY = 4096;
const NOTICE_MS = 10_000;
const MAX_NOTICES = 64;
/** How the MCP SDKs word a 400 for a session that they do not know. Any other 400 may come from a call that ran. */
const FORGOTTEN =
  /HTTP 400: (bad request: )?(no valid session|(invalid|unknown|missing)( or \w+)? session|session not found|server not initialized|no transport found)/i;

export interface HttpRequest {
  method: 'GET' | 'POST' | 'DELETE';
  headers: Record<string, string>;
  body?: string;
  signal?: AbortSignal;
}

/** Says which addresses may be dialled. Both parts refuse with a `LinkError`. */
export interface AddressRule {
  /** Checks a host that is a literal address, for which Node does not call `lookup`. */
  checkLiteral(url: URL): void;
  lookup: LookupFunction;
}

/** POSTs to one URL, where only the status of the answer matters. */
export interface Poster {
  /** Resolves to false for a redirect, which it does not follow. It rejects with a `LinkError`. */
  post(headers: Record<string, string>, body: string): Promise<boolean>;
  close(): void;
}

export interface OriginOptions {
  addresses?: AddressRule;
  /** The one key that the server may have, in place of a certificate that the system trusts. */
  pin?: string;
  /** Any certificate will do. Only for an exchange that holds no secret, and whose answer carries its own proof. */
  unverified?: boolean;
}

export interface HttpTransportOptions extends OriginOptions {
  url: URL;
  /** Asked again for every request, with the message that it carries, if any. */
  headers(message?: JSONRPCMessage): Record<string, string>;
  openMs?: number;
  inflow?: Inflow;
  /** A quicker way to an SSE server's endpoint, for a process that can spare the memory. */
  createPoster?(endpoint: URL): Poster;
}

/**
 * The HTTP side of one connection to one origin. It uses node:http, as `fetch` costs a device tens of megabytes and
 * ends any stream that is quiet for five minutes.
 */
export class OriginClient {
  readonly #origin: string;
  readonly #module: typeof http | typeof https;
  readonly #agent: http.Agent;
  readonly #addresses: AddressRule | undefined;
  #last: { url: URL; target: RequestOptions } | undefined;
  #notices = 0;
  #closed = false;

  constructor(url: URL, { addresses, pin, unverified }: OriginOptions = {}) {
    this.#addresses = addresses;
    this.#origin = url.origin;
    this.#module = url.protocol === 'https:' ? https : http;
    const options = {
      keepAlive: true,
      timeout: IDLE_SOCKET_MS,
      lookup: addresses?.lookup,
      ...(unverified && { rejectUnauthorized: false, ca: [] }),
    };
    this.#agent = pin ? new PinnedAgent(url, pin, options) : new this.#module.Agent(options);
  }

  /** Resolves with a 2xx response and the URL that gave it. Follows redirects, but only within the origin. */
  async request(start: URL, request: HttpRequest): Promise<{ response: IncomingMessage; url: URL }> {
    let url = start;
    for (let hop = 0; hop <= MAX_REDIRECTS; hop++) {
      const response = await this.#send(url, request);
      const status = response.statusCode ?? 0;
      if (status < 300) return { response, url };
      const redirects = request.method === 'GET' ? [301, 302, 303, 307, 308] : [307, 308];
      if (!redirects.includes(status) || !response.headers.location) throw await refusal(response);
      response.resume();
      url = this.resolve(response.headers.location, url, 'redirect');
    }
    throw new LinkError('protocol', `${this.#origin} redirects more than ${MAX_REDIRECTS} times`);
  }

  /** POSTs a message that gets no reply. A server decides how many of those we owe it, so they are bounded. */
  async notify(url: URL, headers: HttpRequest['headers'], body: string): Promise<void> {
    if (this.#notices >= MAX_NOTICES) throw new LinkError('silent', 'the server is not taking messages');
    this.#notices++;
    const done = (): void => void this.#notices--;
    try {
      const { response } = await this.request(url, {
        method: 'POST',
        headers,
        body,
        signal: AbortSignal.timeout(NOTICE_MS),
      });
      response
        .on('error', () => {})
        .once('close', done)
        .resume();
    } catch (error) {
      done();
      throw error;
    }
  }

  /** Resolves a URL that the server named. Our headers hold credentials, so another origin is refused. */
  resolve(reference: string, base: URL, what: string): URL {
    if (!URL.canParse(reference, base.href)) throw new LinkError('protocol', `the server's ${what} is not a URL`);
    const url = new URL(reference, base);
    if (url.origin === this.#origin) return url;
    throw new LinkError(
      'foreign-origin',
      `the server's ${what} names another origin (${url.origin}, not ${this.#origin}), so no credentials were sent ` +
        'there. If you trust it, use that origin in the URL',
    );
  }

  close(): void {
    this.#closed = true;
    this.#agent.destroy();
  }

  #send(url: URL, { method, headers, body, signal }: HttpRequest): Promise<IncomingMessage> {
    return new Promise((resolve, reject) => {
      if (this.#closed) throw new LinkError('dropped', 'the connection is closed');
      const { hostname, port, path, auth } = this.#targetOf(url);
      this.#module
        .request(
          { hostname, port, path, auth, method, headers: withUserAgent(headers), signal, agent: this.#agent },
          resolve,
        )
        .on('error', (error) => reject(unreachable(this.#origin, error)))
        .end(body);
    });
  }

  /** Given a URL, Node would take it apart for each request, and copy the parts several times. */
  #targetOf(url: URL): RequestOptions {
    if (this.#last?.url !== url) {
      this.#addresses?.checkLiteral(url);
      this.#last = { url, target: urlToHttpOptions(url) };
    }
    return this.#last.target;
  }
}

/** The headers with our `User-Agent`, unless the user has set one. */
export function withUserAgent(headers: Record<string, string>): Record<string, string> {
  for (const name in headers) if (name.length === 10 && name.toLowerCase() === 'user-agent') return headers;
  return { 'User-Agent': USER_AGENT, ...headers };
}

export function contentTypeOf(response: IncomingMessage): string {
  return response.headers['content-type']?.toLowerCase() ?? 'no content type';
}

/** The refusal of a message in a session. Servers say in several ways that they have forgotten the session. */
export function sessionRefusal(error: unknown): unknown {
  if (!(error instanceof LinkError)) return error;
  const { status, message } = error;
  const isForgotten = status === 404 || status === 410 || (status === 400 && FORGOTTEN.test(message));
  return isForgotten ? new LinkError('expired', message, status) : error;
}

/** Whether a refused message means that the session is over, whatever its stream looks like. */
export function endsSession(error: unknown): boolean {
  return error instanceof LinkError && ['expired', 'unauthorized', 'forbidden'].includes(error.fault);
}

export function unreachable(origin: string, error: Error): LinkError {
  if (error instanceof LinkError) return error;
  if (/wrong version number|packet length too long/.test(error.message)) {
    return new LinkError('unreachable', `${origin} does not speak TLS. Try it without the "s" in the scheme`);
  }
  const clock = /^CERT_(NOT_YET_VALID|HAS_EXPIRED)$/.test(codeOf(error) ?? '')
    ? ". Is this machine's clock right?"
    : '';
  return new LinkError('unreachable', `cannot reach ${origin}: ${messageOf(error).trim()}${clock}`);
}

export async function refusal(response: IncomingMessage): Promise<LinkError> {
  let text = '';
  try {
    for await (const chunk of response.setEncoding('utf8')) {
      text += chunk;
      if (text.length > MAX_ERROR_BODY) break;
    }
  } catch {
    // The status is what matters. A body that breaks off only loses the detail.
  }
  return refusalOf(response.statusCode ?? 0, text, response.headers['www-authenticate']);
}

export function refusalOf(status: number, body: string, challenge?: string): LinkError {
  const cause = causeIn(body);
  const answer = `HTTP ${status}${cause ? `: ${cause}` : ''}`;
  if (status === 401)
    return new LinkError('unauthorized', `the server refused the token (${answer})`, status, { challenge });
  if (status === 403) return new LinkError('forbidden', `the server refused access (${answer})`, status, { challenge });
  const reply = parseJson(body);
  const rpcError = isObject(reply) && isObject(reply.error) && 'jsonrpc' in reply ? reply.error : undefined;
  return new LinkError('http', `the server answered ${answer}`, status, { rpcError });
}

/** The explanation in an error response: the Linx envelope's, a JSON-RPC error's, or a short plain text. */
function causeIn(text: string): string {
  const body = parseJson(text);
  const cause = isObject(body) ? (body.detail ?? body.msg ?? (isObject(body.error) ? body.error.message : text)) : text;
  if (typeof cause !== 'string' || cause.trimStart().startsWith('<')) return '';
  // The cut is never inside a word: half of a key could not be recognised, and so not redacted.
  return shorten(cause.trim(), 300).replace(/[\w%+/=.~-]*…$/, '…');
}
