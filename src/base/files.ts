import {
  closeSync,
  existsSync,
  fsyncSync,
  openSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { dirname } from 'node:path';
import { codeOf, messageOf, UserError } from './errors.ts';
import { partialPath } from './leftovers.ts';

/** Reads a text file that a user wrote, without its BOM. */
export function readText(path: string): string {
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(readFileSync(path));
  } catch (error) {
    throw new UserError(codeOf(error) === 'ERR_ENCODING_INVALID_ENCODED_DATA' ? 'save it as UTF-8' : messageOf(error));
  }
}

/**
 * Replaces a file so that a power cut or a full disk leaves the old content or the new one, whole. By default only its
 * owner can read it.
 */
export function writeDurably(path: string, content: string | Buffer, mode: number = 0o600): void {
  const target = existsSync(path) ? realpathSync(path) : path;
  const partial = partialPath(target);
  try {
    writeFileSync(partial, content, { mode });
    renameDurably(partial, target);
  } finally {
    rmSync(partial, { force: true });
  }
}

export function renameDurably(from: string, to: string): void {
  flush(from);
  renameSync(from, to);
  // The rename is on the disk only once its folder is.
  flush(dirname(to));
}

function flush(path: string): void {
  // Windows, where only a card is prepared, cannot flush a folder.
  if (process.platform === 'win32') return;
  const handle = openSync(path, 'r');
  try {
    fsyncSync(handle);
  } finally {
    closeSync(handle);
  }
}
