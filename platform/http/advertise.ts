import { hostname } from 'node:os';
import { messageOf } from '../../src/base/errors.ts';
import type { Logger } from '../../src/base/log.ts';
import { openMdns } from '../../src/base/mdns.ts';
import { MDNS_TYPE } from '../../src/linx/pairing.ts';

/** Lets unpaired devices on this network find the platform. Gives the function that stops. */
export async function advertise(port: number, publicUrl: string | undefined, log: Logger): Promise<() => void> {
  let isTold = false;
  const mdns = await openMdns((error) => {
    if (!isTold) log.warn(`mDNS failed (${messageOf(error)}), so new devices may need --url.`);
    isTold = true;
  });
  // A host name of our own: to answer for the machine's would make Avahi give that up.
  const name = `linxbox-${hostname().replace(/\..*/, '').slice(0, 40)}-${port}`;
  mdns.publish({
    name,
    host: `${name}.local`,
    type: MDNS_TYPE,
    port,
    probe: false,
    txt: publicUrl ? { url: publicUrl } : {},
  });
  return () => mdns.destroy();
}
