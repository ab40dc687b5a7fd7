/**
 * A voice activity detector (VAD). Its answers decide where a request ends, and which audio the wake engine checks. To
 * add one, implement this interface and open it in device/voice/wake/wake-main.ts and
 * platform/providers/board-audio/helper-main.ts.
 */
export interface VadEngine {
  /** Takes every frame of `FRAME_SAMPLES` in order, and gives the probability, from 0 to 1, that it is speech. */
  speechProbability(frame: Int16Array): number | Promise<number>;
}

/** Silero's published thresholds. */
const [SPEECH_BEGINS, SPEECH_CONTINUES] = [0.5, 0.35];

/** Speech needs a higher probability to begin than to continue, so that the answer does not flicker. */
export function countsAsSpeech(probability: number, wasSpeech: boolean): boolean {
  return probability >= (wasSpeech ? SPEECH_CONTINUES : SPEECH_BEGINS);
}
