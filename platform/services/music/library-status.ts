import { z } from 'zod';

/** The most left-out files that a status or a log line names. */
export const MAX_NAMED = 50;

export const leftOutFile = z.object({ path: z.string(), reason: z.string() });
export type LeftOutFile = z.output<typeof leftOutFile>;

export const libraryStatus = z.object({
  tracks: z.int(),
  /** While a scan runs: the new and changed files that it has read, and has found. */
  scanning: z.object({ done: z.int(), total: z.int() }).nullable(),
  scanned_at: z.string().nullable(),
  /** What the last scan could not read. */
  problem: z.string().nullable(),
  left_out: z.object({ count: z.int(), files: z.array(leftOutFile).describe(`The first ${MAX_NAMED}, for an admin`) }),
});
export type LibraryStatus = z.output<typeof libraryStatus>;

export type ScanStatus = Omit<LibraryStatus, 'tracks' | 'left_out'>;
