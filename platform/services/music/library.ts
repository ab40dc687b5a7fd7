import { setImmediate as breathe, setTimeout as sleep } from 'node:timers/promises';
import { z } from 'zod';
import { codeOf, messageOf } from '../../../src/base/errors.ts';
import type { Logger } from '../../../src/base/log.ts';
import { oneLine } from '../../../src/base/text.ts';
import { ApiError, nodeLost } from '../../base/errors.ts';
import { Cluster, type Service } from '../../cluster/cluster.ts';
import type { Db } from '../../db/schema.ts';
import { describeFile } from './scan/describe.ts';
import { inLanes } from './scan/lanes.ts';
import { type FolderPlaylist, type Sheet, SideFiles } from './scan/side-files.ts';
import { type Listing, listFiles } from './scan/walk.ts';
import { SearchIndex } from './search.ts';
import { KEYS_VERSION } from './search-keys.ts';
import { idOf } from './track.ts';
import { type StoredTrack, TrackStore } from './track-store.ts';

const BATCH = 500;
const PROGRESS_MS = 5000;
/** A request waits this long for a scan: enough for a small library, and short enough for a speaker. */
const MAX_WAIT_MS = 3000;
const MAX_NAMED = 50;
const SCANNER = 'scanner';

export const leftOutFile = z.object({ path: z.string(), reason: z.string() });
export type LeftOutFile = z.output<typeof leftOutFile>;

export const libraryStatus = z.object({
  tracks: z.int(),
  /** While a scan runs: the new and changed files that it has read, and has found. */
  scanning: z.object({ done: z.int(), total: z.int() }).nullable(),
  scanned_at: z.string().nullable(),
  /** What the last scan could not read. */
  problem: z.string().nullable(),
  left_out: z.object({ count: z.int(), files: z.array(leftOutFile).describe(`The first ${MAX_NAMED}, for an admin`) }),
});
export type LibraryStatus = z.output<typeof libraryStatus>;

export interface LibraryOptions {
  root: string;
  /** `root` holds the demo tunes. One start with no `--music-dir` must not drop the real folder's index. */
  isDemo?: boolean;
  tagEncoding: string | undefined;
  rescanMinutes: number;
}

/** What the node that scans has found. The tracks themselves are in the database. */
interface Findings extends Pick<Library, 'root' | 'playlists' | 'leftOut'> {
  status: ScanStatus;
  /** The id and fingerprint of each file that it offers. */
  files: [string, string][];
}

type ScanStatus = Omit<LibraryStatus, 'tracks' | 'left_out'>;

/**
 * Keeps the index in step with the music folder. It scans, since network mounts send no change events. Of several
 * nodes, one that has music scans, and the others take its findings.
 */
