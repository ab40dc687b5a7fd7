import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { z } from 'zod';
import type { JsonObject } from '../../src/base/json.ts';
import type { Logger } from '../../src/base/log.ts';
import { VERSION } from '../../src/base/version.ts';
import { type Diagnosis, DOCTOR_METHOD } from '../../src/linx/doctor.ts';
import type { Playable } from '../../src/linx/funcs.ts';
import {
  DEVICE_HEADER,
  LINX_CAPABILITY,
  PUSH_METHOD,
  QUEUE_METHOD,
  type Report,
  SESSION_HEADER,
} from '../../src/linx/protocol.ts';
import type { HttpDialer } from '../../src/mcp/client/http-transport.ts';
import { Link } from '../../src/mcp/client/link.ts';
import { SseClientTransport } from '../../src/mcp/client/sse.ts';
import { LinkError, plainMessage } from '../../src/mcp/wire/errors.ts';
import { anyResult, noSchemaCompiler } from '../../src/mcp/wire/sdk.ts';
import type { LinkTransport } from '../../src/mcp/wire/transport.ts';
import type { Conversation } from '../../src/speaker/conversation.ts';
import type { Events } from '../state/events.ts';
import type { ServerAccess } from './server-access.ts';

const pushRequest = z.object({
  method: z.literal(PUSH_METHOD),
  params: z.object({ result: anyResult, turn_id: z.string().optional() }),
});

export interface ServerLinkOptions {
  access: ServerAccess;
  deviceId: string;
  conversation: Conversation;
  events: Events;
  log: Logger;
  onPush(result: JsonObject, turnId: string | undefined): Promise<Report>;
  onDoctor(): Promise<Diagnosis>;
  onQueue(): Playable[];
}

/** The device's one link: its headers, the pushes that arrive on it, and its `link.up` and `link.down` events. */
export function createServerLink({
  access,
  deviceId,
  conversation,
  events,
  log,
  onPush,
  onDoctor,
  onQueue,
}: ServerLinkOptions): Link {
  // A transport keeps the token that it began with, so a new pairing's can never reach the old URL.
  const headersWith = (credentials: ServerAccess['headers']) => (): Record<string, string> => ({
    ...credentials,
    [DEVICE_HEADER]: deviceId,
    [SESSION_HEADER]: conversation.id,
  });

  let url = '';
  /** The server has refused the stream as one does that speaks only Streamable HTTP. Only then is that code loaded. */
  let mayBeStreamable = false;
  let Dialer: typeof HttpDialer | undefined;
  const link = new Link({
    async prepare(): Promise<void> {
      await access.secure();
      if (mayBeStreamable) Dialer ??= (await import('../../src/mcp/client/http-transport.ts')).HttpDialer;
    },
    createTransport(): LinkTransport {
      const { address } = access;
      if (!address) return unpairedTransport();
      url = `${address.mcpUrl.origin}${address.mcpUrl.pathname}`;
      const options = { url: address.mcpUrl, pin: address.pin, headers: headersWith(access.attempt()) };
      return Dialer && !address.pin
        ? new Dialer(undefined, 'sse').transport(options, true)
        : new SseClientTransport(options);
    },
    createClient(): Client {
      const options = { capabilities: LINX_CAPABILITY, jsonSchemaValidator: noSchemaCompiler };
      const client = new Client({ name: 'linx-device', version: VERSION }, options);
      client.setRequestHandler(pushRequest, ({ params }) => onPush(params.result, params.turn_id));
      client.setRequestHandler(z.object({ method: z.literal(DOCTOR_METHOD) }), onDoctor);
      client.setRequestHandler(z.object({ method: z.literal(QUEUE_METHOD) }), () => ({ tracks: onQueue() }));
      client.onerror = (error) => log.debug(plainMessage(error));
      return client;
    },
  });

  // Retries go on for ever, so each kind of fault is logged once in an outage.
  const logged = new Set<string>();
  link.on('up', () => {
    logged.clear();
    log.info(`Linked to ${url} as ${deviceId}`);
    events.emit({ event: 'link.up', url });
  });
  link.on('down', (error) => {
    if (!mayBeStreamable && [400, 405, 406].includes(error.status ?? 0)) {
      mayBeStreamable = true;
      return;
    }
    const kind = `${error.fault} ${error.status}`;
    if (logged.has(kind)) return;
    logged.add(kind);
    const cause = causeOf(error, access);
    if (access.url) log.warn(`No link: ${cause}. The device keeps trying.`);
    events.emit({ event: 'link.down', reason: error.fault, cause });
  });
  return link;
}

/** Why there is no link, and how to fix it. */
export function causeOf(error: LinkError, access: ServerAccess): string {
  return `${error.message.replace(/\.$/, '')}${access.url ? adviceFor(error, access.hasToken) : ''}`;
}

function unpairedTransport(): LinkTransport {
  const refuse = (): Promise<never> => Promise.reject(new LinkError('unauthorized', 'the device is not paired yet'));
  return { start: refuse, send: refuse, close: async () => {} };
}

function adviceFor({ fault, status, message }: LinkError, hasToken: boolean): string {
  if (fault === 'unauthorized')
    return hasToken
      ? '. Check --token, or pair the device again'
      : '. Pair the device, or give it a token with --token';
  if (fault === 'wrong-certificate') return '. If the platform was installed anew, pair the device again';
  if (fault === 'forbidden' && message.includes('disabled')) return '. Ask an admin to enable it';
  if (fault === 'forbidden') return '. Check --device-id and --token';
  if (fault === 'unreachable') return '. Check --url, and that the server is running';
  if (fault === 'expired') return '';
  if (status === 404 || status === 405) return ". Check --url: the platform's ends in /mcp";
  return '';
}
