import { z } from 'zod';
import { parseJson } from '../../src/base/json.ts';
import { POLL_SECONDS } from '../../src/linx/pairing.ts';
import { OriginClient, type OriginOptions, unreachable } from '../../src/mcp/client/http.ts';
import { LinkError } from '../../src/mcp/wire/errors.ts';

const MAX_ANSWER_LENGTH = 64 * 1024;

export interface Question<Data> extends OriginOptions {
  /** With one, it is a POST. */
  body?: object;
  headers?: Record<string, string>;
  /** The envelope's `data`. */
  data: z.ZodType<Data>;
  /** By default, long enough for a poll. */
  timeoutMs?: number;
  signal?: AbortSignal;
}

/** One call of a platform's REST API. Throws a `LinkError`. */
export async function askPlatform<Data>(href: string, question: Question<Data>): Promise<Data> {
  const { body, data, signal, timeoutMs = (POLL_SECONDS + 10) * 1000 } = question;
  const url = new URL(href);
  const http = new OriginClient(url, question);
  const deadline = setTimeout(() => http.close(), timeoutMs);
  try {
    const headers = { ...question.headers, ...(body && { 'Content-Type': 'application/json' }) };
    const request = { method: body ? 'POST' : 'GET', headers, body: body && JSON.stringify(body), signal } as const;
    let text = '';
    for await (const chunk of (await http.request(url, request)).response.setEncoding('utf8')) {
      text += chunk;
      if (!text.trimStart().startsWith('{') || text.length > MAX_ANSWER_LENGTH) break;
    }
    const answer = z.object({ data }).safeParse(parseJson(text)).data;
    if (!answer) throw new LinkError('protocol', `${url.origin} does not answer as a Linxbox platform. Check --url`);
    return answer.data as Data;
  } catch (error) {
    throw unreachable(url.origin, error as Error);
  } finally {
    clearTimeout(deadline);
    http.close();
  }
}
