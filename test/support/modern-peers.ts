import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { toNodeHandler } from '@modelcontextprotocol/node';
import { createMcpHandler, McpServer } from '@modelcontextprotocol/server';
import { onTestFinished } from 'vitest';
import { serve } from './http.ts';

export const MODERN = '2026-07-28';

/** A server on version 2 of the SDK. By default it refuses every legacy client. `register` is called for each request. */
export async function modernServer(register, { legacy = 'reject', ...options } = {}) {
  const handler = createMcpHandler(
    () => {
      const server = new McpServer({ name: 'modern', version: '2' }, options);
      register(server);
      return server;
    },
    { legacy },
  );
  onTestFinished(() => handler.close());
  const http = await serve(toNodeHandler(handler));
  const sent = (method) => http.requests.filter(({ headers }) => headers['mcp-method'] === method);
  return { ...http, url: `${http.url}/mcp`, notify: handler.notify, sent };
}

/** A client on version 2 of the SDK, which speaks only the modern revision. `heard` collects its notifications. */
export async function modernClient(url, token, { headers, mode = { pin: MODERN }, ...options } = {}) {
  const client = new Client({ name: 'modern', version: '2' }, { versionNegotiation: { mode }, ...options });
  const notifications = [];
  client.fallbackNotificationHandler = async (notification) => void notifications.push(notification);
  onTestFinished(() => client.close());
  const requestInit = { headers: { Authorization: `Bearer ${token}`, ...headers } };
  await client.connect(new StreamableHTTPClientTransport(new URL(url), { requestInit }));
  return Object.assign(client, {
    heard: (name) =>
      notifications.filter(({ method }) => method === `notifications/${name}`).map(({ params }) => params),
    toolNames: async () => (await client.listTools()).tools.map(({ name }) => name),
    say: async (name, args) => (await client.callTool({ name, arguments: args })).content[0].text,
  });
}

/** One modern request, by hand. `text` is the body as it came, and the rest is its JSON. */
export async function modernPost(url, token, method, params = {}, { capabilities = {}, headers, signal } = {}) {
  const _meta = {
    'io.modelcontextprotocol/protocolVersion': MODERN,
    'io.modelcontextprotocol/clientCapabilities': capabilities,
  };
  const response = await fetch(url, {
    method: 'POST',
    headers: {
      Authorization: `Bearer ${token}`,
      'MCP-Protocol-Version': MODERN,
      'Mcp-Method': method,
      ...(params.name && { 'Mcp-Name': params.name }),
      ...headers,
    },
    body: JSON.stringify({ jsonrpc: '2.0', id: 1, method, params: { ...params, _meta } }),
    signal,
  });
  const text = await response.text();
  return { status: response.status, text, ...JSON.parse(text) };
}
