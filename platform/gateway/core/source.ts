import type { ClientCapabilities, LoggingLevel } from '@modelcontextprotocol/sdk/types.js';
import type { JsonObject } from '../../../src/base/json.ts';
import type { Report } from '../../../src/linx/protocol.ts';
import type { ListName } from '../../../src/mcp/client/paging.ts';
import type { CancelSignal } from '../../../src/mcp/wire/cancellation.ts';
import type { Caller } from '../../base/caller.ts';

/** A list's items, by name or URI. */
export type Items = ReadonlyMap<string, JsonObject>;
export const NO_ITEMS: Items = new Map();

/**
 * How old a list may be. `cached` and `recent` never fail, and wait only briefly for a slow server. `live` asks now,
 * and throws what went wrong.
 */
export type Freshness = 'cached' | 'recent' | 'live';

/** The way back to the client, while its request is being answered. */
export interface Peer {
  capabilities: ClientCapabilities;
  /** Whether the client speaks the modern revision. */
  isModern?: boolean;
  logLevel: LoggingLevel | undefined;
  /** Absent when the client asked for no progress. */
  progress?: (params: JsonObject) => void;
  /** Absent when the client does not declare `linx`. */
  push?: (result: JsonObject, turnId: string | undefined) => Promise<Report>;
  log(params: JsonObject): void;
  request(method: string, params: JsonObject | undefined, signal: AbortSignal): Promise<JsonObject>;
}

/** A modern client's side of a request that may take several round trips. */
export interface RoundTrip {
  /** Its answers to what a server asked in the round before, and that server's own state. */
  inputResponses?: unknown;
  requestState?: string;
}

/** One request on its way through the gateway. */
export interface Call {
  caller: Caller;
  signal?: CancelSignal;
  peer?: Peer;
  /** Set when the client takes a modern server's `input_required` itself, so that such a result is passed on. */
  roundTrip?: RoundTrip;
  /** Called with the tool's listing before it is called. It may throw to refuse the call. */
  checkTool?(tool: JsonObject): void;
  /** How many gateways it has passed before this one. */
  hops?: number;
  /** Set when the rules are trying one reading of a phrase. A miss is then not logged. */
  isGuess?: boolean;
  /** The call was worked out earlier. Its arguments are final, and it runs at this tool or not at all. */
  planned?: ToolIdentity;
  /** For pipes: the key of the tool that the name must still lead to. */
  pipedKey?: string | undefined;
}

/** Which tool a name led to. */
export interface ToolIdentity {
  server: Source;
  /** A piped tool's lasting identity, as its name may change. Undefined for other tools. */
  key: string | undefined;
}

/** A server's `instructions`. `server` is set where one source has several servers. */
export interface Instructions {
  server?: string;
  text: string;
}

export type UpdateListener = (uri: string) => void;
export type Unsubscribe = () => void;

/** Something that answers as an MCP server does: one server, or several merged. */
export interface Source {
  list(list: ListName, call: Call, freshness?: Freshness): Promise<Items>;
  request(method: string, params: JsonObject, call: Call): Promise<JsonObject>;
  subscribe(uri: string, listener: UpdateListener, call: Call): Promise<Unsubscribe>;
  /** What its servers told a model when their tools were last listed. */
  instructions?(call: Call): Promise<Instructions[]>;
}

/** A source inside a merged one. */
export interface Member extends Source {
  /** The id under which the names of its items are stored. */
  readonly id: string;
  /** The prefix of the aliases that its items get when their names clash. */
  readonly prefix: string;
  /** Why it cannot be reached, if it cannot. */
  readonly fault?: string;
  /** True for the services that come with Linxbox. */
  readonly isOurs?: boolean;
}

/** One source that stands for many: each caller reaches its own. */
export function sourceBy(find: (caller: Caller) => Source | Promise<Source>): Source {
  const at = <Result>({ caller }: Call, work: (source: Source) => Promise<Result>): Promise<Result> => {
    const source = find(caller);
    return source instanceof Promise ? source.then(work) : work(source);
  };
  return {
    list: (list, call, freshness) => at(call, (source) => source.list(list, call, freshness)),
    request: (method, params, call) => at(call, (source) => source.request(method, params, call)),
    subscribe: (uri, listener, call) => at(call, (source) => source.subscribe(uri, listener, call)),
    instructions: (call) => at(call, async (source) => source.instructions?.(call) ?? []),
  };
}
