import { type Dirent, readdirSync, rmSync, statSync } from 'node:fs';
import { uptime } from 'node:os';
import { join } from 'node:path';
import { codeOf } from './errors.ts';

/** A name from `partialPath`, with the suffix of a journal if SQLite was writing it. */
const PARTIAL = /\.(\d+)\.partial(?:-journal|-wal|-shm)?$/;

/** Where this process prepares `target`. The name has the process's id, as two may write the same file at once. */
export function partialPath(target: string): string {
  return `${target}.${process.pid}.partial`;
}

/** Removes what dead processes left half-written anywhere under `dir`. It follows no link, and never fails. */
export function removeLeftovers(dir: string): void {
  let entries: Dirent[];
  try {
    entries = readdirSync(dir, { withFileTypes: true });
  } catch {
    return; // A folder that cannot be read, such as lost+found, holds nothing of ours.
  }
  for (const entry of entries) {
    const [path, pid] = [join(dir, entry.name), PARTIAL.exec(entry.name)?.[1]];
    if (pid === undefined) {
      if (entry.isDirectory()) removeLeftovers(path);
      continue;
    }
    try {
      if (!mayBeWriting(Number(pid), path)) rmSync(path, { recursive: true, force: true });
    } catch {
      // On a read-only disk it stays until a later start.
    }
  }
}

function mayBeWriting(pid: number, path: string): boolean {
  // Process ids are reused: by this very process in a container, and by any other after a reboot.
  if (pid === process.pid || statSync(path).mtimeMs < Date.now() - uptime() * 1000) return false;
  try {
    return process.kill(pid, 0);
  } catch (error) {
    // Another user's process cannot write to our folder, unless that user is root.
    return codeOf(error) === 'EPERM' && statSync(path).uid !== process.getuid?.();
  }
}
