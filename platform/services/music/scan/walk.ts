import { readdir, realpath, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { codeOf, messageOf } from '../../../../src/base/errors.ts';
import { audioTypeOf, isCueSheet, isPlaylistFile, reasonToLeaveOut } from '../formats.ts';
import { inLanes } from './lanes.ts';

/** Hidden files, and what NAS boxes and Windows keep among the user's. A title such as "...Baby" is not hidden. */
const IGNORED =
  /^(\.(?!\.)|(@eaDir|@Recycle|#recycle|#snapshot|\$RECYCLE\.BIN|System Volume Information|lost\+found)$)/i;

/** Paths, each with a stamp that changes when the file does. */
export type Stamps = Map<string, string>;

export interface Listing {
  audio: Stamps;
  sheets: Stamps;
  playlists: Stamps;
  /** Paths that could not be read, with the cause. The root is ''. */
  unreadable: Map<string, string>;
  /** Other paths that somebody may miss in the library, with the reason. */
  leftOut: Map<string, string>;
  /** Folders with nothing in them, which is how a mount looks while it is away. */
  empty: string[];
}

/** Lists what is under `root`, following links. */
export async function listFiles(root: string, signal: AbortSignal): Promise<Listing> {
  const [audio, sheets, playlists, unreadable, leftOut] = [new Map(), new Map(), new Map(), new Map(), new Map()];
  const listing: Listing = { audio, sheets, playlists, unreadable, leftOut, empty: [] };
  const kindOf = (path: string): Stamps | undefined =>
    audioTypeOf(path) ? audio : isCueSheet(path) ? sheets : isPlaylistFile(path) ? playlists : undefined;
  const leaveOut = (path: string, reason: string | undefined): unknown => reason && leftOut.set(path, reason);
  const visited = new Set<string>();
  // Links wait until last, so that a folder that is there twice goes by its own name.
  const links: string[] = [];

  const visit = async (path: string): Promise<void> => {
    try {
      const info = await stat(join(root, path));
      if (info.isDirectory() || path === '') await visitFolder(path);
      else if (!kindOf(path)) leaveOut(path, reasonToLeaveOut(path));
      else if (info.isFile() && info.size > 0) kindOf(path)?.set(path, `${info.size}:${Math.floor(info.mtimeMs)}`);
      else leaveOut(path, info.isFile() ? 'it is empty' : 'it is not a file');
    } catch (error) {
      unreadable.set(path, path.includes('\ufffd') ? 'its name is not UTF-8' : (codeOf(error) ?? messageOf(error)));
    }
  };
  const visitFolder = async (folder: string): Promise<void> => {
    const real = await realpath(join(root, folder));
    if (visited.has(real)) return;
    visited.add(real);
    const entries = (await readdir(real, { withFileTypes: true })).filter(({ name }) => !IGNORED.test(name));
    if (entries.length === 0) listing.empty.push(folder);
    const [files, others]: [string[], string[]] = [[], []];
    for (const entry of entries) {
      const path = folder ? `${folder}/${entry.name}` : entry.name;
      if (entry.isSymbolicLink()) links.push(path);
      else if (!entry.isFile()) others.push(path);
      else if (kindOf(path)) files.push(path);
      else leaveOut(path, reasonToLeaveOut(path));
    }
    await inLanes(files, signal, visit);
    for (const path of others) if (!signal.aborted) await visit(path);
  };

  await visit('');
  for (const link of links) await visit(link);
  signal.throwIfAborted();
  return listing;
}
