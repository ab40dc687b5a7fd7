import { timingSafeEqual } from 'node:crypto';
import type { FastifyInstance } from 'fastify';
import { VERSION } from '../../../src/base/version.ts';
import { unauthorized } from '../../base/errors.ts';
import type { Cluster } from '../../cluster/cluster.ts';
import type { Connections } from '../../cluster/connections.ts';
import { bearerOf } from '../../http/bearer.ts';
import { hashOf } from '../../registry/accounts/tokens.ts';
import type { ActivityLog } from '../../registry/activity/log.ts';
import type { Library } from '../../services/music/library.ts';
import type { Sessions } from '../mcp/sessions.ts';

export interface Measured {
  activity: ActivityLog;
  sessions: Sessions;
  connections: Connections;
  library: Library;
  cluster: Cluster;
}

/** `/metrics` for Prometheus. No label holds a user's text. The library is loaded only by a platform that has a token. */
export async function addMetrics(
  app: FastifyInstance,
  token: string,
  { activity, sessions, connections, library, cluster }: Measured,
): Promise<void> {
  const { default: prometheus } = await import('prom-client');
  const register = new prometheus.Registry();
  const registers = [register];
  prometheus.collectDefaultMetrics({ register });
  const gauge = (name: string, help: string, read: () => number): void => {
    const made: { set(value: number): void } = new prometheus.Gauge({
      name,
      help,
      registers,
      collect: () => made.set(read()),
    });
  };
  gauge('linx_devices_online', 'Devices that have a link', () => connections.devicesOnline);
  gauge('linx_sessions', 'Open MCP sessions', () => sessions.size);
  gauge('linx_nodes', 'Nodes that this one is in touch with, and itself', () => 1 + cluster.peers.length);
  gauge('linx_music_tracks', 'Tracks in the library', () => library.status.tracks);
  new prometheus.Gauge({ name: 'linx_info', help: 'The version', labelNames: ['version'], registers }).set(
    { version: VERSION },
    1,
  );
  const calls = new prometheus.Histogram({
    name: 'linx_call_seconds',
    help: 'Calls of tools, prompts and resources',
    labelNames: ['outcome'],
    buckets: [0.005, 0.025, 0.1, 0.5, 2, 10, 30],
    registers,
  });
  activity.onCall = (outcome, ms) => calls.observe({ outcome }, ms / 1000);

  app.get('/metrics', async (request, reply) => {
    const [given, right] = [bearerOf(request.headers.authorization), token].map((text) => Buffer.from(hashOf(text)));
    if (!timingSafeEqual(given as Buffer, right as Buffer)) throw unauthorized('this needs the --metrics-token');
    return reply.type(register.contentType).send(await register.metrics());
  });
}
