import { randomUUID } from 'node:crypto';
import { text as bodyOf } from 'node:stream/consumers';
import { serve } from './http.ts';

export const SILENCE = Symbol('no reply');

/**
 * An MCP server over SSE that can misbehave. It is strict: it refuses calls in a session that had no handshake.
 * `methods` gives results by method name, and a handler may instead write to `stream` and return SILENCE.
 */
export async function scriptedServer({
  methods = {},
  endpoint = (id) => `/mcp/message?sessionId=${id}`,
  capabilities = { tools: {} },
} = {}) {
  const streams = new Map();
  const [received, bodies] = [[], []];
  const script = { methods, mute: false };
  const http = await serve(async (request, response) => {
    if (request.method === 'GET') {
      const id = randomUUID();
      const write = (text) => response.write(`event: message\ndata: ${text}\n\n`);
      streams.set(id, { response, write, send: (message) => write(JSON.stringify({ jsonrpc: '2.0', ...message })) });
      response.on('close', () => streams.delete(id));
      response
        .writeHead(200, { 'Content-Type': 'text/event-stream' })
        .write(`event: endpoint\ndata: ${endpoint(id)}\n\n`);
      return;
    }
    const stream = streams.get(new URL(request.url, 'http://127.0.0.1').searchParams.get('sessionId'));
    const body = await bodyOf(request);
    const message = JSON.parse(body);
    response.writeHead(stream ? 202 : 404).end();
    if (!stream) return;
    received.push(message);
    bodies.push(body);
    const { id, method, params } = message;
    if (script.mute || id === undefined || !method) return;
    if (method === 'initialize' && !script.methods.initialize) {
      stream.ready = true;
      return stream.send({
        id,
        result: {
          protocolVersion: params.protocolVersion,
          capabilities,
          serverInfo: { name: 'scripted', version: '1' },
        },
      });
    }
    if (!stream.ready && method !== 'initialize')
      return stream.send({ id, error: { code: -32602, message: 'not initialised' } });
    if (!script.methods[method]) return stream.send({ id, error: { code: -32601, message: 'no such method' } });
    const result = await script.methods[method](params, { id, stream, headers: request.headers });
    if (result !== SILENCE) stream.send({ id, result });
  });
  return Object.assign(script, http, {
    url: `${http.url}/mcp`,
    streams,
    received,
    bodies,
    count: (method) => received.filter((message) => message.method === method).length,
    drop() {
      for (const { response } of streams.values()) response.destroy();
    },
  });
}
