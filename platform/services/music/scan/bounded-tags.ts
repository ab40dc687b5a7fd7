import { close, fstat, open, read } from 'node:fs';
import { promisify } from 'node:util';
import { type IAudioMetadata, type IMetadataEvent, parseBlob } from 'music-metadata';
import { audioTypeOf } from '../formats.ts';
import { MAX_TAGS, TagGuard } from './tag-guard.ts';

/** The limit on reads of one file. An Ogg file needs the most: three for each page of its cover. */
const MAX_READS = 10_000;
const MAX_BYTES = 64 << 20;
/** music-metadata reads a few bytes at a time, so the disk is asked for this many. */
const WINDOW_BYTES = 32 << 10;

// These are quicker than a `FileHandle`, which counts in a scan of small reads.
const [openFile, statFile, readFile, closeFile] = [
  promisify(open),
  promisify(fstat),
  promisify(read),
  promisify(close),
];

/**
 * A file's tags, up to where they are broken or pass a limit. music-metadata keeps sizes inside the file, but it
 * believes some counts, and reads any number of parts. So it gets the file as a blob whose reads can stop it. Throws
 * only if the file cannot be read.
 */
export async function boundedTags(path: string, { withCovers = false } = {}): Promise<IAudioMetadata | undefined> {
  const file = await openFile(path, 'r');
  try {
    const { size } = await statFile(file);
    const bytesAt = windowsOn(file, size);
    const parse = (type: string | undefined): Promise<IAudioMetadata | undefined> =>
      tagsIn({ size, type, bytesAt }, withCovers);
    // TTA and TAK have no parser, but they are tagged as MP3 is.
    const found = await parse(audioTypeOf(path)?.replace(/x-(tta|tak)/, 'mpeg'));
    // Downloads often have another format than their name says, and MP3's parser finds frames in anything.
    const isSure = found?.common.title || (found?.format.codec && !/^(MPEG|ADTS)/.test(found.format.container ?? ''));
    const guessed = isSure ? undefined : await parse(undefined);
    return guessed?.format.tagTypes[0] ? guessed : found;
  } finally {
    await closeFile(file);
  }
}

type BytesAt = (start: number, end: number) => Promise<Buffer<ArrayBuffer>>;

function windowsOn(file: number, size: number): BytesAt {
  let [from, window] = [0, Buffer.alloc(0)];
  return async (start, end) => {
    if (start < from || end > from + window.length) {
      // A window is whole where the file allows, so that the tags at its end take one read.
      from = Math.max(0, Math.min(start, size - WINDOW_BYTES));
      window = Buffer.alloc(Math.max(end, Math.min(size, from + WINDOW_BYTES)) - from);
      await readFile(file, window, 0, window.length, from);
    }
    return window.subarray(start - from, end - from);
  };
}

async function tagsIn(
  { size, type, bytesAt }: { size: number; type: string | undefined; bytesAt: BytesAt },
  withCovers: boolean,
): Promise<IAudioMetadata | undefined> {
  const guard = new TagGuard();
  let found: IAudioMetadata | undefined;
  let [reads, bytes, tags] = [0, 0, 0];
  const slice = async (start: number, end: number): Promise<Uint8Array> => {
    bytes += end - start;
    const piece = ++reads <= MAX_READS && bytes <= MAX_BYTES && (await bytesAt(start, end));
    if (!piece || !guard.allows(piece)) throw new Error('the tags pass a limit');
    // An MP4's tracks hold no tags. Their tables may be megabytes, and broken.
    const isTrack = piece.length === 8 && piece.toString('latin1', 4) === 'trak';
    return isTrack ? Buffer.concat([piece.subarray(0, 4), Buffer.from('free')]) : piece;
  };
  const observer = ({ metadata, tag }: IMetadataEvent): void => {
    found = metadata;
    if (tag.type === 'common' && ++tags > MAX_TAGS) throw new Error('there are too many tags');
  };
  const blob = { size, type, slice: (start: number, end: number) => ({ arrayBuffer: () => slice(start, end) }) };
  try {
    return await parseBlob(blob as unknown as Blob, { skipCovers: !withCovers, duration: false, observer });
  } catch (error) {
    if (error instanceof Error && 'syscall' in error) throw error;
    return found;
  }
}
