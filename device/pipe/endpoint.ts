import { WebSocket } from 'ws';
import { z } from 'zod';
import { PROXY_CONNECT_PATH, PROXY_TOKEN_PATH } from '../../src/linx/protocol.ts';
import { refusal, unreachable, withUserAgent } from '../../src/mcp/client/http.ts';
import { PinnedAgent } from '../../src/mcp/client/pinned.ts';
import { LinkError } from '../../src/mcp/wire/errors.ts';
import { MAX_MESSAGE_BYTES } from '../../src/mcp/wire/messages.ts';
import { SocketTransport } from '../../src/mcp/wire/socket.ts';
import type { Pins } from '../link/pins.ts';
import { askPlatform } from '../link/rest-client.ts';
import type { Address } from '../link/secure-address.ts';
import type { ServerAccess } from '../link/server-access.ts';

const DIAL_MS = 10_000;
const tokenReply = z.object({ wss_endpoint: z.url({ protocol: /^wss?$/ }) });

/** One WebSocket to open. */
interface Target {
  url: URL;
  headers?: Record<string, string>;
  pin?: string | undefined;
}

/**
 * Where the proxy is. A platform that has just restarted has a queue of connections, so a dial should need only one.
 */
export interface ProxyLocator {
  locate(signal: AbortSignal): Promise<Target>;
  /** Nothing answered at the target, so the TLS port may have moved. */
  lookAgain(): Promise<unknown>;
  /** The target's token was refused. True if the next `locate` gets another. */
  renew?(): boolean;
  /** What to do about a refused token. */
  advice: string;
}

export function fixedEndpoint(url: URL, pins: Pins): ProxyLocator {
  const [base, token] = [platformOf(url), url.searchParams.get('token') ?? ''];
  return {
    advice: 'Get a new endpoint, or give --api-key so that the pipe renews it itself',
    lookAgain: () => pins.recover(base, token),
    async locate(): Promise<Target> {
      await pins.secure(base, token);
      const address = pins.addressOf(base);
      return { url: address.pin ? connectUrl(address.base, url.search) : url, pin: address.pin };
    },
  };
}

/** `url` is the platform, its `/mcp`, or an endpoint that it once gave. */
export function renewingEndpoint(url: URL, apiKey: string, pins: Pins): ProxyLocator {
  const platform = platformOf(url);
  let last: URL | undefined;
  let isReused = false;
  return {
    advice: 'Check --api-key',
    lookAgain: () => pins.recover(platform, apiKey),
    renew(): boolean {
      last = undefined;
      return isReused;
    },
    async locate(signal): Promise<Target> {
      await pins.secure(platform, apiKey);
      const { base, pin } = pins.addressOf(platform);
      // An endpoint at another address may have changed, which only the platform can tell.
      isReused = last?.origin === connectUrl(base).origin;
      if (last && isReused) return { url: last, pin };
      const headers = { Authorization: `Bearer ${apiKey}` };
      const reply = await askPlatform(`${base}${PROXY_TOKEN_PATH}`, { headers, data: tokenReply, pin, signal });
      last = new URL(reply.wss_endpoint);
      return { url: last, pin };
    },
  };
}

/** The proxy beside a device's `/mcp`. With the device's token, the servers are that device's alone. */
export function deviceEndpoint(access: ServerAccess): ProxyLocator {
  return {
    advice: 'Check --token',
    // The device's link follows a port that moves.
    lookAgain: async () => {},
    async locate(): Promise<Target> {
      await access.secure();
      const { base, pin } = access.address as Address;
      return { url: connectUrl(base), headers: access.headers, pin };
    },
  };
}

export function isRefusal(error: unknown): boolean {
  return error instanceof LinkError && error.fault === 'unauthorized';
}

function platformOf({ origin, pathname }: URL): string {
  return `${origin.replace(/^ws/, 'http')}${pathname.replace(PROXY_CONNECT_PATH, '').replace(/(\/mcp)?\/*$/, '')}`;
}

function connectUrl(base: string, search: string = ''): URL {
  return new URL(`${base.replace(/^http/, 'ws')}${PROXY_CONNECT_PATH}${search}`);
}

export async function dial(
  endpoint: ProxyLocator,
  name: string | undefined,
  stop: AbortSignal,
): Promise<SocketTransport> {
  const attempt = new AbortController();
  const abort = (): void => attempt.abort();
  const deadline = setTimeout(abort, DIAL_MS);
  stop.addEventListener('abort', abort);
  try {
    const target = await endpoint.locate(attempt.signal);
    const url = new URL(target.url);
    if (name) url.searchParams.set('name', name);
    return await open({ ...target, url }, attempt.signal);
  } catch (error) {
    if (isRefusal(error) && endpoint.renew?.()) return await dial(endpoint, name, stop);
    if (!isRefusal(error) && !stop.aborted) void endpoint.lookAgain();
    throw error;
  } finally {
    clearTimeout(deadline);
    stop.removeEventListener('abort', abort);
  }
}

function open({ url, headers, pin }: Target, signal: AbortSignal): Promise<SocketTransport> {
  return new Promise((resolve, reject) => {
    signal.throwIfAborted();
    const agent = pin ? new PinnedAgent(url, pin) : undefined;
    const socket = new WebSocket(url, {
      agent,
      headers: withUserAgent(headers ?? {}),
      maxPayload: MAX_MESSAGE_BYTES,
      perMessageDeflate: false,
    });
    const fail = (error: Error): void => {
      reject(error);
      socket.terminate();
      agent?.destroy();
    };
    signal.addEventListener('abort', () => fail(new LinkError('unreachable', `${url.origin} did not answer`)));
    socket.on('error', (error) => reject(unreachable(url.origin, error)));
    socket.on('unexpected-response', (_request, response) => void refusal(response).then(fail));
    socket.on('open', () => {
      // The platform speaks first, and nobody listens yet.
      socket.pause();
      resolve(new SocketTransport(socket));
    });
  });
}
