import { once } from 'node:events';
import { createServer, request } from 'node:http';
import { connect } from 'node:net';
import { pipeline } from 'node:stream';

/** Gives each request, not each connection, to the next of these nodes. */
export async function startBalancer(urls, port = 0) {
  let turn = 0;
  const next = () => Number(new URL(urls[turn++ % urls.length]).port);
  const sockets = new Set();
  const server = createServer((asked, response) => {
    const options = { host: '127.0.0.1', port: next(), method: asked.method, path: asked.url, headers: asked.headers };
    const sent = request(options, (answer) => {
      response.writeHead(answer.statusCode, answer.headers).flushHeaders();
      pipeline(answer, response, () => {});
    });
    sent.on('error', () => response.headersSent || response.destroy());
    response.on('close', () => response.writableFinished || sent.destroy());
    asked.pipe(sent);
  });
  server.on('connection', (socket) => sockets.add(socket.once('close', () => sockets.delete(socket))));
  server.on('upgrade', ({ method, url, rawHeaders }, socket, head) => {
    const node = connect(next(), '127.0.0.1');
    const lines = rawHeaders.map((text, at) => (at % 2 ? `${text}\r\n` : `${text}: `)).join('');
    node.write(`${method} ${url} HTTP/1.1\r\n${lines}\r\n`);
    node.write(head);
    pipeline(socket, node, socket, () => {});
  });
  await once(server.listen(port, '127.0.0.1'), 'listening');
  const close = () => {
    server.close();
    for (const socket of sockets) socket.destroy();
  };
  return { url: `http://127.0.0.1:${server.address().port}`, close };
}
