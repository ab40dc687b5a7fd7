import { useEffect, useState } from 'preact/hooks';
import { CONSOLE_HEADER } from '../../../src/linx/console.ts';
import { signal, useSignal } from './signals.ts';

/** Where the platform is, with any prefix that a proxy adds. It ends with no slash. */
export const BASE = new URL('.', location.href).href.slice(0, -1);

/** A failure whose `msg` selects a hint: the API's own `msg`, "unreachable" if it did not answer, or the console's. */
export class ApiError extends Error {
  readonly msg: string;

  constructor(msg: string, detail: string = '') {
    super(detail);
    this.msg = msg;
  }
}

type Method = 'GET' | 'POST' | 'PUT' | 'DELETE';

/** Calls the API, and gives the answer's `data`. Use `change` if the call alters anything that is on the page. */
export async function request<Data>(method: Method, path: string, body?: unknown): Promise<Data> {
  const init = { method, headers: { [CONSOLE_HEADER]: '1' }, body: JSON.stringify(body) };
  const envelope = await fetch(`${BASE}/v1${path}`, init)
    .then((response) => response.json())
    .catch(() => ({ msg: 'unreachable' }));
  if (envelope.code === 0) return envelope.data;
  if (/^(unauthorized|account disabled)$/.test(envelope.msg) && !path.startsWith('/session')) signal('session');
  throw new ApiError(envelope.msg, envelope.detail);
}

/** Calls the API, then has every `useApi` on the page fetch its data again. */
export async function change<Data>(method: Method, path: string, body?: unknown): Promise<Data> {
  const data = await request<Data>(method, path, body);
  signal('changed');
  return data;
}

/** A query without its blank fields. */
export function query(fields: Record<string, string | number | undefined>): string {
  const given = Object.entries(fields).filter(([, value]) => value !== undefined && value !== '');
  return `?${new URLSearchParams(given.map(([name, value]) => [name, String(value)]))}`;
}

export interface Fetched<Data> {
  data?: Data;
  error?: unknown;
  reload(): void;
}

/** Values of `everyMs`: for data that a user is watching for a change, and for data that may lag. */
export const [OFTEN_MS, SELDOM_MS] = [2000, 5000];

export interface Freshness {
  /** Fetch it again this often, while the page is visible. */
  everyMs?: number;
  /** Do not fetch it again after each `change`, as when the platform must ask another server for it. */
  ignoresChanges?: boolean;
}

/** Fetches a path for a component. The last answer stays until the next has come, so that nothing flickers. */
export function useApi<Data>(path: string, { everyMs, ignoresChanges }: Freshness = {}): Fetched<Data> {
  const [answer, setAnswer] = useState<Omit<Fetched<Data>, 'reload'>>({});
  const [round, setRound] = useState(0);
  const reload = (): void => setRound((last) => last + 1);
  useSignal('changed', () => ignoresChanges || reload());
  useEffect(() => {
    let isWanted = true;
    let timer: number | undefined;
    const wait = (): void => {
      if (everyMs) timer = window.setTimeout(() => (document.hidden ? wait() : reload()), everyMs);
    };
    const settle = (next: typeof answer): void => {
      if (!isWanted) return;
      setAnswer((last) => ({ data: everyMs ? last.data : undefined, ...next }));
      wait();
    };
    request<Data>('GET', path).then(
      (data) => settle({ data }),
      (error) => settle({ error }),
    );
    return () => {
      isWanted = false;
      clearTimeout(timer);
    };
  }, [path, round, everyMs]);
  return { ...answer, reload };
}
