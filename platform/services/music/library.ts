import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '../../../src/base/errors.ts';
import type { Logger } from '../../../src/base/log.ts';
import { ApiError, nodeLost } from '../../base/errors.ts';
import { Cluster, type Service } from '../../cluster/cluster.ts';
import type { Db } from '../../db/schema.ts';
import { KnownTracks } from './known-tracks.ts';
import { type LeftOutFile, type LibraryStatus, MAX_NAMED } from './library-status.ts';
import type { FolderPlaylist } from './scan/side-files.ts';
import { listFiles } from './scan/walk.ts';
import { Scanner } from './scanner.ts';
import type { SearchIndex } from './search.ts';

/** A request waits this long for a scan: enough for a small library, and short enough for a speaker. */
const MAX_WAIT_MS = 3000;
const SCANNER = 'scanner';

export interface LibraryOptions {
  root: string;
  /** `root` holds the demo tunes. One start with no `--music-dir` must not drop the real folder's index. */
  isDemo?: boolean;
  tagEncoding: string | undefined;
  rescanMinutes: number;
}

/** What the node that scans has found. The tracks themselves are in the database. */
interface Findings extends Pick<Scanner, 'status' | 'playlists' | 'leftOut'> {
  root: string;
  /** The id and fingerprint of each file that it offers. */
  files: [string, string][];
}

/**
 * The music library, which decides when its folder is scanned and by whom. It scans by the clock, since network mounts
 * send no change events. Of several nodes, one that has music scans, and the others take its findings.
 */
export class Library {
  readonly root: string;
  readonly index: SearchIndex;
  /** Called with a sentence about a scan's progress or result. */
  onScanReport: (news: string) => void;
  /** The other node whose findings these are, if they are. */
  scanner: string | undefined;
  readonly #options: LibraryOptions;
  readonly #cluster: Cluster;
  readonly #others: Service<{ findings(): Findings; scan(): Promise<void>; scanned(): void }>;
  readonly #stopping = new AbortController();
  readonly #tracks: KnownTracks;
  readonly #ownScanner: Scanner;
  #hasStarted = false;
  #usable: Promise<void> | undefined;
  #work: Promise<void> = Promise.resolve();
  #waitingScan: Promise<void> | undefined;
  #timer: NodeJS.Timeout | undefined;

  constructor(db: Db, options: LibraryOptions, log: Logger, cluster: Cluster = new Cluster()) {
    this.#cluster = cluster;
    this.#others = cluster.offer('library', {
      findings: () => this.#findings(),
      scan: () => this.#requestScan(),
      scanned: () => this.follow(),
    });
    this.root = options.root;
    this.#options = options;
    this.onScanReport = (news) => log.info(news);
    const [{ root, tagEncoding, isDemo = false }, { signal }] = [options, this.#stopping];
    this.#tracks = new KnownTracks(db, root, signal);
    this.index = this.#tracks.index;
    // Another node may have its music at another path, and may scan next.
    const keepsOtherRoots = isDemo || !cluster.isAlone;
    const onNews = (news: string): void => this.onScanReport(news);
    this.#ownScanner = new Scanner(this.#tracks, { root, tagEncoding, keepsOtherRoots, onNews }, log, signal);
  }

  get playlists(): FolderPlaylist[] {
    return this.#ownScanner.playlists;
  }

  get leftOut(): LeftOutFile[] {
    return this.#ownScanner.leftOut;
  }

  get status(): LibraryStatus {
    const left_out = { count: this.leftOut.length, files: this.leftOut.slice(0, MAX_NAMED) };
    return { tracks: this.index.size, ...this.#ownScanner.status, left_out };
  }

  start(): void {
    this.#hasStarted = true;
    const loaded = this.#enqueue(() => this.#tracks.load());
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
        if (!this.scanner) this.#ownScanner.status.scanning = null;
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
        this.#ownScanner.report(`The music could not be indexed: ${messageOf(error)}`);
    });
    return this.#work;
  }

  /** For a node: the scanner may have news, or may have gone. */
  follow(): void {
    if (this.#hasStarted && !this.#cluster.holds(SCANNER) && !this.#stopping.signal.aborted) void this.#requestScan();
  }

  async #scanOrFollow(): Promise<void> {
    let scanner = await this.#cluster.holderOf(SCANNER);
    if (!scanner) {
      this.#ownScanner.status.scanning = { done: 0, total: 0 };
      const listing = await listFiles(this.root, this.#stopping.signal);
      const hasMusic = listing.audio.size > 0 && !this.#options.isDemo;
      if (hasMusic) scanner = await this.#cluster.claim(SCANNER);
      if (!scanner) {
        this.scanner = undefined;
        if (listing.audio.size > 0 && this.#tracks.turnTo(this.root)) await this.#tracks.load();
        await this.#ownScanner.scan(listing);
        this.#ownScanner.status.scanning = null;
        if (hasMusic) await this.#others.tell('scanned');
        return;
      }
    }
    await this.#take(await this.#others.at(scanner).findings());
    this.scanner = scanner;
  }

  #findings(): Findings {
    const { root, playlists, leftOut } = this;
    const offered = [...this.#tracks.files].filter(([id]) => this.index.get(id));
    return {
      root,
      playlists,
      leftOut,
      status: this.#ownScanner.status,
      files: offered.map(([id, file]) => [id, file.fingerprint]),
    };
  }

  async #take({ root, files, playlists, leftOut, status }: Findings): Promise<void> {
    const offered = new Map(files);
    this.#tracks.turnTo(root);
    for (const id of this.#tracks.files.keys()) if (!offered.has(id)) this.#tracks.forget(id);
    const isNew = (id: string): boolean =>
      offered.get(id) !== this.#tracks.files.get(id)?.fingerprint || !this.index.get(id);
    if (files.some(([id]) => isNew(id))) await this.#tracks.load((id) => offered.has(id) && isNew(id));
    await this.#tracks.prepareSearch();
    Object.assign(this.#ownScanner, { playlists, leftOut, status });
  }
}

/** Waits for the work, but no longer than `MAX_WAIT_MS`. */
async function waitBriefly(work: Promise<void>): Promise<void> {
  await Promise.race([work, sleep(MAX_WAIT_MS, undefined, { ref: false })]);
}
