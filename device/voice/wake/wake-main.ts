// The entry of the device's helper process. The engines that need a model are chosen here, and nowhere else.

import { systemLibrary } from '../../../src/base/system-library.ts';
import type { Language } from '../../../src/language/languages.ts';
import { openSileroVad } from '../../../src/listening/silero-vad.ts';
import type { VadEngine } from '../../../src/listening/vad-engine.ts';
import { serveParent } from '../../../src/speech/helper.ts';
import type { WakeEngine, WakeMatch } from './wake-engine.ts';
import { WhisperWakeEngine } from './whisper-wake-engine.ts';

/** A collection costs as much as a check, so several checks share one. */
const COLLECT_AFTER_MS = 3000;

let isCollectionDue = false;
let trim: ((keptBytes: number) => unknown) | undefined;
let vad: VadEngine;
let wake: WakeEngine;
let lastFrame: Promise<unknown> = Promise.resolve();

const methods = {
  async openVad(modelPath: string): Promise<void> {
    vad = (await openSileroVad(modelPath))();
  },
  async openWake(modelPath: string, phrases: string[]): Promise<void> {
    wake = await WhisperWakeEngine.open(modelPath, phrases);
    collectGarbage();
  },
  /** Frames reach the engine one at a time, in order. */
  speechProbability(frame: Int16Array): Promise<number> {
    const probability = lastFrame.then(() => vad.speechProbability(frame));
    lastFrame = probability.catch(() => {});
    return probability;
  },
  detect: async (samples: Int16Array, isOnset: boolean): Promise<WakeMatch | undefined> =>
    wake.detect(samples, isOnset).finally(collectGarbage),
  async transcribe(samples: Int16Array, language: Language, phrase: string | undefined): Promise<string | undefined> {
    return wake.transcribe?.(samples, language, phrase).finally(collectGarbage);
  },
};
export type EngineApi = typeof methods;

/** The tokenizer and dead tensors are as large as the model, and an idle process would keep them for a long time. */
function collectGarbage(): void {
  if (isCollectionDue) return;
  isCollectionDue = true;
  setTimeout(() => {
    isCollectionDue = false;
    globalThis.gc?.();
    // A tensor's own memory is freed just after its collection.
    setImmediate(returnFreePages);
  }, COLLECT_AFTER_MS);
}

/** glibc keeps freed pages that lie between others, and loading a model leaves many. */
function returnFreePages(): void {
  try {
    trim ??= systemLibrary('libc.so.6').func('int malloc_trim(size_t)');
    trim(0);
  } catch {
    // Another C library has no such call, and waking works without it.
  }
}

serveParent(methods);
