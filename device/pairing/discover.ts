import { isIPv4 } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf, UserError } from '../../src/base/errors.ts';
import { openMdns } from '../../src/base/mdns.ts';
import { isHttpUrl } from '../../src/base/text.ts';
import { MDNS_TYPE } from '../../src/linx/pairing.ts';

const LISTEN_MS = 1500;

/** The `/mcp` of each platform that answers on this network, in a steady order. Throws if none does. */
export async function discover(signal: AbortSignal): Promise<URL[]> {
  let fault: unknown;
  // A new socket each time, as the network may have come up since the last.
  const mdns = await openMdns((error) => (fault = error));
  try {
    const browser = mdns.find({ type: MDNS_TYPE });
    await sleep(LISTEN_MS, undefined, { signal });
    const bases = browser.services.flatMap(({ txt, referer, port }) => {
      if (typeof txt?.url === 'string' && isHttpUrl(txt.url)) return [txt.url];
      // Of the addresses that a platform has, the one that it answered from is known to reach us.
      return referer && isIPv4(referer.address) ? [`http://${referer.address}:${port}`] : [];
    });
    if (bases.length > 0) return [...new Set(bases)].sort().map((base) => new URL(`${base}/mcp`));
    const cause = fault ? `mDNS failed (${messageOf(fault)})` : 'no platform answers on this network';
    throw new UserError(`${cause}. Start one with --host 0.0.0.0, or give this device its --url`);
  } finally {
    mdns.destroy();
  }
}
