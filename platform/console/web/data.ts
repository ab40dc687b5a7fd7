// What the pages show of the platform. It is cached, retried, refreshed and cancelled here, and nowhere else.
import { keepPreviousData, QueryClient, useQuery } from '@tanstack/preact-query';
import { hasReason, type Method, request } from './api.ts';

/** Values of `everyMs`: for data that a user is watching for a change, and for data that may lag. */
export const [OFTEN_MS, SELDOM_MS] = [2000, 5000];
const QUICK_RETRIES = 2;

/** Whether the same request may well work in a moment. */
function isPassing(error: unknown): boolean {
  return hasReason(
    error,
    'unreachable',
    'stopping',
    'database_unavailable',
    'internal_error',
    'memory_budget_spent',
    'too_many_calls',
  );
}

export const cache = new QueryClient({
  defaultOptions: {
    queries: {
      retry: (failures, error) => failures < QUICK_RETRIES && isPassing(error),
      retryDelay: (failures) => 500 * (failures + 1),
      // A home network with no way out still reaches its platform.
      networkMode: 'always',
    },
  },
});

/** Calls the API, and then has the page fetch its data again. So it does after a failure, which may mean that it is stale. */
export function change<Data>(method: Method, path: string, body?: unknown): Promise<Data> {
  return request<Data>(method, path, body).finally(refresh);
}

export function refresh(): void {
  void cache.invalidateQueries({ predicate: ({ meta }) => !meta?.isCostly });
}

export interface Fetched<Data> {
  data?: Data;
  error?: unknown;
  reload(): void;
}

export interface Freshness {
  /** Fetch it again this often, while the page is visible. */
  everyMs?: number;
  /** Fetch it only when it comes into view, as when the platform must ask another server for it. */
  isCostly?: boolean;
  /** Never show an answer from an earlier visit, even for a moment. */
  isFleeting?: boolean;
}

/** Fetches a path for a component. The last answer stays until the next has come, so that nothing flickers. */
export function useApi<Data>(path: string, freshness?: Freshness): Fetched<Data> {
  return useAnswer(path, (signal) => request<Data>('GET', path, undefined, { signal }), freshness);
}

/** The same for what takes more than a GET. `key` names it in the cache. */
export function useAnswer<Data>(
  key: string,
  ask: (signal: AbortSignal) => Promise<Data>,
  { everyMs, isCostly = false, isFleeting }: Freshness = {},
): Fetched<Data> {
  const { data, error, refetch } = useQuery({
    queryKey: [key],
    queryFn: ({ signal }) => ask(signal),
    meta: { isCostly },
    placeholderData: keepPreviousData,
    refetchOnWindowFocus: !isCostly,
    refetchInterval: ({ state }) => everyMs ?? (isPassing(state.error) && SELDOM_MS),
    ...((isFleeting || isCostly) && { gcTime: 0 }),
  });
  // What is known stays through an outage, but not once the platform has said that it is gone.
  return {
    data: error && !isPassing(error) ? undefined : data,
    error: error ?? undefined,
    reload: () => void refetch(),
  };
}
