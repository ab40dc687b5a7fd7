import { ACCOUNT_HEADER, CONSOLE_HEADER, EVENT_LINES } from '../../../src/linx/console.ts';
import type { Particulars } from '../../base/errors.ts';
import { signal } from './signals.ts';

/** Where the platform is, with any prefix that a proxy adds. It ends with no slash. */
export const BASE = new URL('.', location.href).href.slice(0, -1);

/** A failure whose `reason` selects its words: the API's own, "unreachable" if that did not answer, or the console's. */
export class ApiError extends Error {
  readonly reason: string;
  readonly particulars: Particulars;
  /** The API's `msg`, which tells what failed where `reason` tells why. */
  msg: string | undefined;

  constructor(reason: string, detail: string = '', particulars: Particulars = {}) {
    super(detail);
    this.reason = reason;
    this.particulars = particulars;
  }
}

export function hasReason(error: unknown, ...reasons: string[]): error is ApiError {
  return error instanceof ApiError && reasons.includes(error.reason);
}

export type Method = 'GET' | 'POST' | 'PUT' | 'DELETE';

interface RequestOptions {
  signal?: AbortSignal;
  /** Takes the events that a route tells before its answer. */
  onEvent?(event: never): void;
}

interface Envelope extends Particulars {
  code?: number;
  msg?: string;
  data?: unknown;
  reason?: string;
  detail?: string;
}

let shownAccount: string | undefined;

/** From now on the platform refuses this page's requests if the browser is signed in as anybody else. */
export function actFor(accountId: string | undefined): void {
  shownAccount = accountId;
}

/** Calls the API, and gives the answer's `data`. Use `change` if the call alters anything that is on the page. */
export async function request<Data>(
  method: Method,
  path: string,
  body?: unknown,
  options: RequestOptions = {},
): Promise<Data> {
  const headers = {
    [CONSOLE_HEADER]: '1',
    ...(shownAccount && { [ACCOUNT_HEADER]: shownAccount }),
    ...(options.onEvent && { Accept: EVENT_LINES }),
  };
  const envelope: Envelope = await fetch(`${BASE}/v1${path}`, {
    method,
    headers,
    body: JSON.stringify(body),
    signal: options.signal,
  })
    .then((response) =>
      response.headers.get('Content-Type') === EVENT_LINES ? lastLineOf(response, options) : response.json(),
    )
    .catch(() => ({}));
  options.signal?.throwIfAborted();
  const { code, msg, data, reason = 'unreachable', detail, ...particulars } = envelope;
  if (code === 0) return data as Data;
  // A validator's text is for programmers. Its reason and field say the same.
  const error = new ApiError(reason, msg === 'invalid request body' && particulars.field ? '' : detail, particulars);
  error.msg = msg;
  if (hasReason(error, 'unauthorized', 'account_disabled', 'account_changed')) signal('session');
  throw error;
}

async function lastLineOf({ body }: Response, { onEvent }: RequestOptions): Promise<Envelope> {
  const reader = (body as ReadableStream<BufferSource>).pipeThrough(new TextDecoderStream()).getReader();
  let unread = '';
  for (let piece = await reader.read(); !piece.done; piece = await reader.read()) {
    const lines = piece.value.split('\n');
    lines[0] = unread + lines[0];
    unread = lines.pop() ?? '';
    for (const line of lines.map((text) => JSON.parse(text))) {
      if (!('event' in line)) return line;
      onEvent?.(line.event as never);
    }
  }
  return {};
}

/** A query without its blank fields. */
export function query(fields: Record<string, string | number | undefined>): string {
  const given = Object.entries(fields).filter(([, value]) => value !== undefined && value !== '');
  return `?${new URLSearchParams(given.map(([name, value]) => [name, String(value)]))}`;
}
