import { posix } from 'node:path';
import { unescape as percentDecode } from 'node:querystring';
import { audioTypeOf } from '../formats.ts';

/** Finds the audio file that a playlist or a cue sheet means, which another machine may have written. */
export class PathFinder {
  readonly #paths = new Set<string>();
  /** By path, with no extension and no letter case. */
  readonly #byStem = new Map<string, string>();

  constructor(paths: Iterable<string>) {
    for (const path of [...paths].sort()) {
      this.#paths.add(path);
      this.#byStem.set(stemOf(path), path);
    }
  }

  /** `from` is the path of the file in which it is written. */
  find(written: string, from: string): string | undefined {
    if (/^(?!file:)[a-z]{2,}:\/\//i.test(written)) return undefined;
    const path = written.replaceAll('\\', '/');
    for (const parts of [path, percentDecode(path)].map((each) => each.split('/').slice(-32))) {
      // A path from another machine ends with one under our folder.
      const tails = parts.map((_, at) => parts.slice(at).join('/'));
      const beside = (tail: string = ''): string => posix.join(posix.dirname(from), tail);
      const isAbsolute = /^(\/|[a-z]+:)/i.test(path);
      const places = isAbsolute
        ? [...tails, ...tails.map(beside)]
        : [beside(tails[0]), ...tails.slice(0, -1), ...tails.map(beside)];
      for (const place of places) {
        const found = this.#paths.has(place) ? place : audioTypeOf(place) && this.#byStem.get(stemOf(place));
        if (found) return found;
      }
    }
    return undefined;
  }

  /** `album.flac`, for `album.cue` and for `album.flac.cue`. */
  namesakeOf(sheet: string): string | undefined {
    return this.#byStem.get(stemOf(sheet)) ?? this.#byStem.get(stemOf(stemOf(sheet)));
  }
}

function stemOf(path: string): string {
  return path
    .slice(0, path.length - posix.extname(path).length)
    .normalize()
    .toLowerCase();
}
