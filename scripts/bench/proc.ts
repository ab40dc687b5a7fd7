import { readdirSync, readFileSync, readlinkSync } from 'node:fs';

/** Linux counts CPU time in hundredths of a second. */
const TICK_MS = 10;

/** A number from one of the kernel's "Name: value" files on a process. Sizes are in KiB, but those of `io` in bytes. */
export function reading(pid: number, file: 'status' | 'smaps_rollup' | 'io', name: string): number {
  return Number(new RegExp(`^${name}:\\s+(\\d+)`, 'm').exec(readFileSync(`/proc/${pid}/${file}`, 'utf8'))?.[1]);
}

export function rssKib(pid: number): number {
  return reading(pid, 'status', 'VmRSS');
}

/** User and system time, of all its threads. */
export function cpuMs(pid: number): number {
  return timeIn(readFileSync(`/proc/${pid}/stat`, 'utf8'), 11);
}

/** With that of its children, the ended ones too. */
export function familyCpuMs(pid: number): number {
  const stats = [pid, ...childrenOf(pid)].map((each) => unlessGone(() => readFileSync(`/proc/${each}/stat`, 'utf8')));
  return stats.reduce((sum, stat) => sum + timeIn(stat, 11) + timeIn(stat, 13), 0);
}

/** The sum of two neighbouring fields, counted from the one after the command's name. */
function timeIn(stat: string, at: number): number {
  const fields = stat.replace(/^.*\) /s, '').split(' ');
  return (Number(fields[at] ?? 0) + Number(fields[at + 1] ?? 0)) * TICK_MS;
}

export function socketsOf(pid: number): number {
  const targets = readdirSync(`/proc/${pid}/fd`).map((fd) => unlessGone(() => readlinkSync(`/proc/${pid}/fd/${fd}`)));
  return targets.filter((target) => target.startsWith('socket:')).length;
}

export function isStopped(pid: number): boolean {
  return /^State:\s+T/m.test(unlessGone(() => readFileSync(`/proc/${pid}/status`, 'utf8')));
}

export function commandOf(pid: number): string {
  return unlessGone(() => readFileSync(`/proc/${pid}/comm`, 'utf8')).trim();
}

/** The living processes with this `NAME=value` in their environment. It finds orphans too. */
export function processesWith(variable: string): number[] {
  const environOf = (pid: number): string[] =>
    unlessGone(() => readFileSync(`/proc/${pid}/environ`, 'utf8')).split('\0');
  return readdirSync('/proc')
    .map(Number)
    .filter((pid) => pid > 0 && environOf(pid).includes(variable));
}

/** Node starts programs from its main thread, so only that thread's are read. */
export function childrenOf(pid: number): number[] {
  return readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8').split(' ').filter(Boolean).map(Number);
}

function unlessGone(read: () => string): string {
  try {
    return read();
  } catch {
    return '';
  }
}
