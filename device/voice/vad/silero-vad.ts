import { RATE } from '../../../src/audio/wav.ts';
import { floatsOf, openNetwork, type Tensor } from '../../../src/speech/runtime.ts';
import { FRAME_SAMPLES } from '../capture/ring-buffer.ts';

/** Each frame is judged with the end of the one before. */
const CONTEXT = 64;

/** Gives a function that takes each frame in turn, and tells how likely it is to be speech. */
export async function openSilero(file: string): Promise<(frame: Float32Array) => Promise<number>> {
  const { floats, integers, run } = await openNetwork(file, { threads: 1 });
  const input = new Float32Array(CONTEXT + FRAME_SAMPLES);
  const sr = integers([RATE], []);
  let state = floats(new Float32Array(256), [2, 1, 128]);
  return async (frame) => {
    input.copyWithin(0, FRAME_SAMPLES).set(frame, CONTEXT);
    const { output, stateN } = await run({ input: floats(input, [1, input.length]), state, sr });
    state = stateN as Tensor;
    return floatsOf(output)[0] ?? 0;
  };
}
