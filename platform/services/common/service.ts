import type { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js';
import { z } from 'zod';
import type { JsonObject } from '../../../src/base/json.ts';
import { CALLER_META, type Caller } from '../../base/caller.ts';

export type ServiceId = 'music' | 'player' | 'roles' | 'schedule' | 'weather' | 'news' | 'announcements';

/** A built-in service: an ordinary MCP server, which learns its caller from `_meta`. */
export interface Service {
  id: ServiceId;
  /** As the store shows it. */
  name: string;
  description: string;
  register(server: McpServer): void;
}

export interface Tool<Shape extends z.ZodRawShape> {
  description: string;
  input: Shape;
  /** Whether it only reads, or deletes something for good. */
  effect?: 'none' | 'destructive';
  run(
    args: z.output<z.ZodObject<Shape>>,
    caller: Caller,
    signal: AbortSignal,
  ): CallToolResult | Promise<CallToolResult>;
}

export function addTool<Shape extends z.ZodRawShape>(server: McpServer, name: string, tool: Tool<Shape>): void {
  const { description, input, effect, run } = tool;
  const annotations = {
    readOnlyHint: effect === 'none',
    destructiveHint: effect === 'destructive',
    openWorldHint: false,
  };
  const inputSchema: z.ZodRawShape = input;
  server.registerTool(name, { description, inputSchema, annotations }, (args, extra) =>
    run(args as z.output<z.ZodObject<Shape>>, callerOf(extra), extra.signal),
  );
}

export function callerOf(extra: { _meta?: JsonObject }): Caller {
  return extra._meta?.[CALLER_META] as Caller;
}

/** Words that a person says or types. Models often send an empty text for "none". */
export function words(description: string): z.ZodOptional<z.ZodString> {
  return z.string().trim().max(200).optional().describe(description);
}
