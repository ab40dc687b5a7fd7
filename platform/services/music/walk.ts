import { readdir, realpath, stat } from 'node:fs/promises';
import { extname, join } from 'node:path';
import { codeOf, messageOf } from '../../../src/base/errors.ts';
import { AUDIO_TYPES } from './track.ts';

/** Hidden files, and what NAS boxes and Windows keep among the user's. A title such as "...Baby" is not hidden. */
const IGNORED =
  /^(\.(?!\.)|(@eaDir|@Recycle|#recycle|#snapshot|\$RECYCLE\.BIN|System Volume Information|lost\+found)$)/i;

export interface Listing {
  /** Each audio file's path, with a fingerprint that changes when the file does. */
  files: Map<string, string>;
  /** Paths that could not be read, with the cause. The root is ''. */
  unreadable: Map<string, string>;
  /** Folders with nothing in them, which is how a mount looks while it is away. */
  empty: string[];
}

/** Lists the audio files under `root`, following links. It works one call at a time, to leave threads for playback. */
export async function listAudioFiles(root: string, signal: AbortSignal): Promise<Listing> {
  const listing: Listing = { files: new Map(), unreadable: new Map(), empty: [] };
  const visited = new Set<string>();
  // Links wait until last, so that a folder that is there twice goes by its own name.
  const links: string[] = [];

  const visit = async (path: string): Promise<void> => {
    try {
      const info = await stat(join(root, path));
      if (info.isDirectory() || path === '') await visitFolder(path);
      else if (info.isFile() && info.size > 0 && isAudio(path))
        listing.files.set(path, `${info.size}:${Math.floor(info.mtimeMs)}`);
    } catch (error) {
      listing.unreadable.set(
        path,
        path.includes('\ufffd') ? 'its name is not UTF-8' : (codeOf(error) ?? messageOf(error)),
      );
    }
  };
  const visitFolder = async (folder: string): Promise<void> => {
    const real = await realpath(join(root, folder));
    if (visited.has(real)) return;
    visited.add(real);
    const entries = (await readdir(real, { withFileTypes: true })).filter(({ name }) => !IGNORED.test(name));
    if (entries.length === 0) listing.empty.push(folder);
    for (const entry of entries) {
      if (signal.aborted) return;
      const path = folder ? `${folder}/${entry.name}` : entry.name;
      if (entry.isSymbolicLink()) links.push(path);
      else if (!entry.isFile() || isAudio(path)) await visit(path);
    }
  };

  await visit('');
  for (const link of links) await visit(link);
  signal.throwIfAborted();
  return listing;
}

function isAudio(path: string): boolean {
  return Object.hasOwn(AUDIO_TYPES, extname(path).toLowerCase());
}
