import type { AddressInfo } from 'node:net';
import { networkInterfaces } from 'node:os';
import type { FastifyInstance } from 'fastify';
import { codeOf, messageOf, UserError } from '../../src/base/errors.ts';
import type { PlatformSettings } from '../base/settings.ts';

export class PortInUse extends UserError {}

/** The listen queue's length. It is long, as every device dials within seconds of a restart. */
export const BACKLOG = 4096;

export async function listen(app: FastifyInstance, { host, port }: PlatformSettings): Promise<void> {
  await app.listen({ host, port, backlog: BACKLOG }).catch((error) => {
    throw listenError(error, '--port', host, port);
  });
}

export function listenError(error: unknown, flag: '--port' | '--tls-port', host: string, port: number): UserError {
  switch (codeOf(error)) {
    case 'EADDRINUSE':
      return new (flag === '--port' ? PortInUse : UserError)(
        `${flag} ${port} is in use on ${host}. Stop what holds it, or choose another.`,
      );
    case 'EACCES':
      return new UserError(`${flag} ${port} needs privileges. Choose one above 1023.`);
    default:
      return new UserError(
        `--host ${host} cannot be listened on (${messageOf(error)}). Use an address of this machine, or 0.0.0.0.`,
      );
  }
}

/** The URL at which a client on this machine reaches the platform. */
export function localUrl(app: FastifyInstance): string {
  const { address, port } = app.server.address() as AddressInfo;
  const host = { '0.0.0.0': '127.0.0.1', '::': '::1' }[address] ?? address;
  return `http://${host.includes(':') ? `[${host}]` : host}:${port}`;
}

/** The best guess at the platform's URL for a browser, which may be on another machine. */
export function urlForPeople(app: FastifyInstance, { publicUrl }: PlatformSettings): string {
  const { address, port } = app.server.address() as AddressInfo;
  const cards = /^(0\.0\.0\.0|::)$/.test(address) ? Object.values(networkInterfaces()).flat() : [];
  const outer = cards.find((card) => card?.family === 'IPv4' && !card.internal);
  return publicUrl ?? (outer ? `http://${outer.address}:${port}` : localUrl(app));
}
