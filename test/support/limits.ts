import { execFileSync } from 'node:child_process';
import { closeSync, openSync } from 'node:fs';
import { vi } from 'vitest';

/** Runs `work` with one of this process's soft limits lowered. It needs `prlimit`. */
export async function withLimit(resource, limit, work) {
  const prlimit = (...args) => execFileSync('prlimit', [`--pid=${process.pid}`, ...args], { encoding: 'utf8' }).trim();
  const before = prlimit(`--${resource}`, '--output=SOFT', '--noheadings');
  prlimit(`--${resource}=${limit}:`);
  try {
    return await work();
  } finally {
    prlimit(`--${resource}=${before}:`);
  }
}

/** Runs `work` while this process can open only `spare` more files. */
export function withFewFiles(spare, work) {
  return withLimit('nofile', 256, async () => {
    const held = [];
    try {
      for (;;) held.push(openSync('/dev/null', 'r'));
    } catch {
      for (const handle of held.splice(0, spare)) closeSync(handle);
    }
    try {
      return await work();
    } finally {
      for (const handle of held) closeSync(handle);
    }
  });
}

/** Runs `work` while `spawn` throws, as it does when memory has run out. Here the environment is too large for Linux. */
export async function withHugeEnvironment(work) {
  vi.stubEnv('BALLAST', 'x'.repeat(4 << 20));
  try {
    return await work();
  } finally {
    vi.stubEnv('BALLAST', undefined);
  }
}
