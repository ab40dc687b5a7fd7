import { open } from 'node:fs/promises';
import { extname } from 'node:path';
import { type IAudioMetadata, type IMetadataEvent, parseBlob } from 'music-metadata';
import { MAX_TAGS, TagGuard } from './tag-guard.ts';
import { AUDIO_TYPES } from './track.ts';

/** The limit on reads of one file. An Ogg file needs the most: three for each page of its cover. */
const MAX_READS = 10_000;

/**
 * A file's tags, up to where they are broken or pass a limit. music-metadata keeps sizes inside the file, but it
 * believes some counts, and reads any number of parts. So it gets the file as a blob whose reads can stop it. Throws
 * only if the file cannot be read.
 */
export async function boundedTags(path: string): Promise<IAudioMetadata | undefined> {
  const file = await open(path);
  const guard = new TagGuard();
  const stop = new Error('the tags pass a limit');
  let found: IAudioMetadata | undefined;
  let [reads, tags] = [0, 0];

  const read = async (start: number, end: number): Promise<ArrayBuffer> => {
    const piece = Buffer.alloc(end - start);
    await file.read(piece, 0, piece.length, start);
    if (++reads > MAX_READS || !guard.allows(piece)) throw stop;
    return piece.buffer;
  };
  const observer = ({ metadata, tag }: IMetadataEvent): void => {
    found = metadata;
    if (tag.type === 'common' && ++tags > MAX_TAGS) throw stop;
  };

  try {
    const blob = {
      size: (await file.stat()).size,
      type: AUDIO_TYPES[extname(path).toLowerCase()],
      slice: (start: number, end: number) => ({ arrayBuffer: () => read(start, end) }),
    };
    return await parseBlob(blob as Blob, { skipCovers: true, duration: false, observer });
  } catch (error) {
    if (error instanceof Error && 'syscall' in error) throw error;
    return found;
  } finally {
    await file.close();
  }
}
