import { setTimeout as sleep } from 'node:timers/promises';
import { benchDir, each } from '../bench/harness.ts';
import { ServedPlatform } from '../bench/platform.ts';
import type { ProgramOptions } from '../bench/program.ts';
import { type Backends, startBackends } from '../bench/servers/backends.ts';
import { freePort } from '../bench/servers/free-port.ts';
import { type Ports, startHaproxy } from '../bench/servers/haproxy.ts';
import { Line } from './line.ts';

const NODES = 3;
const RESTART_MS = 500;
const MAX_RESTARTS = 30;

/** The platform's processes: one on SQLite, or three nodes behind HAProxy. */
export interface Fleet {
  /** The first of `nodes`. Its API requests go through the balancer, if there is one. */
  platform: ServedPlatform;
  nodes: ServedPlatform[];
  /** Where devices link. */
  linkUrl: string;
  /** `lines` are each node's way to NATS. */
  backends?: Backends & { lines: Line[] };
  close(): Promise<void>;
}

export async function startAlone(tls: boolean | undefined, options: ProgramOptions): Promise<Fleet> {
  const tlsPort = tls ? await freePort() : 'off';
  const platform = await ServedPlatform.start(benchDir(), [`--tls-port=${tlsPort}`], options);
  const linkUrl = tls ? `https://127.0.0.1:${tlsPort}` : platform.url;
  return { platform, nodes: [platform], linkUrl, close: () => platform.stop() };
}

export async function startNodes(tls: boolean | undefined, options: ProgramOptions): Promise<Fleet> {
  const backends = await startBackends();
  const [lines, ports] = [await each(NODES, 1, () => Line.to(backends.nats.url)), [] as Ports[]];
  const nodes = await each(NODES, 1, async (at) => {
    const [tlsPort, env] = [await freePort(), { ...options.env, ...backends.env, LINX_NATS_URL: lines[at]?.url }];
    const node = await ServedPlatform.start(benchDir(), [`--tls-port=${tlsPort}`, '--trust-proxy=127.0.0.1'], {
      ...options,
      env,
    });
    ports.push([Number(new URL(node.url).port), tlsPort]);
    return node;
  });
  const [haproxy, platform] = [await startHaproxy(benchDir(), ports), nodes[0] as ServedPlatform];
  platform.front = haproxy.url;
  const close = async (): Promise<void> => {
    await Promise.all([haproxy, ...nodes].map((server) => server.stop()));
    await backends.close();
  };
  return { platform, nodes, linkUrl: tls ? haproxy.tlsUrl : haproxy.url, backends: { ...backends, lines }, close };
}

/** A node does not start while a server of its is down, so this tries again, as systemd would. */
export async function relaunch(node: ServedPlatform, tries: number = MAX_RESTARTS): Promise<void> {
  await node.launch().catch((error) => {
    if (tries === 0) throw error;
    return sleep(RESTART_MS).then(() => relaunch(node, tries - 1));
  });
}
