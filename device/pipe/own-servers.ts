import type { Logger } from '../../src/base/log.ts';
import type { Link } from '../../src/mcp/client/link.ts';
import type { ServerAccess } from '../link/server-access.ts';
import type { DeviceSettings } from '../settings/settings.ts';

/** Offers the device's `--servers` from the first time that it links with a token. Gives the function that stops. */
export function offerOwnServers(
  servers: DeviceSettings['servers'],
  access: ServerAccess,
  link: Link,
  log: Logger,
): () => Promise<void> {
  let offered: Promise<() => Promise<void>> | undefined;
  link.on('up', () => {
    if (!servers || offered) return;
    if (!access.hasToken) return log.warn('--servers needs a platform, and this server took no token.');
    // The pipe's code is loaded only by a device that has servers.
    offered = Promise.all([import('./pipe.ts'), import('./endpoint.ts')]).then(
      ([{ offerServers }, { deviceEndpoint }]) => offerServers(servers, deviceEndpoint(access), log),
    );
  });
  return async () => (await offered)?.();
}
