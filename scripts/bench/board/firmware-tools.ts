import type { JsonObject } from '../../../src/base/json.ts';

/** The firmware fills a page with about 8,000 bytes. So few make its paging show. */
const PAGE = 2;

interface Request {
  id?: unknown;
  method: string;
  params?: { cursor?: string; name?: string; arguments?: { volume?: number } };
}

/** The MCP server in the Xiaozhi firmware, with the tools of a board that has a lamp. */
export class FirmwareTools {
  volume = 60;
  isLampOn = false;
  readonly #tools: Record<string, (args: { volume?: number }) => unknown> = {
    'self.get_device_status': () => ({ audio_speaker: { volume: this.volume } }),
    'self.lamp.turn_on': () => (this.isLampOn = true),
    'self.audio_speaker.set_volume': ({ volume = 0 }) => (this.volume = volume),
  };

  /** It ignores notifications, and any request whose id is not a number. Its errors have no code. */
  answer({ id, method, params = {} }: Request): JsonObject | undefined {
    if (typeof id !== 'number') return undefined;
    const result = this.#resultOf(method, params);
    return { jsonrpc: '2.0', id, ...(result ? { result } : { error: { message: `Not implemented: ${method}` } }) };
  }

  #resultOf(
    method: string,
    { cursor, name = '', arguments: args = {} }: NonNullable<Request['params']>,
  ): JsonObject | undefined {
    if (method === 'initialize')
      return {
        protocolVersion: '2024-11-05',
        capabilities: { tools: {} },
        serverInfo: { name: 'fake', version: '2.0.0' },
      };
    const [names, tool] = [Object.keys(this.#tools), this.#tools[name]];
    if (method === 'tools/call' && tool)
      return { content: [{ type: 'text', text: JSON.stringify(tool(args)) }], isError: false };
    if (method !== 'tools/list') return undefined;
    const from = cursor ? names.indexOf(cursor) : 0;
    const tools = names
      .slice(from, from + PAGE)
      .map((name) => ({ name, description: name, inputSchema: { type: 'object', properties: {} } }));
    return { tools, nextCursor: names[from + PAGE] };
  }
}
