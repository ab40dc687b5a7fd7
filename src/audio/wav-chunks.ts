import { UserError } from '../base/errors.ts';

const FILE_HEADER_BYTES = 12;
const CHUNK_HEADER_BYTES = 8;
/** Chunk names as big-endian numbers, so that passing over a chunk allocates nothing. */
const [FORMAT, DATA] = ['fmt ', 'data'].map((name) => Buffer.from(name).readUInt32BE());

export interface WavChunks {
  format: DataView;
  data: DataView;
  isLittleEndian: boolean;
}

/**
 * Finds the two chunks that hold a WAV file's sound, and cuts each at the end of the file. No other chunk is opened.
 * `wavefile` will not do: it parses them all, and believes the counts in them.
 */
export function chunksOf(bytes: Uint8Array): WavChunks {
  const header = String.fromCharCode(...bytes.subarray(0, FILE_HEADER_BYTES));
  if (!/^(RIFF|RIFX|RF64).{4}WAVE$/s.test(header)) throw new UserError('it is not a WAV file (it has no WAVE header)');
  const isLittleEndian = !header.startsWith('RIFX');
  const file = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const statedEnd = CHUNK_HEADER_BYTES + file.getUint32(4, isLittleEndian);
  const part = (start: number, size: number): DataView =>
    new DataView(bytes.buffer, bytes.byteOffset + start, Math.min(size, bytes.length - start));

  let format: DataView | undefined;
  let data: DataView | undefined;
  for (let at = FILE_HEADER_BYTES; at + CHUNK_HEADER_BYTES <= bytes.length && !(format && data); ) {
    const name = file.getUint32(at);
    const size = file.getUint32(at + 4, isLittleEndian);
    const start = at + CHUNK_HEADER_BYTES;
    if (name === FORMAT) format ??= part(start, size);
    // A program that writes to a pipe cannot go back to fill in the sizes. It leaves them at 0, or too large.
    if (name === DATA) data ??= part(start, size === 0 && statedEnd !== bytes.length ? bytes.length : size);
    at = start + size + (size % 2);
  }
  if (!format || !data) throw new UserError(`it is not a WAV file (it has no "${format ? 'data' : 'fmt '}" chunk)`);
  return { format, data, isLittleEndian };
}
