import { performance } from 'node:perf_hooks';
import { setTimeout as sleep } from 'node:timers/promises';

const BUSY_SHARE = 0.25;
const [GLANCE_MS, WATCH_MS] = [1, 200];

/** Resolves when the process has little else to do. It does not keep the process alive. */
export async function untilIdle(): Promise<void> {
  for (let ms = GLANCE_MS; ; ms = WATCH_MS) {
    const before = performance.eventLoopUtilization();
    await sleep(ms, undefined, { ref: false });
    if (performance.eventLoopUtilization(before).utilization < BUSY_SHARE) return;
  }
}
