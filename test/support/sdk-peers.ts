import { randomUUID } from 'node:crypto';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { SSEClientTransport } from '@modelcontextprotocol/sdk/client/sse.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { SSEServerTransport } from '@modelcontextprotocol/sdk/server/sse.js';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
import { onTestFinished } from 'vitest';
import { serve } from './http.ts';

export const TRANSPORTS = ['sse', 'streamable'];

/**
 * A third party's server: the SDK's stock server and transports. `register` is called for each session. Over SSE it
 * has the cloud guide's two paths. `restart` makes it forget every session.
 */
export async function stockServer(register, { transport: kind = 'sse', ...transportOptions } = {}) {
  const transports = new Map();
  const sessions = new Set();
  const connect = async (transport) => {
    const server = new McpServer({ name: 'third-party', version: '1' }, { capabilities: { logging: {} } });
    register(server);
    sessions.add(server);
    server.server.onclose = () => sessions.delete(server);
    await server.connect(transport);
  };
  const handlers = {
    async sse(request, response) {
      if (request.method === 'POST') {
        const transport = transports.get(new URL(request.url, 'http://127.0.0.1').searchParams.get('sessionId'));
        return transport ? transport.handlePostMessage(request, response) : response.writeHead(404).end();
      }
      const transport = new SSEServerTransport('/mcp/message', response);
      transports.set(transport.sessionId, transport);
      await connect(transport);
    },
    async streamable(request, response) {
      const id = request.headers['mcp-session-id'];
      if (id) return transports.get(id)?.handleRequest(request, response) ?? response.writeHead(404).end();
      const transport = new StreamableHTTPServerTransport({
        sessionIdGenerator: randomUUID,
        onsessioninitialized: (sessionId) => transports.set(sessionId, transport),
        ...transportOptions,
      });
      await connect(transport);
      await transport.handleRequest(request, response);
      if (!transport.sessionId) await transport.close();
    },
  };
  const http = await serve(handlers[kind]);
  const restart = async () => {
    await http.stop();
    transports.clear();
    sessions.clear();
    await http.start();
  };
  return { ...http, url: `${http.url}/mcp`, sessions, restart };
}

/** The SDK's stock client and transports. `heard` collects its notifications. */
export async function stockClient(url, token, { headers, capabilities, transport = 'sse' } = {}) {
  const client = new Client({ name: 'stock', version: '1' }, { capabilities });
  const notifications = [];
  client.fallbackNotificationHandler = async (notification) => void notifications.push(notification);
  onTestFinished(() => client.close());
  const Transport = transport === 'sse' ? SSEClientTransport : StreamableHTTPClientTransport;
  const requestInit = { headers: { ...(token && { Authorization: `Bearer ${token}` }), ...headers } };
  await client.connect(new Transport(new URL(url), { requestInit }));
  return Object.assign(client, {
    heard: (name) =>
      notifications.filter(({ method }) => method === `notifications/${name}`).map(({ params }) => params),
    toolNames: async () => (await client.listTools()).tools.map(({ name }) => name),
    say: async (name, args) => (await client.callTool({ name, arguments: args })).content[0].text,
  });
}

export function text(words) {
  return { content: [{ type: 'text', text: words }] };
}
