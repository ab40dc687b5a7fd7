// A stdio server on version 2 of the SDK, which refuses `initialize`.
import { McpServer } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';

serveStdio(
  () => {
    const server = new McpServer({ name: 'modern-stdio', version: '2' });
    server.registerTool('who', { description: 'Tells who calls' }, ({ mcpReq }) => ({
      content: [{ type: 'text', text: mcpReq._meta?.['X-Linx-Device-Id'] ?? 'nobody' }],
    }));
    return server;
  },
  { legacy: 'reject' },
);
