import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Daemon, isListening } from './daemon.ts';
import { freePort } from './free-port.ts';

/** A node's ports for HTTP and for TLS. */
export type Ports = [number, number];

/** Runs the manual's example in front of three nodes. Only its addresses are changed. */
export async function startHaproxy(dir: string, nodes: Ports[]): Promise<Daemon & { url: string; tlsUrl: string }> {
  const [own, file] = [[await freePort(), await freePort()] as Ports, join(dir, 'haproxy.cfg')];
  const config = readFileSync('examples/haproxy.cfg', 'utf8').replace(
    /(?:10\.0\.0\.(\d))?:879(\d)/g,
    (_, node, port) => `127.0.0.1:${(node ? nodes[node - 1] : own)?.[port]}`,
  );
  writeFileSync(file, config);
  const daemon = new Daemon({
    command: 'haproxy',
    args: ['-db', '-n', '2000', '-f', file],
    from: 'haproxy',
    isReady: () => isListening(own[0]),
  });
  return Object.assign(await daemon.start(), {
    url: `http://127.0.0.1:${own[0]}`,
    tlsUrl: `https://127.0.0.1:${own[1]}`,
  });
}
