import { RATE, toFloats } from '../../../src/audio/wav.ts';
import { floatsOf, openNetwork, type Tensor } from '../../../src/speech/runtime.ts';
import { FRAME_SAMPLES } from '../capture/ring-buffer.ts';
import type { VadEngine } from './vad-engine.ts';

/** The model takes each frame with this many samples of the one before. */
const CONTEXT = 64;

/** Opens Silero VAD. It is recurrent, so each frame must wait for the answer to the last. */
export async function openSileroVad(file: string): Promise<VadEngine> {
  const { floats, integers, run } = await openNetwork(file, { threads: 1 });
  const input = new Float32Array(CONTEXT + FRAME_SAMPLES);
  const sr = integers([RATE], []);
  let state = floats(new Float32Array(256), [2, 1, 128]);
  return {
    async speechProbability(frame: Int16Array): Promise<number> {
      input.copyWithin(0, FRAME_SAMPLES).set(toFloats(frame), CONTEXT);
      const { output, stateN } = await run({ input: floats(input, [1, input.length]), state, sr });
      state = stateN as Tensor;
      return floatsOf(output)[0] ?? 0;
    },
  };
}
