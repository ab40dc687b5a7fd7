import { type FileHandle, open } from 'node:fs/promises';
import type { CueTrack } from './cue-sheet.ts';
import { NO_TAGS, tidy } from './tags.ts';

const PATH = ['moov', 'udta', 'chpl'];
/** At each level. A real file has a handful. */
const MAX_BOXES = 100;
/** The list has up to 255 chapters, each with up to 255 bytes of title. */
const MAX_LIST_BYTES = 70_000;
const TICKS_PER_SECOND = 1e7;

/** An m4b's chapters, from the list that Nero began and FFmpeg also writes. music-metadata does not read it. */
export async function chaptersOf(path: string): Promise<CueTrack[]> {
  const file = await open(path);
  try {
    let [start, end] = [0, (await file.stat()).size];
    for (const type of PATH) [start, end] = await boxIn(file, type, start, end);
    const { buffer, bytesRead } = await file.read(Buffer.alloc(Math.min(end - start, MAX_LIST_BYTES)), {
      position: start,
    });
    return listed(buffer.subarray(0, bytesRead));
  } finally {
    await file.close();
  }
}

/** Where the content of the box of that type begins and ends. Both are 0 if there is none. */
async function boxIn(file: FileHandle, type: string, start: number, end: number): Promise<[number, number]> {
  for (let [at, count] = [start, 0]; at + 8 <= end && count < MAX_BOXES; count++) {
    const { buffer: header } = await file.read(Buffer.alloc(16), { position: at });
    const isLarge = header.readUInt32BE() === 1;
    const [size, headerBytes] = isLarge ? [Number(header.readBigUInt64BE(8)), 16] : [header.readUInt32BE(), 8];
    if (size < headerBytes || at + size > end) break;
    if (header.toString('latin1', 4, 8) === type) return [at + headerBytes, at + size];
    at += size;
  }
  return [0, 0];
}

/** After a version, flags and a count, each chapter is its start, and a title with its length. */
function listed(list: Buffer): CueTrack[] {
  const chapters: CueTrack[] = [];
  for (let at = list[0] ? 9 : 5; at + 9 <= list.length && chapters.length < 255; ) {
    const [start, titleEnd] = [Number(list.readBigUInt64BE(at)) / TICKS_PER_SECOND, at + 9 + list.readUInt8(at + 8)];
    const tags = { ...NO_TAGS, title: tidy(list.toString('utf8', at + 9, titleEnd)), number: chapters.length + 1 };
    if (start > (chapters.at(-1)?.start ?? -1)) chapters.push({ tags, start });
    at = titleEnd;
  }
  return chapters;
}
