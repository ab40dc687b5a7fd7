import { ErrorCode } from '@modelcontextprotocol/sdk/types.js';
import { isObject, type JsonObject } from '../../../src/base/json.ts';
import { SERVICE_TEXT } from '../../../src/language/packs.ts';
import {
  errorResult,
  funcsOf,
  funcsResult,
  GUIDE_FUNCS,
  isFuncName,
  isNotFound,
  refusalOf,
  roleIn,
} from '../../../src/linx/funcs.ts';
import type { ListName } from '../../../src/mcp/client/paging.ts';
import { LinkError, plainMessage } from '../../../src/mcp/wire/errors.ts';
import type { Caller } from '../../base/caller.ts';
import type { ActivityLog, Outcome } from '../../registry/activity/log.ts';
import type { RoleSources } from '../../registry/devices/role-sources.ts';
import type { InstanceSpec } from '../../registry/instances/spec.ts';
import { missingArguments, withDefaults } from '../../registry/instances/tool-config.ts';
import { LOCAL } from '../../registry/store/builtins.ts';
import { quoted, RpcError, ToolChanged, ToolDisabled } from '../core/errors.ts';
import type { Call, Freshness, Items, Member, Source, Unsubscribe, UpdateListener } from '../core/source.ts';
import { Remote } from '../sources/remote.ts';
import { errorWords } from './error-words.ts';
import type { RulesHost } from './tool-rules.ts';
import { ToolRules } from './tool-rules.ts';

interface Answered {
  result: JsonObject;
  outcome: Outcome;
  detail?: string;
}

/** What an instance needs of the gateway around it. */
export interface UpstreamHost extends RulesHost {
  activity: ActivityLog;
  roles: RoleSources;
  /** Whether the caller's agent has this instance bound. A call through no agent always counts as bound. */
  isBound(upstream: Upstream, caller: Caller): boolean;
}

/** An instance at work. Every path to its server leads through here, and so meets its owner's rules and the log. */
export class Upstream implements Member {
  spec: InstanceSpec;
  server: Source;
  readonly tools: ToolRules;
  /** The known funcs that it has sent since the platform started, and that were not allowed. */
  readonly refusedFuncs = new Set<string>();
  readonly #host: UpstreamHost;

  constructor(spec: InstanceSpec, server: Source, host: UpstreamHost) {
    this.spec = spec;
    this.server = server;
    this.tools = new ToolRules(this, host);
    this.#host = host;
  }

  get isOurs(): boolean {
    return this.spec.builtin !== null && this.spec.builtin !== LOCAL.id;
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
    return list === 'tools' ? this.tools.shown(items, call) : items;
  }

  async request(method: string, params: JsonObject, call: Call): Promise<JsonObject> {
    // Completions come with every keystroke, and would drown the log.
    if (method === 'completion/complete') return this.#complete(params, call);
    const { spec } = this;
    const record = this.#host.activity.begin({ caller: call.caller, spec, method, params });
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

  /** Takes the funcs that this instance may not give the caller out of a result, and says which and why. */
  dropFuncs(result: JsonObject, caller: Caller): string | undefined {
    const funcs = funcsOf(result);
    if (funcs.length === 0) return undefined;
    const isBound = this.#host.isBound(this, caller);
    // Another instance of the same server restricts funcs only if its owner set a list, and not by its default.
    const lists = this.#host
      .waysTo(this, caller)
      .map(({ spec }) => spec.allowedFuncs)
      .filter((list, index) => index === 0 || list !== GUIDE_FUNCS);
    const isAllowed = (func: unknown): boolean =>
      isBound && lists.every((list) => list?.includes(nameOf(func)) ?? true);
    const dropped = new Set(funcs.filter((func) => !isAllowed(func)).map(nameOf));
    if (dropped.size === 0) return undefined;
    if (isBound) for (const name of [...dropped].filter(isFuncName)) this.refusedFuncs.add(name);
    result.structuredContent = { ...(result.structuredContent as JsonObject), funcs: funcs.filter(isAllowed) };
    return `dropped funcs ${isBound ? 'outside allowed_funcs' : 'of an unbound instance'}: ${[...dropped].join(', ')}`;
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
    const { planned, caller } = call;
    const found = this.tools.find(name, call);
    const { server, key, settings } = found instanceof Promise ? await found : found;
    if (planned && (planned.server !== server || planned.key !== key)) throw new ToolChanged(name);
    if (settings?.enabled === false) throw new ToolDisabled(name);
    if (call.checkTool) call.checkTool((await server.list('tools', call)).get(name) ?? {});
    const args = planned ? given : withDefaults(given, settings);
    const missing = missingArguments(args, settings);
    if (missing.length > 0) {
      const detail = `${quoted(name)} needs the arguments: ${missing.join(', ')}`;
      return { result: errorResult(detail), outcome: 'refused', detail };
    }
    const inward = this.isOurs
      ? { ...call, caller: { ...caller, instanceId: this.id } }
      : key
        ? { ...call, pipedKey: key }
        : call;
    let result = await server.request('tools/call', { name, arguments: args }, inward);
    const wanted = knownFuncsIn(result);
    let detail = this.dropFuncs(result, caller);
    // Its words may say that it has done what was dropped, so a listener is told the truth in their place.
    if (
      knownFuncsIn(result) < wanted &&
      !refusalOf(result) &&
      (planned || caller.deviceRef) &&
      this.#host.isBound(this, caller)
    )
      result = funcsResult(
        funcsOf(result) as { name: string }[],
        SERVICE_TEXT[caller.language].player.notAllowed(this.spec.name),
      );
    const role = caller.deviceRef === undefined ? undefined : roleIn(result);
    if (role) {
      await this.#host.roles.note(caller, this.spec.accountId ? this.id : undefined, role);
      // The instance may have been unbound during the write above.
      detail ??= this.dropFuncs(result, caller);
    }
    if (result.isError !== true) return { result, outcome: 'ok', detail };
    return {
      result,
      outcome: 'error',
      detail: detail ?? errorWords(result, args, this.spec),
    };
  }

  /** The gateway declares completion for all servers, so one that lacks it gives an empty answer and no error. */
  #complete(params: JsonObject, call: Call): Promise<JsonObject> {
    return this.server.request('completion/complete', params, call).catch((error) => {
      if (RpcError.from(error).code === ErrorCode.MethodNotFound) return { completion: { values: [] } };
      throw error;
    });
  }

  #failure(cause: unknown): string {
    return `${quoted(this.spec.name)} failed: ${plainMessage(cause)}`;
  }
}

function wentWell(result: JsonObject): Answered {
  return { result, outcome: 'ok' };
}

function knownFuncsIn(result: JsonObject): number {
  return funcsOf(result).filter((func) => isFuncName(nameOf(func))).length;
}

function nameOf(func: unknown): string {
  return isObject(func) && typeof func.name === 'string' ? func.name : '';
}

function outcomeOf(error: unknown): Outcome {
  if (error instanceof ToolDisabled || error instanceof ToolChanged) return 'refused';
  if (error instanceof LinkError) return error.fault === 'cancelled' ? 'cancelled' : 'failed';
  return 'error';
}
