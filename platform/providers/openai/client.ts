import type OpenAI from 'openai';
import { messageOf } from '../../../src/base/errors.ts';
import { isObject, type JsonObject, parseJson } from '../../../src/base/json.ts';
import { shorten } from '../../../src/base/text.ts';
import { endsEvent } from '../../../src/mcp/wire/messages.ts';
import type { Outbound } from '../../http/outbound.ts';

const MAX_EVENT_BYTES = 256 * 1024;

export interface ApiAccess {
  url: string;
  key?: string;
  outbound: Outbound;
  trusted: boolean;
}

/** A client of an OpenAI-compatible API. The library is loaded on first use: a platform with no API never pays for it. */
export async function openAiClient({ url, key, outbound, trusted }: ApiAccess): Promise<OpenAI> {
  const { default: Client } = await import('openai');
  const send: typeof fetch = async (target, { method, body, signal } = {}) => {
    // Node's own Response writes a form out, which the undici that we bundle would not recognise.
    const form = body instanceof FormData ? new Response(body) : undefined;
    const headers = {
      'Content-Type': form?.headers.get('Content-Type') ?? 'application/json',
      ...(key && { Authorization: `Bearer ${key}` }),
    };
    const init = { method, body: (await form?.arrayBuffer()) ?? body, signal, headers, redirect: 'error' } as const;
    const response = await outbound.fetch(String(target), init, trusted);
    if (!response.ok) return refusalOf(response);
    const isAudio = String(target).endsWith('/audio/speech');
    const isStream = String(target).endsWith('/chat/completions');
    return isAudio || !response.body
      ? response
      : new Response(response.body.pipeThrough(limitEvents(isStream)), response);
  };
  return new Client({
    baseURL: url,
    // Each is given, or the library would take the operator's OPENAI_* variables to any agent's URL.
    apiKey: key || 'none',
    organization: null,
    project: null,
    logLevel: 'off',
    // A second try would only lengthen the silence. The caller falls back on another engine.
    maxRetries: 0,
    // Without `Response`, the library would fetch a data: URL to find one.
    fetch: Object.assign(send, { Response }),
  });
}

/** The library reads a refusal only in OpenAI's own form, and would lose the words of any other. */
async function refusalOf(response: Response): Promise<Response> {
  const text = await new Response(response.body?.pipeThrough(limitEvents(false))).text().catch(() => '');
  const body = [parseJson(text)].flat()[0];
  const { message, param } = isObject(body) ? (isObject(body.error) ? body.error : body) : ({} as JsonObject);
  const words = typeof message === 'string' ? message : text.trimStart().startsWith('<') ? '' : text;
  const named = typeof param === 'string' && !words.includes(param) ? `${words} (${param})` : words;
  return Response.json({ error: { message: named || 'with no explanation' } }, { status: response.status });
}

/** The server's words, if this error is its refusal of what the request holds. */
export function objectionIn(error: unknown): string | undefined {
  const status = isObject(error) ? error.status : undefined;
  return status === 400 || status === 415 || status === 422 ? messageOf(error) : undefined;
}

/** Limits the size of each event, or of a body that is no stream. The library would parse any size. */
function limitEvents(isStream: boolean): TransformStream<Uint8Array, Uint8Array> {
  let unfinished = 0;
  return new TransformStream({
    transform(chunk, stream): void {
      const bytes = Buffer.from(chunk.buffer, chunk.byteOffset, chunk.length);
      unfinished = isStream && endsEvent(bytes) ? 0 : unfinished + chunk.length;
      if (unfinished > MAX_EVENT_BYTES) throw new Error(`it sent more than ${MAX_EVENT_BYTES >> 10} KiB in one piece`);
      stream.enqueue(chunk);
    },
  });
}

/** Describes an API's error for the log, with the key blanked. */
export function apiFault(error: unknown, key: string | undefined): string {
  const cause = messageOf(error instanceof Error && error.cause ? error.cause : error);
  return shorten(key ? cause.replaceAll(key, '***') : cause, 500);
}
