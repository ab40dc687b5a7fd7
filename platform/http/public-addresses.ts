import { lookup } from 'node:dns';
import { isIP } from 'node:net';
import ipaddr from 'ipaddr.js';
import type { AddressRule } from '../../src/mcp/client/http.ts';
import { LinkError } from '../../src/mcp/wire/errors.ts';

/** Every special range counts as private, and so does an IPv6 form that wraps an IPv4 address. */
export function isPublicAddress(address: string): boolean {
  const parsed = ipaddr.process(address);
  if (parsed.range() !== 'unicast') return false;
  return parsed instanceof ipaddr.IPv4 || parsed.match(ipaddr.IPv6.parseCIDR('2000::/3'));
}

/** For what a normal user has the platform fetch. It checks the very addresses that the socket then dials. */
export const publicOnly: AddressRule = {
  checkLiteral({ hostname }: URL): void {
    const host = hostname.replace(/^\[|\]$/g, '');
    if (isIP(host) && !isPublicAddress(host)) throw refusal(host);
  },
  lookup(hostname, options, done): void {
    lookup(hostname, options, (error, found, family) => {
      const addresses = error ? [] : [found].flat().map((entry) => (typeof entry === 'string' ? entry : entry.address));
      done(addresses.every(isPublicAddress) ? error : refusal(hostname), found, family);
    });
  },
};

/** Whether the host is known to be at a private address. A name that does not resolve here is not. */
export function isPrivateHost({ hostname }: URL): Promise<boolean> {
  const host = hostname.replace(/^\[|\]$/g, '');
  return new Promise((resolve) =>
    publicOnly.lookup(host, { all: true }, (error) => resolve(error instanceof LinkError)),
  );
}

function refusal(host: string): LinkError {
  return new LinkError(
    'private-address',
    `${host} is a private address. An admin can publish the server, or start the platform with ` +
      '--allow-private-upstreams; or you can offer it with "linx-device pipe"',
  );
}
