import type { FileHandle } from 'node:fs/promises';
import { UserError } from '../../base/errors.ts';

export interface Weight {
  shape: number[];
  values: Float32Array;
}
export type Weights = (name: string) => Promise<Weight>;

type Index = Record<string, { dtype: string; shape: number[]; data_offsets: [number, number] }>;

/** Reads a safetensors file one tensor at a time, since the whole may not fit a Pi's memory. */
export async function weightsIn(file: FileHandle): Promise<Weights> {
  const read = async (position: number, length: number): Promise<Buffer> =>
    (await file.read(Buffer.alloc(length), 0, length, position)).buffer;
  const indexBytes = (await read(0, 4)).readUInt32LE();
  const index: Index = JSON.parse((await read(8, Math.min(indexBytes, 1 << 24))).toString());
  return async (name) => {
    const entry = index[`model.${name}`];
    if (entry?.dtype !== 'F32') throw new UserError(`it has no 32-bit tensor "model.${name}"`);
    const [start, end] = entry.data_offsets;
    return { shape: entry.shape, values: new Float32Array((await read(8 + indexBytes + start, end - start)).buffer) };
  };
}
