import { once } from 'node:events';
import { createServer } from 'node:http';
import { onTestFinished } from 'vitest';
import { freePort } from '../../scripts/bench/servers/free-port.ts';

/** An HTTP server on loopback that records its requests. It can be stopped, and started again on its port. */
export async function serve(handler) {
  const requests = [];
  const server = createServer((request, response) => {
    requests.push({ method: request.method, url: request.url, headers: request.headers });
    handler(request, response);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address();
  const stop = () => new Promise((resolve) => server.close(resolve).closeAllConnections());
  onTestFinished(stop);
  return {
    server,
    port,
    url: `http://127.0.0.1:${port}`,
    requests,
    stop,
    start: () => once(server.listen(port, '127.0.0.1'), 'listening'),
  };
}

/** A port on loopback where nothing listens. */
export const closedPort = freePort;
