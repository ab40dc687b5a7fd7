import { isObject, type JsonObject } from '../../../src/base/json.ts';

/** The fields of a message and of a tool call that OpenAI's API itself defines. All others are some vendor's own. */
const STANDARD_FIELDS = ['role', 'content', 'tool_calls', 'id', 'type', 'function'];
const IS_UNWANTED =
  /unsupported|not supported|not (allowed|permitted|expected)|extra|unknown|unrecogni[sz]ed|unexpected|additional|forbidden/i;
const IS_TOO_LONG =
  /context (length|size|window)|exceed_context|maximum context|too many tokens|(prompt|input) is too long/i;

/** How one model's server departs from the usual request. It is learned from the server's refusals, never from its name. */
export interface Dialect {
  /** It refuses `stream_options`. */
  omitsUsage?: boolean;
  /** It takes tools only with `reasoning_effort: "none"`. */
  turnsReasoningOff?: boolean;
  /** It wants `reasoning_content` in each assistant message, even in one that the rules wrote. */
  fillsReasoning?: boolean;
  /** The fields that it streams, or that another model did, but that it refuses to get back. */
  dropped?: readonly string[];
}

export interface ChatBody {
  model: string;
  messages: JsonObject[];
  tools: JsonObject[];
  /** The user's own fields, which have the last word. Null takes a field out. */
  extra: JsonObject;
}

export function requestBody({ model, messages, tools, extra }: ChatBody, dialect: Dialect): JsonObject {
  const body = {
    model,
    messages: messages.map((message) => (message.role === 'assistant' ? inDialect(message, dialect) : message)),
    ...(tools.length > 0 && { tools, ...(dialect.turnsReasoningOff && { reasoning_effort: 'none' }) }),
    stream: true,
    ...(!dialect.omitsUsage && { stream_options: { include_usage: true } }),
    ...extra,
  };
  return Object.fromEntries(Object.entries(body).filter(([, value]) => value !== null));
}

/** The dialect to try after a refusal in these words, or undefined if nothing in the request explains it. */
export function adapted(dialect: Dialect, objection: string, { messages, extra }: ChatBody): Dialect | undefined {
  const names = (field: string): boolean => objection.split(/[^\w-]+/).includes(field);
  const { dropped = [] } = dialect;
  const maySkipUsage = !dialect.omitsUsage && !('stream_options' in extra);
  if (maySkipUsage && (names('stream_options') || names('include_usage'))) return { ...dialect, omitsUsage: true };
  if (names('reasoning_effort'))
    return 'reasoning_effort' in extra ? undefined : { ...dialect, turnsReasoningOff: !dialect.turnsReasoningOff };
  const refused = vendorFields(messages).filter((field) => names(field) && !dropped.includes(field));
  if (refused.length > 0 && IS_UNWANTED.test(objection))
    return { ...dialect, dropped: [...dropped, ...refused].slice(-20) };
  if (names('reasoning_content') && !dialect.fillsReasoning) return { ...dialect, fillsReasoning: true };
  // Some servers refuse a field without naming it.
  return maySkipUsage && /^422|no explanation/.test(objection) ? { ...dialect, omitsUsage: true } : undefined;
}

export function isTooLong(objection: string): boolean {
  return IS_TOO_LONG.test(objection);
}

function inDialect(message: JsonObject, { dropped = [], fillsReasoning }: Dialect): JsonObject {
  const kept = (fields: JsonObject): JsonObject =>
    Object.fromEntries(Object.entries(fields).filter(([name]) => !dropped.includes(name)));
  const calls = Array.isArray(message.tool_calls) && { tool_calls: message.tool_calls.map(kept) };
  return kept({ ...(fillsReasoning && { reasoning_content: '' }), ...message, ...calls });
}

function vendorFields(messages: JsonObject[]): string[] {
  const holders = messages
    .filter(({ role }) => role === 'assistant')
    .flatMap((message) => [message, message.tool_calls].flat());
  return [...new Set(holders.filter(isObject).flatMap(Object.keys))].filter((name) => !STANDARD_FIELDS.includes(name));
}
