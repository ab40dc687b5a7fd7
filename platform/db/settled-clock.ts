import { parseJson } from '../../src/base/json.ts';
import { readFact, writeFact } from './facts.ts';
import type { Db } from './schema.ts';

export const READING_MS = 10 * 60_000;
/** How many readings in a row must agree. At one every ten minutes, that is six hours of running. */
const READINGS = 36;

/**
 * Takes one more reading of the clock, and gives the earliest of the last six hours of running, over any number of
 * starts. A clock that is ahead for less than that does not move it. Undefined until the platform has run that long.
 */
export async function settleClock(db: Db): Promise<number | undefined> {
  const stored = parseJson((await readFact(db, 'clock')) ?? '[]');
  const readings: number[] = [...(Array.isArray(stored) ? stored : []), Date.now()].slice(-READINGS);
  // A failed write is ignored, since a full disk is when old rows most need to be deleted.
  await writeFact(db, 'clock', JSON.stringify(readings)).catch(() => {});
  return readings.length < READINGS ? undefined : Math.min(...readings);
}
