import { codeOf, messageOf } from '../../../src/base/errors.ts';
import type { Logger } from '../../../src/base/log.ts';
import { oneLine } from '../../../src/base/text.ts';
import type { KnownTracks } from './known-tracks.ts';
import { type LeftOutFile, MAX_NAMED, type ScanStatus } from './library-status.ts';
import { describeFile } from './scan/describe.ts';
import { inLanes } from './scan/lanes.ts';
import { type FolderPlaylist, type Sheet, SideFiles } from './scan/side-files.ts';
import type { Listing } from './scan/walk.ts';
import { KEYS_VERSION } from './search-keys.ts';
import { idOf } from './track.ts';
import type { StoredTrack } from './track-store.ts';

const BATCH = 500;
const PROGRESS_MS = 5000;

export interface ScannerOptions {
  root: string;
  tagEncoding: string | undefined;
  /** Otherwise a scan erases what is stored of any other folder. */
  keepsOtherRoots: boolean;
  /** Called with a sentence about a scan's progress or result. */
  onNews(news: string): void;
}

/** Brings the known tracks in step with a listing of the music folder, and keeps what else the last scan found. */
export class Scanner {
  status: ScanStatus = { scanning: { done: 0, total: 0 }, scanned_at: null, problem: null };
  playlists: FolderPlaylist[] = [];
  /** What the last scan did not take into the library, by path. */
  leftOut: LeftOutFile[] = [];
  readonly #tracks: KnownTracks;
  readonly #options: ScannerOptions;
  readonly #sideFiles: SideFiles;
  readonly #log: Logger;
  readonly #signal: AbortSignal;

  constructor(tracks: KnownTracks, options: ScannerOptions, log: Logger, signal: AbortSignal) {
    this.#tracks = tracks;
    this.#options = options;
    this.#sideFiles = new SideFiles(options.root, options.tagEncoding);
    this.#log = log;
    this.#signal = signal;
  }

  async scan(listing: Listing): Promise<void> {
    const [signal, { index }] = [this.#signal, this.#tracks];
    if (listing.audio.size === 0) {
      this.#noteLeftOut(listing);
      const cause = listing.unreadable.get('');
      const kept = index.size > 0 ? ` Its ${index.size} tracks stay in the index.` : '';
      this.report(
        `--music-dir ${this.#options.root} ${cause ? `cannot be read (${cause})` : 'holds no music'}. Check the path, and its mount.${kept}`,
      );
      return;
    }
    const { tagEncoding = '' } = this.#options;
    const { sheets, playlists } = await this.#sideFiles.read(listing, signal);
    this.playlists = playlists;
    const files = Array.from(listing.audio, ([path, stamp]) => ({
      id: idOf(path),
      path,
      sheet: sheets.get(path),
      fingerprint: [stamp, tagEncoding, KEYS_VERSION, sheets.get(path)?.stamp ?? ''].join(':'),
    }));
    const changed = files.filter(({ id, fingerprint }) => this.#tracks.files.get(id)?.fingerprint !== fingerprint);
    const before = index.size;

    await this.#read(changed, listing);
    const returned = new Set(files.map(({ id }) => id).filter((id) => this.#tracks.files.has(id) && !index.get(id)));
    if (returned.size > 0) await this.#tracks.load((id) => returned.has(id));
    await this.#dropMissing(listing);
    if (!this.#options.keepsOtherRoots) await this.#tracks.store.forgetOtherRoots();
    await this.#tracks.prepareSearch();

    this.#noteLeftOut(listing);
    const [first] = listing.unreadable;
    this.report(
      first &&
        `Paths in the music folder that cannot be read: ${listing.unreadable.size}, such as ${first[0]} (${first[1]}).`,
    );
    this.status.scanned_at = new Date().toISOString();
    if (changed.length > listing.unreadable.size || index.size !== before)
      this.#options.onNews(`Tracks in the music library: ${index.size}`);
  }

  async #read(files: { path: string; fingerprint: string; sheet?: Sheet }[], { unreadable }: Listing): Promise<void> {
    const [progress, signal] = [{ done: 0, total: files.length }, this.#signal];
    this.status.scanning = progress;
    let toldAt = performance.now();
    for (let start = 0; start < files.length; start += BATCH) {
      const batch: StoredTrack[] = [];
      await inLanes(files.slice(start, start + BATCH), signal, async ({ path, fingerprint, sheet }) => {
        try {
          batch.push({
            ...(await describeFile(this.#options.root, path, this.#options.tagEncoding, sheet?.tracks)),
            fingerprint,
          });
        } catch (error) {
          unreadable.set(path, codeOf(error) ?? messageOf(error));
        }
        progress.done++;
        if (performance.now() - toldAt < PROGRESS_MS) return;
        toldAt = performance.now();
        this.#options.onNews(`Indexing music: ${progress.done} of ${progress.total} files`);
      });
      signal.throwIfAborted();
      await this.#tracks.store.save(batch);
      for (const stored of batch) this.#tracks.add(stored);
    }
  }

  /** Each file is logged when it is first left out, not at every scan. */
  #noteLeftOut({ leftOut, unreadable }: Listing): void {
    const known = new Set(this.leftOut.map(({ path }) => path));
    this.leftOut = [
      ...Array.from(leftOut, ([path, reason]) => ({ path, reason })),
      ...Array.from(unreadable, ([path, cause]) => ({ path, reason: `it cannot be read (${cause})` })),
    ]
      .filter(({ path }) => path !== '')
      .sort((a, b) => (a.path < b.path ? -1 : 1));
    const fresh = this.leftOut.filter(({ path }) => !known.has(path) && !unreadable.has(path));
    const named = fresh.slice(0, MAX_NAMED).map(({ path, reason }) => `${oneLine(path, 500)} (${reason})`);
    const more = fresh.length > MAX_NAMED ? `, and ${fresh.length - MAX_NAMED} more that the console lists` : '';
    if (fresh.length > 0) this.#log.warn(`Left out of the music library: ${named.join('; ')}${more}.`);
  }

  /** A missing file is no longer offered. It is forgotten only if its folder is there to show that it is gone. */
  async #dropMissing({ audio, unreadable, empty }: Listing): Promise<void> {
    const away = new Set([...unreadable.keys(), ...empty]);
    const gone: string[] = [];
    for (const [id, { path }] of this.#tracks.files) {
      if (audio.has(path)) continue;
      this.#tracks.index.remove(id);
      const parts = path.split('/');
      if (!parts.some((_part, depth) => away.has(parts.slice(0, depth + 1).join('/')))) gone.push(id);
    }
    await this.#tracks.store.forget(gone);
    for (const id of gone) this.#tracks.files.delete(id);
  }

  /** A problem is logged when it is new, not at every scan. */
  report(problem: string | undefined): void {
    if (problem && problem !== this.status.problem) this.#log.warn(problem);
    this.status.problem = problem ?? null;
  }
}
