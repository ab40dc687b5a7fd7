import type { InferenceSession, Tensor } from 'onnxruntime-node';
import { messageOf, UserError } from '../base/errors.ts';

export type { Tensor };
export type Feeds = Record<string, Tensor>;

export interface Network {
  inputs: readonly string[];
  /** Blocks its thread, so only a helper process calls it. */
  run(feeds: Feeds): Promise<Feeds>;
  floats(values: Float32Array, shape: number[]): Tensor;
  integers(values: readonly number[], shape: number[]): Tensor;
}

export interface NetworkOptions {
  threads: number;
  /** Gives up some speed to hold less memory. */
  lean?: boolean;
}

/** Loads an ONNX model, from a path or from bytes. The runtime is optional, so this is the only place that imports it. */
export async function openNetwork(
  model: string | Uint8Array,
  { threads, lean = false }: NetworkOptions,
): Promise<Network> {
  const { InferenceSession, Tensor } = await import('onnxruntime-node').catch((error) => {
    throw new UserError(
      `the speech library onnxruntime-node cannot be loaded (${messageOf(error).split('\n')[0]}). It needs a 64-bit system, and an install with optional packages`,
    );
  });
  const options: InferenceSession.SessionOptions = {
    intraOpNumThreads: threads,
    logSeverityLevel: 3,
    enableCpuMemArena: false,
    enableMemPattern: false,
    // Threads that spin while they wait would keep a core busy.
    extra: { session: { disable_prepacking: lean ? '1' : '0', force_spinning_stop: '1' } },
  };
  const session = await InferenceSession.create(model as string, options);
  return {
    inputs: session.inputNames,
    run: (feeds) => session.run(feeds),
    floats: (values, shape) => new Tensor('float32', values, shape),
    integers: (values, shape) => new Tensor('int64', BigInt64Array.from(values, BigInt), shape),
  };
}

export function floatsOf(tensor: Tensor | undefined): Float32Array {
  return tensor?.data as Float32Array;
}