export class Library {
  readonly root: string;
  readonly index = new SearchIndex();
  playlists: FolderPlaylist[] = [];
  /** What the last scan did not take into the library, by path. */
  leftOut: LeftOutFile[] = [];
  /** Called with a sentence about a scan's progress or result. */
  onScanReport: (news: string) => void;
  /** The other node whose findings these are, if they are. */
  scanner: string | undefined;
  readonly #options: LibraryOptions;
  readonly #db: Db;
  readonly #cluster: Cluster;
  readonly #others: Service<{ findings(): Findings; scan(): Promise<void>; scanned(): void }>;
  #store: TrackStore;
  readonly #sideFiles: SideFiles;
  readonly #log: Logger;
  readonly #stopping = new AbortController();
  /** Every stored track, by id. That includes the tracks of an absent mount, which the index leaves out. */
  readonly #known = new Map<string, { path: string; fingerprint: string }>();
  #status: ScanStatus = {
    scanning: { done: 0, total: 0 },
    scanned_at: null,
    problem: null,
  };
  #hasStarted = false;
  #usable: Promise<void> | undefined;
  #work: Promise<void> = Promise.resolve();
  #waitingScan: Promise<void> | undefined;
  #timer: NodeJS.Timeout | undefined;

  constructor(db: Db, options: LibraryOptions, log: Logger, cluster: Cluster = new Cluster()) {
    this.#db = db;
    this.#cluster = cluster;
    this.#others = cluster.offer('library', {
      findings: () => this.#findings(),
      scan: () => this.#requestScan(),
      scanned: () => this.follow(),
    });
    this.root = options.root;
    this.#options = options;
    this.#store = new TrackStore(db, options.root);
    this.#sideFiles = new SideFiles(options.root, options.tagEncoding);
    this.#log = log;
    this.onScanReport = (news) => log.info(news);
  }

  get status(): LibraryStatus {
    const left_out = { count: this.leftOut.length, files: this.leftOut.slice(0, MAX_NAMED) };
    return { tracks: this.index.size, ...this.#status, left_out };
  }

  start(): void {
    this.#hasStarted = true;
    const loaded = this.#enqueue(() => this.#load(() => true));
    const scanned = this.#requestScan();
    this.#usable = loaded
      .then(() => (this.index.size > 0 ? undefined : scanned))
      .then(() => {
        this.#usable = undefined;
      });
  }

  /** Just after a start, gives the index a moment to fill. */
  async ready(): Promise<void> {
    if (this.#usable) await waitBriefly(this.#usable);
  }

  /** Scans now. A long scan goes on after this has resolved. */
  async rescan(): Promise<LibraryStatus> {
    const { scanner } = this;
    const there =
      scanner &&
      this.#others
        .at(scanner)
        .scan()
        .catch(() => {});
    await waitBriefly(there ? there.then(() => this.#requestScan()) : this.#requestScan());
    return this.status;
  }

  async stop(): Promise<void> {
    this.#stopping.abort();
    clearTimeout(this.#timer);
    // A call into a hung mount never returns. If it does after the stop, the scan changes nothing.
    await waitBriefly(this.#work);
  }

  /** A scan under way may have passed a new file already, so one more is queued, and shared by all who ask. */
  #requestScan(): Promise<void> {
    this.#waitingScan ??= this.#enqueue(async () => {
      this.#waitingScan = undefined;
      clearTimeout(this.#timer);
      try {
        await this.#scanOrFollow();
      } finally {
        if (!this.scanner) this.#status.scanning = null;
        const { rescanMinutes } = this.#options;
        if (rescanMinutes > 0) this.#timer = setTimeout(() => void this.#requestScan(), rescanMinutes * 60_000).unref();
      }
    });
    return this.#waitingScan;
  }

  #enqueue(job: () => Promise<void>): Promise<void> {
    this.#work = this.#work.then(job).catch((error) => {
      // A node that has lost touch with another follows again once it has reloaded.
      const isPassing = error instanceof ApiError && error.message === nodeLost().message;
      if (!this.#stopping.signal.aborted && !isPassing)
        this.#report(`The music could not be indexed: ${messageOf(error)}`);
    });
    return this.#work;
  }

  async #load(isWanted: (id: string) => boolean): Promise<void> {
    for await (const page of this.#store.pages()) {
      for (const stored of page) if (isWanted(stored.track.id)) this.#remember(stored);
      await breathe(undefined, { signal: this.#stopping.signal });
    }
  }

  /** For a node: the scanner may have news, or may have gone. */
  follow(): void {
    if (this.#hasStarted && !this.#cluster.holds(SCANNER) && !this.#stopping.signal.aborted) void this.#requestScan();
  }

  async #scanOrFollow(): Promise<void> {
    let scanner = await this.#cluster.holderOf(SCANNER);
    if (!scanner) {
      this.#status.scanning = { done: 0, total: 0 };
      const listing = await listFiles(this.root, this.#stopping.signal);
      const hasMusic = listing.audio.size > 0 && !this.#options.isDemo;
      if (hasMusic) scanner = await this.#cluster.claim(SCANNER);
      if (!scanner) {
        this.scanner = undefined;
        if (listing.audio.size > 0 && this.#turnTo(this.root)) await this.#load(() => true);
        await this.#scan(listing);
        this.#status.scanning = null;
        if (hasMusic) await this.#others.tell('scanned');
        return;
      }
    }
    await this.#take(await this.#others.at(scanner).findings());
    this.scanner = scanner;
  }

  #findings(): Findings {
    const { root, playlists, leftOut } = this;
    const offered = [...this.#known].filter(([id]) => this.index.get(id));
    return {
      root,
      playlists,
      leftOut,
      status: this.#status,
      files: offered.map(([id, file]) => [id, file.fingerprint]),
    };
  }

  async #take({ root, files, playlists, leftOut, status }: Findings): Promise<void> {
    const offered = new Map(files);
    this.#turnTo(root);
    for (const id of this.#known.keys()) if (!offered.has(id)) this.#forget(id);
    const isNew = (id: string): boolean => offered.get(id) !== this.#known.get(id)?.fingerprint || !this.index.get(id);
    if (files.some(([id]) => isNew(id))) await this.#load((id) => offered.has(id) && isNew(id));
    for (const _ of this.index.prepare()) await breathe(undefined, { signal: this.#stopping.signal });
    [this.playlists, this.leftOut, this.#status] = [playlists, leftOut, status];
  }

  /** Tells whether the index was another folder's, and so is empty now. */
  #turnTo(root: string): boolean {
    if (root === this.#store.root) return false;
    this.#store = new TrackStore(this.#db, root);
    for (const id of this.#known.keys()) this.#forget(id);
    return true;
  }

  #forget(id: string): void {
    this.#known.delete(id);
    this.index.remove(id);
  }

  async #scan(listing: Listing): Promise<void> {
    const { signal } = this.#stopping;
    if (listing.audio.size === 0) {
      this.#noteLeftOut(listing);
      const cause = listing.unreadable.get('');
      const kept = this.index.size > 0 ? ` Its ${this.index.size} tracks stay in the index.` : '';
      this.#report(
        `--music-dir ${this.root} ${cause ? `cannot be read (${cause})` : 'holds no music'}. Check the path, and its mount.${kept}`,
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
    const changed = files.filter(({ id, fingerprint }) => this.#known.get(id)?.fingerprint !== fingerprint);
    const before = this.index.size;

    await this.#read(changed, listing);
    const returned = new Set(files.map(({ id }) => id).filter((id) => this.#known.has(id) && !this.index.get(id)));
    if (returned.size > 0) await this.#load((id) => returned.has(id));
    await this.#dropMissing(listing);
    // Another node may have its music at another path, and may scan next.
    if (!this.#options.isDemo && this.#cluster.isAlone) await this.#store.forgetOtherRoots();
    for (const _ of this.index.prepare()) await breathe(undefined, { signal });

    this.#noteLeftOut(listing);
    const [first] = listing.unreadable;
    this.#report(
      first &&
        `Paths in the music folder that cannot be read: ${listing.unreadable.size}, such as ${first[0]} (${first[1]}).`,
    );
    this.#status.scanned_at = new Date().toISOString();
    if (changed.length > listing.unreadable.size || this.index.size !== before)
      this.onScanReport(`Tracks in the music library: ${this.index.size}`);
  }

  async #read(files: { path: string; fingerprint: string; sheet?: Sheet }[], { unreadable }: Listing): Promise<void> {
    const [progress, { signal }] = [{ done: 0, total: files.length }, this.#stopping];
    this.#status.scanning = progress;
    let toldAt = performance.now();
    for (let start = 0; start < files.length; start += BATCH) {
      const batch: StoredTrack[] = [];
      await inLanes(files.slice(start, start + BATCH), signal, async ({ path, fingerprint, sheet }) => {
        try {
          batch.push({
            ...(await describeFile(this.root, path, this.#options.tagEncoding, sheet?.tracks)),
            fingerprint,
          });
        } catch (error) {
          unreadable.set(path, codeOf(error) ?? messageOf(error));
        }
        progress.done++;
        if (performance.now() - toldAt < PROGRESS_MS) return;
        toldAt = performance.now();
        this.onScanReport(`Indexing music: ${progress.done} of ${progress.total} files`);
      });
      signal.throwIfAborted();
      await this.#store.save(batch);
      for (const stored of batch) this.#remember(stored);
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
    for (const [id, { path }] of this.#known) {
      if (audio.has(path)) continue;
      this.index.remove(id);
      const parts = path.split('/');
      if (!parts.some((_part, depth) => away.has(parts.slice(0, depth + 1).join('/')))) gone.push(id);
    }
    await this.#store.forget(gone);
    for (const id of gone) this.#known.delete(id);
  }

  #remember(file: StoredTrack): void {
    this.#known.set(file.track.id, { path: file.track.path, fingerprint: file.fingerprint });
    this.index.add(file, file.parts);
  }

  /** A problem is logged when it is new, not at every scan. */
  #report(problem: string | undefined): void {
    if (problem && problem !== this.#status.problem) this.#log.warn(problem);
    this.#status.problem = problem ?? null;
  }
}

/** Waits for the work, but no longer than `MAX_WAIT_MS`. */
async function waitBriefly(work: Promise<void>): Promise<void> {
  await Promise.race([work, sleep(MAX_WAIT_MS, undefined, { ref: false })]);
}
