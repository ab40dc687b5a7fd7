import { isUtf8 } from 'node:buffer';
import { readFile } from 'node:fs/promises';
import { posix } from 'node:path';
import { decodeBuffer } from 'encoding-sniffer';
import { entriesOf } from '../../../../src/audio/playlist-file.ts';
import { codeOf, messageOf } from '../../../../src/base/errors.ts';
import { oneLine } from '../../../../src/base/text.ts';
import { idOf } from '../track.ts';
import { type CueTrack, parseCueSheet } from './cue-sheet.ts';
import { PathFinder } from './path-finder.ts';
import type { Listing, Stamps } from './walk.ts';

const MAX_BYTES = 2 << 20;
/** How Chinese looks in Windows' Western encoding. Real words seldom have so many accents in a row. */
const MISREAD = /[\xa1-\xff]{4}/;

/** A playlist in the music folder. All accounts have it. */
export interface FolderPlaylist {
  id: string;
  name: string;
  fileIds: string[];
}

/** What a cue sheet says of one audio file. */
export interface Sheet {
  stamp: string;
  tracks: CueTrack[];
}

/** The cue sheets and playlists among the music. Each is read again only when it has changed. */
export class SideFiles {
  readonly #root: string;
  readonly #tagEncoding: string | undefined;
  #texts = new Map<string, { stamp: string; text: string }>();

  constructor(root: string, tagEncoding: string | undefined) {
    this.#root = root;
    this.#tagEncoding = tagEncoding;
  }

  /** `sheets` are by the audio file's path. What is of no use is added to the listing's `leftOut`. */
  async read(
    listing: Listing,
    signal: AbortSignal,
  ): Promise<{ sheets: Map<string, Sheet>; playlists: FolderPlaylist[] }> {
    await this.#refresh(new Map([...listing.sheets, ...listing.playlists]), listing, signal);
    const finder = new PathFinder(this.#texts.size > 0 ? listing.audio.keys() : []);
    const [sheets, playlists]: [Map<string, Sheet>, FolderPlaylist[]] = [new Map(), []];
    for (const [path, { stamp, text }] of this.#texts) {
      const tell = (reason: string): unknown => listing.leftOut.set(path, reason);
      if (listing.sheets.has(path)) {
        const files = parseCueSheet(text).filter(({ tracks }) => tracks.length > 0);
        if (files.length === 0) tell('it is a cue sheet with no tracks');
        for (const { name, tracks } of files) {
          // A disc is often compressed or renamed after its sheet was written.
          const audio = finder.find(name, path) ?? (files.length === 1 ? finder.namesakeOf(path) : undefined);
          if (!audio) tell(`it is a cue sheet for ${oneLine(name, 200)}, which is not there`);
          else if (tracks.length > (sheets.get(audio)?.tracks.length ?? 0)) sheets.set(audio, { stamp, tracks });
        }
      } else {
        const entries = entriesOf(text).map((entry) => ({ entry, audio: finder.find(entry, path) }));
        const missing = entries
          .filter(({ audio }) => !audio)
          .map(({ entry }) => entry.slice(0, 500).replace(/(?<=\/\/)[^/]*@|\?.*/g, ''));
        const fileIds = entries.flatMap(({ audio }) => (audio ? idOf(audio) : []));
        if (missing[0])
          tell(
            `${missing.length} of its ${entries.length} entries are not in the library, such as ${oneLine(missing[0], 200)}`,
          );
        if (entries.length === 0) tell('it is a playlist with no entries');
        if (fileIds.length > 0) playlists.push({ id: idOf(path), name: oneLine(posix.parse(path).name, 100), fileIds });
      }
      if (!this.#tagEncoding && MISREAD.test(text))
        tell('its names seem to be in a local encoding. Set --tag-encoding, such as gbk');
    }
    return { sheets, playlists: playlists.sort((a, b) => a.name.localeCompare(b.name)) };
  }

  async #refresh(stamps: Stamps, { leftOut, unreadable }: Listing, signal: AbortSignal): Promise<void> {
    const texts = new Map<string, { stamp: string; text: string }>();
    for (const [path, stamp] of [...stamps].sort()) {
      const known = this.#texts.get(path);
      try {
        if (Number.parseInt(stamp, 10) > MAX_BYTES) leftOut.set(path, `it is over ${MAX_BYTES >> 20} MiB`);
        else texts.set(path, known?.stamp === stamp ? known : { stamp, text: await this.#textOf(path) });
      } catch (error) {
        unreadable.set(path, codeOf(error) ?? messageOf(error));
      }
      signal.throwIfAborted();
    }
    this.#texts = texts;
  }

  /** The programs that wrote old tags in a local encoding wrote these files in it too. */
  async #textOf(path: string): Promise<string> {
    const bytes = await readFile(posix.join(this.#root, path));
    return decodeBuffer(bytes, { defaultEncoding: isUtf8(bytes) ? 'utf-8' : this.#tagEncoding });
  }
}
