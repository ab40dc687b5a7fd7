import type { FastifyInstance, FastifyRequest } from 'fastify';
import { z } from 'zod';
import { heapSize, isObject } from '../../../src/base/json.ts';
import { writeJson } from '../../../src/base/long-integer.ts';
import { ApiError, forbidden, invalidId } from '../../base/errors.ts';
import type { Account } from '../../base/grant.ts';
import { invalidField } from '../../base/invalid-field.ts';
import type { Memory } from '../../base/memory.ts';
import type { PlatformSettings } from '../../base/settings.ts';
import { baseUrlOf } from '../../http/app.ts';
import { bearerOf } from '../../http/bearer.ts';
import { SessionCookie } from '../../http/cookie.ts';
import type { InFlight } from '../../http/in-flight.ts';
import { httpsRequired, isExposed } from '../../http/plain-http.ts';
import type { TlsListener } from '../../http/tls.ts';
import { noteUploader } from '../../http/uploads.ts';
import type { Tokens } from '../../registry/accounts/tokens.ts';
import { EventLines } from './event-lines.ts';

type ParamNames<Path> = Path extends `${string}:${infer Rest}`
  ? Rest extends `${infer Name}/${infer Tail}`
    ? Name | ParamNames<Tail>
    : Rest
  : never;

export interface RouteCall<Path, Body, Query> {
  account: Account;
  params: Record<ParamNames<Path>, string>;
  body: Body;
  query: Query;
  baseUrl: string;
  /** The client's IP address. */
  address: string;
  cookie: SessionCookie;
  /** Aborts when the client hangs up. */
  signal: AbortSignal;
  /** Tells of progress, if the client asked for that. */
  emit(event: object): void;
}

/** A REST route: it takes an API key or a session, and answers in the Linx envelope. */
export interface Route<Path extends string = string, Body = unknown, Query = unknown, Data = unknown> {
  method: 'GET' | 'POST' | 'PUT' | 'DELETE';
  path: Path;
  summary: string;
  /** Who may call it: anybody, or admins only. When absent, any account may. */
  access?: 'open' | 'admin';
  /** Its body signs somebody in, so it needs TLS from another machine. So does any body with a `password`. */
  signsIn?: boolean;
  /** The largest body in bytes, for a route that the usual limit does not suit. */
  bodyLimit?: number;
  body?: z.ZodType<Body>;
  query?: z.ZodType<Query>;
  /** The envelope's `data`. */
  data: z.ZodType<Data>;
  handle(call: RouteCall<Path, Body, Query>): Promise<NoInfer<Data>>;
}

export const nothing = z.object({});
export const anyObject = z.record(z.string(), z.unknown());
/** The schema of a true-or-false query parameter. */
export const flag = z.stringbool().default(false);

const OPEN_BODY_BYTES = 4096;
const STALLED_REPLY_MS = 30_000;
const FREE_REPLY_LENGTH = 64 * 1024;
export const ID = /^[\w.:@-]{1,64}$/;

export function requireId(what: string, value: string): string {
  if (!ID.test(value)) throw invalidId(`${what} is not an id`);
  return value;
}

export function route<const Path extends string, Body, Query, Data>(spec: Route<Path, Body, Query, Data>): Route {
  return spec as Route;
}

/** A route that anybody may call. It takes only small bodies. */
export function openRoute<const Path extends string, Body, Query, Data>(
  spec: Omit<Route<Path, Body, Query, Data>, 'handle'> & {
    handle(call: Omit<RouteCall<Path, Body, Query>, 'account'>): Promise<NoInfer<Data>>;
  },
): Route {
  return route<Path, Body, Query, Data>({ ...spec, access: 'open', bodyLimit: OPEN_BODY_BYTES });
}

export interface RouteParts {
  tokens: Tokens;
  settings: PlatformSettings;
  inFlight: InFlight;
  tls: TlsListener;
  memory: Memory;
}

export function addRoutes(
  app: FastifyInstance,
  routes: readonly Route[],
  { tokens, settings, inFlight, tls, memory }: RouteParts,
): void {
  const accounts = new WeakMap<FastifyRequest, Account>();
  for (const { method, path, access, signsIn, bodyLimit, body, query, handle } of routes) {
    app.route<{ Params: Record<string, string> }>({
      method,
      url: path,
      bodyLimit,
      // Authenticates before the body is read, so that a stranger gets 401 and costs nothing more.
      async onRequest(request, reply): Promise<void> {
        reply.header('Cache-Control', 'no-store');
        if (access === 'open') return;
        const cookie = new SessionCookie(request, reply, baseUrlOf(request, settings));
        const account = await (cookie.isUsed
          ? tokens.accountOf(cookie.read() ?? '', 'session')
          : tokens.accountOf(bearerOf(request.headers.authorization), 'key'));
        cookie.refuseOtherAccount(account.id);
        if (access === 'admin' && !account.admin) throw forbidden('only an admin can do that').because('admins_only');
        accounts.set(request, account);
        noteUploader(request, account.id);
      },
      async handler(request, reply): Promise<unknown> {
        for (const [name, value] of Object.entries(request.params)) requireId(`the path's ${name}`, value);
        const hangUp = new AbortController();
        reply.raw.once('close', () => hangUp.abort());
        const baseUrl = baseUrlOf(request, settings);
        const isSecret = signsIn || (isObject(request.body) && 'password' in request.body);
        if (isSecret && isExposed(request, settings))
          throw httpsRequired(baseUrl.startsWith('https:') ? baseUrl : tls.urlAt(baseUrl));
        const lines = new EventLines(reply);
        const call = {
          account: accounts.get(request) as Account,
          params: request.params,
          body: check(body, request.body ?? {}),
          query: check(query, method === 'GET' ? withoutBlanks(request.query as object) : request.query),
          baseUrl,
          address: request.ip,
          cookie: new SessionCookie(request, reply, baseUrl),
          signal: hangUp.signal,
          emit: (event: object) => lines.emit(event),
        };
        // A client that stops reading must not keep its reply in our memory.
        const send = (text: string): unknown => {
          reply.raw.setTimeout(STALLED_REPLY_MS);
          if (lines.hasBegun) return lines.end(text);
          reply.type('application/json; charset=utf-8');
          return text;
        };
        // A device's long poll is not worth waiting for at a stop.
        if (access === 'open') return send(successText(await handle(call)));
        const holding = memory.requests.holding(call.account.id);
        try {
          holding.grow(heapSize(request.body));
          const text = successText(await inFlight.track(() => handle(call)));
          holding.release();
          // A short reply may be the only news of a change, and any one reply has room while there is no other.
          if (text.length > FREE_REPLY_LENGTH) holding.grow(Math.min(text.length, memory.requests.limit / 2));
          return send(text);
        } catch (error) {
          if (lines.hasBegun) lines.fail(error);
          if (!lines.hasBegun || !(error instanceof ApiError)) throw error;
          return undefined;
        } finally {
          if (hangUp.signal.aborted || reply.raw.destroyed) holding.release();
          else reply.raw.once('close', () => holding.release());
        }
      },
    });
  }
}

function successText(data: unknown): string {
  return writeJson({ code: 0, msg: 'success', data });
}

/** Forms and scripts send `?tag=&page=` for what was left out. Only a GET may forgive that: a DELETE would widen. */
function withoutBlanks(query: object): object {
  return Object.fromEntries(Object.entries(query).filter(([, value]) => value !== ''));
}

function check(schema: z.ZodType | undefined, value: unknown): unknown {
  const parsed = schema?.safeParse(value);
  if (parsed?.error) throw invalidField(parsed.error);
  return parsed?.data;
}
