import { RATE, toFloats } from '../audio/wav.ts';
import { floatsOf, type Network, openNetwork, type Tensor } from '../speech/runtime.ts';
import { FRAME_SAMPLES, frames, levelOf } from './ring-buffer.ts';
import type { VadEngine } from './vad-engine.ts';

/** The model takes each frame with this many samples of the one before. */
const CONTEXT = 64;
/** After some time in noise, the model's memory makes it deaf to a short phrase. So it forgets after this much. */
const FORGET_AFTER = frames(1.5);
/** A frame that scores under this is surely no speech. */
const NO_SPEECH = 0.1;
/** It misses soft speech, so the loudest of the last seconds is raised to this level. That halves in a second. */
const [USUAL_LEVEL, MAX_GAIN, FADE] = [3000, 50, 0.98];

/** Loads Silero VAD, and gives the function that makes a detector for one microphone. */
export async function openSileroVad(file: string): Promise<() => VadEngine> {
  const network = await openNetwork(file, { threads: 1 });
  return () => detectorOn(network);
}

/** It is recurrent, so each frame must wait for the answer to the last. */
function detectorOn({ floats, integers, run }: Network): VadEngine {
  const input = new Float32Array(CONTEXT + FRAME_SAMPLES);
  const sr = integers([RATE], []);
  const blank = floats(new Float32Array(256), [2, 1, 128]);
  let [state, sinceSpeech, loudest] = [blank, 0, 0];
  return {
    async speechProbability(frame: Int16Array): Promise<number> {
      loudest = Math.max(levelOf(frame), loudest * FADE);
      const gain = Math.max(1, Math.min(MAX_GAIN, USUAL_LEVEL / loudest));
      input.copyWithin(0, FRAME_SAMPLES).set(
        toFloats(frame).map((sample) => sample * gain),
        CONTEXT,
      );
      const { output, stateN } = await run({ input: floats(input, [1, input.length]), state, sr });
      const probability = floatsOf(output)[0] ?? 0;
      sinceSpeech = probability < NO_SPEECH ? sinceSpeech + 1 : 0;
      state = sinceSpeech % FORGET_AFTER === FORGET_AFTER - 1 ? blank : (stateN as Tensor);
      return probability;
    },
  };
}
