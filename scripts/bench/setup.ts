// What the benchmarks are given on the command line. docs/performance.md has the layout of the recordings.
import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { RATE } from '../../src/audio/wav.ts';
import { UserError } from '../../src/base/errors.ts';

export const BENCH_FLAGS = {
  recordings: { type: 'string' },
  before: { type: 'string' },
  limit: { type: 'string' },
  python: { type: 'string' },
  requests: { type: 'string', multiple: true },
} as const;

/** A built checkout of the project. */
export interface Build {
  name: string;
  root: string;
}

export class BenchSetup {
  /** The earlier one first, if there is one. */
  readonly builds: Build[];
  /** A Python that has pymicro-wakeword. */
  readonly python: string | undefined;
  /** Files of labelled requests, as the understanding bench takes them. */
  readonly requests: string[];
  readonly #recordings: string | undefined;
  readonly limit: number;

  constructor(flags: { recordings?: string; before?: string; limit?: string; python?: string; requests?: string[] }) {
    // npm runs a script in the project's folder, wherever it was called from.
    const path = (given: string): string => resolve(process.env.INIT_CWD ?? '.', given);
    const before = flags.before ? [{ name: 'before', root: path(flags.before) }] : [];
    this.builds = [...before, { name: 'now', root: resolve('.') }];
    this.python = flags.python;
    this.requests = flags.requests?.map(path) ?? [];
    this.#recordings = flags.recordings && path(flags.recordings);
    this.limit = Number(flags.limit ?? Number.POSITIVE_INFINITY);
    if (!(this.limit >= 1)) throw new UserError('--limit takes a count of files.');
    const unbuilt = before.find(({ root }) => !existsSync(join(root, 'dist')));
    if (unbuilt) throw new UserError(`Run "npm ci" in ${unbuilt.root} first.`);
  }

  /** A file or folder among the recordings. */
  path(name: string): string {
    if (!this.#recordings) throw new UserError("Give a folder of people's recordings with --recordings.");
    const path = join(this.#recordings, name);
    if (!existsSync(path)) throw new UserError(`${path} is missing.`);
    return path;
  }

  /** The sound files under a folder of the recordings. With `--limit`, that many, evenly spread. */
  files(folder: string, most: number = this.limit): string[] {
    const names = readdirSync(this.path(folder), { recursive: true, encoding: 'utf8' });
    const all = names.filter((name) => /\.(wav|flac|mp3|ogg)$/i.test(name)).sort();
    return spread(all, most).map((name) => join(this.path(folder), name));
  }
}

export function spread<Item>(items: Item[], most: number): Item[] {
  const count = Math.min(most, items.length);
  return Array.from({ length: count }, (_, index) => items[Math.floor((index * items.length) / count)] as Item);
}

/** Any file that FFmpeg reads, in mono at our rate. */
export function soundOf(file: string): Float32Array {
  const args = ['-v', 'error', '-i', file, ...`-ac 1 -ar ${RATE} -f f32le -`.split(' ')];
  return new Float32Array(new Uint8Array(execFileSync('ffmpeg', args, { maxBuffer: 1 << 30 })).buffer);
}

export function share(count: number, of: number): string {
  return `${count}/${of} (${((100 * count) / of).toFixed(1)}%)`;
}
