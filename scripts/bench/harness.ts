import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

/** Each figure is the median of this many rounds. */
export const ROUNDS = 3;

const scratch = mkdtempSync(join(tmpdir(), 'linx-bench-'));
process.once('exit', () => rmSync(scratch, { recursive: true, force: true, maxRetries: 5 }));

export function benchDir(): string {
  return mkdtempSync(join(scratch, 'd'));
}

export async function timed(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

export async function timesOf(runs: number, work: () => Promise<unknown>): Promise<number[]> {
  const times: number[] = [];
  for (let run = 0; run < runs; run++) times.push(await timed(work));
  return times;
}

export function percentile(values: number[], share: number): number {
  return values.toSorted((a, b) => a - b)[Math.ceil(share * values.length) - 1] ?? Number.NaN;
}

export function median(values: number[]): number {
  return percentile(values, 0.5);
}

export async function medianMs(runs: number, work: () => Promise<unknown>): Promise<number> {
  return median(await timesOf(runs, work));
}

/** Does `work` for each number below `count`, in `atOnce` lanes. */
export async function each<Result>(
  count: number,
  atOnce: number,
  work: (index: number, lane: number) => Promise<Result>,
): Promise<Result[]> {
  const results: Result[] = [];
  let next = 0;
  const worker = async (_: unknown, lane: number): Promise<void> => {
    for (let index = next++; index < count; index = next++) results[index] = await work(index, lane);
  };
  await Promise.all(Array.from({ length: atOnce }, worker));
  return results;
}

/** Gives how long it took for `condition` to hold. */
export async function until(what: string, condition: () => unknown, limitMs: number = 60_000): Promise<number> {
  const start = performance.now();
  while (!(await condition())) {
    if (performance.now() - start > limitMs) throw new Error(`Waited ${limitMs / 1000} s in vain for ${what}`);
    await sleep(20);
  }
  return performance.now() - start;
}

export function printTable(title: string, rows: Record<string, string>[]): void {
  console.log(`\n${title}`);
  console.table(rows);
}

/** A ratio beside the most that it may be. */
export function verdict(ratio: number, goal: number): string {
  return `${ratio.toFixed(2)} (goal ${Number(goal.toFixed(2))}: ${ratio <= goal ? 'met' : 'MISSED'})`;
}
