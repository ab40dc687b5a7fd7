// The device's helper process. It holds the VAD and the wake model.
import { availableParallelism } from 'node:os';
import { toFloats } from '../../../src/audio/wav.ts';
import type { Language } from '../../../src/language/languages.ts';
import { serveParent } from '../../../src/speech/helper.ts';
import { prepareWhisper } from '../../../src/speech/installed.ts';
import { transcribe } from '../../../src/speech/whisper/transcribe.ts';
import { asWritten, tokenizerIn, Whisper } from '../../../src/speech/whisper/whisper.ts';
import { openSilero } from '../vad/silero-vad.ts';
import { type Spot, Spotter } from './whisper-wake-engine.ts';

const STOP_HINTS = { en: ' Stop. Stop the music.', zh: '停止。停止播放。' };

let judge: Awaited<ReturnType<typeof openSilero>>;
let judged: Promise<unknown> = Promise.resolve();
let wake: { dir: string; whisper: Whisper; spotter: Spotter };

const methods = {
  async openVad(file: string): Promise<void> {
    judge = await openSilero(file);
  },
  async openWake(dir: string, phrases: string[]): Promise<void> {
    await prepareWhisper(dir);
    // A Pi needs its four cores to answer promptly. One is left for the music.
    const whisper = await Whisper.open(dir, {
      threads: Math.min(3, Math.max(1, availableParallelism() - 1)),
      lean: true,
    });
    wake = { dir, whisper, spotter: new Spotter(whisper, tokenizerIn(dir), phrases) };
    collect();
  },
  judge(frame: Int16Array): Promise<number> {
    const chance = judged.then(() => judge(toFloats(frame)));
    judged = chance.catch(() => {});
    return chance;
  },
  spot: async (samples: Int16Array): Promise<Spot> => wake.spotter.spot(toFloats(samples)).finally(collect),
  async transcribe(samples: Int16Array, language: Language, phrase: string | undefined): Promise<string> {
    const speech = { samples: toFloats(samples), language, hints: STOP_HINTS, begins: phrase && asWritten(phrase) };
    return transcribe(wake.whisper, tokenizerIn(wake.dir), speech).finally(collect);
  },
};
export type EarsApi = typeof methods;

/** The tokenizer and dead tensors are as large as the model, and an idle process would keep them for a long time. */
function collect(): void {
  setImmediate(() => globalThis.gc?.());
}

serveParent(methods);
