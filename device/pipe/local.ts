import type { JSONRPCMessage } from '@modelcontextprotocol/sdk/types.js';
import { IDENTITY_HEADERS } from '../../src/linx/protocol.ts';
import { AnyRevisionTransport } from '../../src/mcp/client/any-revision.ts';
import { HttpDialer } from '../../src/mcp/client/http-transport.ts';
import { isHeader } from '../../src/mcp/wire/headers.ts';
import type { LinkTransport } from '../../src/mcp/wire/transport.ts';
import type { LocalServer } from '../settings/servers-file.ts';
import { CommandTransport } from './command-transport.ts';

/** Starts the program, or readies a connection. */
export async function openLocal(server: LocalServer): Promise<LinkTransport> {
  const transport: LinkTransport =
    'url' in server
      ? new HttpDialer(server.kind).transport({
          url: server.url,
          headers: (message) => ({ ...server.headers, ...identityIn(message) }),
        })
      : new AnyRevisionTransport(new CommandTransport(server));
  await transport.start();
  return transport;
}

/** For logs. A URL's path and a command's arguments may hold keys. */
export function labelOf(server: LocalServer): string {
  return server.name ?? ('url' in server ? server.url.origin : server.command);
}

/** A server written for the Linx cloud guide reads its caller from headers. */
function identityIn(message: JSONRPCMessage | undefined): Record<string, string> {
  const meta = (message && 'method' in message && message.params?._meta) || {};
  const given = IDENTITY_HEADERS.map((name): [string, unknown] => [name, meta[name]]);
  return Object.fromEntries(
    given.filter(([name, value]) => typeof value === 'string' && isHeader(name, value)),
  ) as Record<string, string>;
}
