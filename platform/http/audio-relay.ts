import type { IncomingHttpHeaders } from 'node:http';
import { Readable } from 'node:stream';
import type { ReadableStream } from 'node:stream/web';
import type { Outbound } from './outbound.ts';

const ASKED = ['range', 'icy-metadata'];
const PASSED = ['content-range', 'accept-ranges', 'icy-metaint'];
const ANSWER_MS = 15_000;

export interface FetchedAudio {
  status: number;
  /** Those that a player needs. */
  headers: Record<string, string>;
  /** Where it came from, after redirects. */
  url: string;
  body: Readable;
}

/** Fetches a stream of any length for a player, which asked with the headers `asked`. */
export async function fetchAudio(
  outbound: Outbound,
  { url, trusted }: { url: string; trusted: boolean },
  asked: IncomingHttpHeaders,
  signal: AbortSignal,
): Promise<FetchedAudio> {
  const own = ASKED.flatMap((name) => (asked[name] ? [[name, String(asked[name])]] : []));
  const late = new AbortController();
  const deadline = setTimeout(() => late.abort(new Error('its server did not answer')), ANSWER_MS);
  const init = {
    headers: Object.fromEntries(own),
    signal: AbortSignal.any([signal, late.signal]),
  };
  const response = await outbound
    .fetch(url, init, trusted, Number.POSITIVE_INFINITY)
    .finally(() => clearTimeout(deadline));
  const names = response.headers.has('content-encoding') ? PASSED : [...PASSED, 'content-length'];
  const type = /^(audio|video)\/[\w.-]+/.exec(response.headers.get('content-type') ?? '')?.[0];
  const passed = names.flatMap((name) => (response.headers.has(name) ? [[name, response.headers.get(name)]] : []));
  return {
    status: response.status,
    // Another server's page must not come out as one of ours.
    headers: {
      ...Object.fromEntries(passed),
      'content-type': type ?? 'application/octet-stream',
      'x-content-type-options': 'nosniff',
    },
    url: response.url,
    body: response.body ? Readable.fromWeb(response.body as ReadableStream) : Readable.from([]),
  };
}
