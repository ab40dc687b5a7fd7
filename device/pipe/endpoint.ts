import { WebSocket } from 'ws';
import { z } from 'zod';
import { PROXY_CONNECT_PATH, PROXY_TOKEN_PATH } from '../../src/linx/protocol.ts';
import { refusal, unreachable } from '../../src/mcp/client/http.ts';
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

/** Where the proxy is. It is asked again before every dial. */
export interface ProxyLocator {
  locate(signal: AbortSignal): Promise<Target>;
  /** What to do about a refused token. */
  advice: string;
}

export function fixedEndpoint(url: URL, pins: Pins): ProxyLocator {
  const base = platformOf(url);
  return {
    advice: 'Get a new endpoint, or give --api-key so that the pipe renews it itself',
    async locate(): Promise<Target> {
      const address = await secured(pins, base, url.searchParams.get('token') ?? '');
      return { url: address.pin ? connectUrl(address.base, url.search) : url, pin: address.pin };
    },
  };
}

/** `url` is the platform, its `/mcp`, or an endpoint that it once gave. */
export function renewingEndpoint(url: URL, apiKey: string, pins: Pins): ProxyLocator {
  return {
    advice: 'Check --api-key',
    async locate(signal): Promise<Target> {
      const { base, pin } = await secured(pins, platformOf(url), apiKey);
      const headers = { Authorization: `Bearer ${apiKey}` };
      const reply = await askPlatform(`${base}${PROXY_TOKEN_PATH}`, { headers, data: tokenReply, pin, signal });
      return { url: new URL(reply.wss_endpoint), pin };
    },
  };
}

/** The proxy beside a device's `/mcp`. With the device's token, the servers are that device's alone. */
export function deviceEndpoint(access: ServerAccess): ProxyLocator {
  return {
    advice: 'Check --token',
    async locate(): Promise<Target> {
      await access.secure();
      const { base, pin } = access.address as Address;
      return { url: connectUrl(base), headers: access.headers, pin };
    },
  };
}

/** A pipe dials seldom, so it can ask each time whether the TLS port has moved. */
async function secured(pins: Pins, base: string, token: string): Promise<Address> {
  await pins.recover(base, token);
  await pins.secure(base, token);
  return pins.addressOf(base);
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
  } finally {
    clearTimeout(deadline);
    stop.removeEventListener('abort', abort);
  }
}

function open({ url, headers, pin }: Target, signal: AbortSignal): Promise<SocketTransport> {
  return new Promise((resolve, reject) => {
    signal.throwIfAborted();
    const agent = pin ? new PinnedAgent(url, pin) : undefined;
    const socket = new WebSocket(url, { agent, headers, maxPayload: MAX_MESSAGE_BYTES, perMessageDeflate: false });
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
