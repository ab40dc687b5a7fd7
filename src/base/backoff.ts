const FIRST_MS = 200;
export const MAX_BACKOFF_MS = 5000;

/** The wait before a retry: doubling up to a cap, and jittered so that many clients do not return in step. */
export function backoffMs(failures: number, maxMs: number = MAX_BACKOFF_MS): number {
  return Math.min(maxMs, FIRST_MS * 2 ** failures) * (0.5 + Math.random() / 2);
}
