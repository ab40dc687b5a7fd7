import { request } from 'node:http';
import { serve } from '../support/http.ts';

/** A relay to the platform at `url`, which adds a token and changes nothing else. It keeps the requests that it passed. */
export function withToken(url, token) {
  return serve((incoming, response) => {
    const headers = { ...incoming.headers, authorization: `Bearer ${token}` };
    const outgoing = request(`${url}${incoming.url}`, { method: incoming.method, headers }, (answer) =>
      answer.pipe(response.writeHead(answer.statusCode, answer.headers)),
    );
    response.on('close', () => outgoing.destroy());
    incoming.pipe(outgoing.on('error', () => response.destroy()));
  });
}
