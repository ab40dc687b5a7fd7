import type { FastifyInstance } from 'fastify';
import type { Cluster } from '../../cluster/cluster.ts';
import type { InFlight } from '../../http/in-flight.ts';

const SUCCESS = { code: 0, msg: 'success', data: {} };
/** These tell of this process alone. */
const OWN_PATHS = ['/healthz', '/metrics'];

export interface HealthParts {
  cluster: Cluster;
  inFlight: InFlight;
  /** Rejects unless a balancer should send requests here. */
  checkReady(): Promise<void>;
}

/** `/healthz` and `/readyz`. Add them first: a node that may have missed a change holds back every other request. */
export function addHealthRoutes(app: FastifyInstance, { cluster, inFlight, checkReady }: HealthParts): void {
  if (!cluster.isAlone)
    app.addHook('onRequest', (request, _reply, done) => {
      const current = OWN_PATHS.includes(request.routeOptions.url ?? '') ? undefined : cluster.whenCurrent();
      if (current) current.then(() => done(), done);
      else done();
    });
  const method = ['GET', 'HEAD'];
  app.route({ method, url: '/healthz', handler: () => inFlight.track(async () => SUCCESS) });
  app.route({ method, url: '/readyz', handler: () => inFlight.track(() => checkReady().then(() => SUCCESS)) });
}
