import { ErrorCode } from '@modelcontextprotocol/sdk/types.js';
import { isObject, type JsonObject } from '../../src/json.ts';
import { errorResult, funcsOf } from '../../src/linx/funcs.ts';
import { LinkError, plainMessage } from '../../src/mcp/errors.ts';
import type { ListName } from '../../src/mcp/paging.ts';
import type { ActivityLog, Outcome } from '../activity/log.ts';
import type { InstanceSpec } from '../instances/spec.ts';
import { configured, missingArguments, type ToolSettings, withDefaults } from '../instances/tool-config.ts';
import { isNotFound } from '../services/service.ts';
import { LOCAL } from '../store/builtins.ts';
import { quoted, RpcError, ToolDisabled } from './errors.ts';
import { Remote } from './remote.ts';
import {
  type Call,
  type Freshness,
  type Items,
  type Member,
  OWN_NAME,
  type Source,
  type Unsubscribe,
  type UpdateListener,
} from './source.ts';

interface Answered {
  result: JsonObject;
  outcome: Outcome;
  detail?: string;
}

/** An instance at work. Every path to its server leads through here, and so meets its owner's rules and the log. */
export class Upstream implements Member {
  spec: InstanceSpec;
  server: Source;
  readonly #activity: ActivityLog;

  constructor(spec: InstanceSpec, server: Source, activity: ActivityLog) {
    this.spec = spec;
    this.server = server;
    this.#activity = activity;
  }

  get id(): string {
    return this.spec.id;
  }

  get prefix(): string {
    return this.spec.prefix;
  }

  get fault(): string | undefined {
    const status = this.server instanceof Remote ? this.server.health.status : undefined;
    return status?.state === 'error' ? this.#failure(status.last_error?.message) : undefined;
  }

  async list(list: ListName, call: Call, freshness?: Freshness): Promise<Items> {
    const items = await this.server.list(list, call, freshness);
    if (list !== 'tools' || this.spec.toolConfig.tools.length === 0) return items;
    const shown = new Map<string, JsonObject>();
    for (const [name, tool] of items) {
      const settings = this.#settings(name, tool);
      if (settings?.enabled !== false) shown.set(name, settings ? configured(tool, settings) : tool);
    }
    return shown;
  }

  async settingsOf(name: string, call: Call): Promise<ToolSettings | undefined> {
    const mayHaveAlias = this.spec.builtin === LOCAL.id && this.spec.toolConfig.tools.length > 0;
    return this.#settings(name, mayHaveAlias ? (await this.server.list('tools', call)).get(name) : undefined);
  }

  async request(method: string, params: JsonObject, call: Call): Promise<JsonObject> {
    // Completions come with every keystroke, and would drown the log.
    if (method === 'completion/complete') return this.#complete(params, call);
    const { spec } = this;
    const record = this.#activity.begin({ caller: call.caller, spec, method, params });
    try {
      const { result, outcome, detail } = await this.#answer(method, params, call);
      if (!call.isGuess || !isNotFound(result)) record(outcome, detail);
      return result;
    } catch (error) {
      record(outcomeOf(error), error instanceof LinkError ? error.message : `error ${RpcError.from(error).code}`);
      throw error instanceof LinkError ? new RpcError(ErrorCode.InternalError, this.#failure(error.message)) : error;
    }
  }

  subscribe(uri: string, listener: UpdateListener, call: Call): Promise<Unsubscribe> {
    return this.server.subscribe(uri, listener, call);
  }

  #answer(method: string, params: JsonObject, call: Call): Promise<Answered> {
    if (method === 'resources/read') return this.server.request(method, params, call).then(wentWell);
    // MCP lets a caller leave `arguments` out, but the SDK's servers then refuse the call.
    const given = params.arguments ?? {};
    if (!isObject(given)) throw new RpcError(ErrorCode.InvalidParams, 'arguments must be an object');
    if (method === 'tools/call') return this.#callTool(String(params.name), given, call);
    return this.server.request(method, { ...params, arguments: given }, call).then(wentWell);
  }

  async #callTool(name: string, given: JsonObject, call: Call): Promise<Answered> {
    const settings = await this.settingsOf(name, call);
    if (settings?.enabled === false) throw new ToolDisabled(name);
    const args = withDefaults(given, settings);
    const missing = missingArguments(args, settings);
    if (missing.length > 0) {
      const detail = `${quoted(name)} needs the arguments: ${missing.join(', ')}`;
      return { result: errorResult(detail), outcome: 'refused', detail };
    }
    const result = await this.server.request('tools/call', { name, arguments: args }, call);
    const dropped = dropFuncs(result, this.spec.allowedFuncs);
    return {
      result,
      outcome: result.isError === true ? 'error' : 'ok',
      detail: dropped.length > 0 ? `dropped funcs outside allowed_funcs: ${dropped.join(', ')}` : undefined,
    };
  }

  /** We offer completion for all, so a server that has none must give no error. */
  #complete(params: JsonObject, call: Call): Promise<JsonObject> {
    return this.server.request('completion/complete', params, call).catch((error) => {
      if (RpcError.from(error).code === ErrorCode.MethodNotFound) return { completion: { values: [] } };
      throw error;
    });
  }

  /** A piped tool's settings also go by its own name, or an alias would turn a hidden tool on again. */
  #settings(name: string, tool: JsonObject | undefined): ToolSettings | undefined {
    const named = (wanted: unknown): ToolSettings | undefined =>
      this.spec.toolConfig.tools.find((settings) => settings.name === wanted);
    return named(name) ?? named(tool && Reflect.get(tool, OWN_NAME));
  }

  #failure(cause: unknown): string {
    return `${quoted(this.spec.name)} failed: ${plainMessage(cause)}`;
  }
}

function wentWell(result: JsonObject): Answered {
  return { result, outcome: 'ok' };
}

/** Takes the funcs that are not allowed out of a result, and gives their names. */
function dropFuncs(result: JsonObject, allowed: readonly string[] | null): string[] {
  if (!allowed) return [];
  const nameOf = (func: unknown): string => (isObject(func) && typeof func.name === 'string' ? func.name : '');
  const funcs = funcsOf(result);
  const dropped = funcs.map(nameOf).filter((name) => !allowed.includes(name));
  if (dropped.length > 0) {
    (result.structuredContent as JsonObject).funcs = funcs.filter((func) => allowed.includes(nameOf(func)));
  }
  return [...new Set(dropped)];
}

function outcomeOf(error: unknown): Outcome {
  if (error instanceof ToolDisabled) return 'refused';
  if (error instanceof LinkError) return error.fault === 'cancelled' ? 'cancelled' : 'failed';
  return 'error';
}
