import type { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js';
import { z } from 'zod';
import type { JsonObject } from '../../../src/base/json.ts';
import type { Logger } from '../../../src/base/log.ts';
import type { ServiceText } from '../../../src/language/en/services/index.ts';
import { CALLER_META, type Caller } from '../../base/caller.ts';
import type { PlatformSettings } from '../../base/settings.ts';
import type { Db } from '../../db/schema.ts';
import type { Gateway } from '../../gateway/gateway.ts';
import type { Outbound } from '../../http/outbound.ts';
import type { Devices } from '../../registry/devices/devices.ts';
import type { Caps } from '../../registry/limits/caps.ts';

/** What the platform offers to every service. */
export interface ServiceParts {
  settings: PlatformSettings;
  log: Logger;
  db: Db;
  caps: Caps;
  outbound: Outbound;
  devices: Devices;
  /** The gateway is made from the services, so call this in a tool and not in `setUp`. */
  gateway(): Gateway;
}

/**
 * Declares a built-in service, which is served as an ordinary MCP server. `State` is what its tools work with, and
 * `MoreParts` is what it needs beyond `ServiceParts`.
 */
export interface Service<State, MoreParts = unknown> {
  id: string;
  /** The store shows this name and description. */
  name: string;
  description: string;
  /** Picks the service's part of the answer to "help", with its example phrases, from a language pack. */
  help(text: ServiceText): string;
  /** Runs once, when a platform starts. */
  setUp: (parts: ServiceParts & MoreParts) => State;
  tools: readonly Tool<State>[];
  /** Adds what the service has besides tools: resources and prompts. */
  register?(server: McpServer, state: State): void;
}

/** How a conversation treats a tool. MCP clients see none of this. */
export interface ToolTraits {
  /** When the rules understand a phrase as this tool, it runs at once, even if the agent has a model. */
  isPlainCommand?: boolean;
  /** Whether people seldom add to a request with these arguments, so that a speaker may stop listening early. */
  isWholeWith?(args: JsonObject): boolean;
  /** A model is shown it in every turn, even when its agent has more tools than fit. */
  isAlwaysShown?: boolean;
  /** It runs without the user's approval, whatever the agent or the tool config says. */
  neverAsks?: boolean;
  /** It calls this other built-in tool, so it asks first whenever that one would. */
  callsTool?: { service: string; name: string };
  /** It sets a timer, an alarm or a reminder. If it fails after a model has spoken, the user is told. */
  setsAlarm?: boolean;
  /** It concerns one speaker, so a request that names a room runs it for that room's. */
  isPerSpeaker?: boolean;
  /** Its arguments name speakers, so a room in a request for it is no place to run it. */
  namesSpeakers?: boolean;
  /** The argument that holds the user's own message. A room in it is part of the message. */
  message?: string;
  /** The slots that a follow-up ("and tomorrow?") or a correction ("no, ten minutes") may change. */
  changeable?: string[];
  /**
   * When a correction takes back the old call. It is `before` the new one where both may concern the same things. With
   * neither, the new call takes the old one's place by itself, as a new volume does.
   */
  replaces?: 'before' | 'after';
}

export interface Tool<State, Shape extends z.ZodRawShape = z.ZodRawShape> extends ToolTraits {
  name: string;
  description: string;
  input: Shape;
  /** `none`: it only reads. `destructive`: it deletes something for good, so by default a conversation asks first. */
  effect?: 'none' | 'destructive';
  run(
    args: z.output<z.ZodObject<Shape>>,
    caller: Caller,
    state: State,
    signal: AbortSignal,
  ): CallToolResult | Promise<CallToolResult>;
}

/** Declares a tool, whose `run` gets its arguments typed by its `input`. */
export function tool<State, Shape extends z.ZodRawShape>(
  name: string,
  rest: Omit<Tool<State, Shape>, 'name'>,
): Tool<State> {
  return { name, ...rest } as Tool<State>;
}

/** The gateway tells a built-in server who is calling in each request's `_meta`. */
export function callerOf(extra: { _meta?: JsonObject }): Caller {
  return extra._meta?.[CALLER_META] as Caller;
}

/** An argument for words that a person says or types. It may be empty, as models often send that for "none". */
export function optionalWords(description: string): z.ZodOptional<z.ZodString> {
  return z.string().trim().max(200).optional().describe(description);
}
