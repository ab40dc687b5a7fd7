import { type Frame, frames } from '../capture/ring-buffer.ts';

/** Less is a cough or a click. */
const MIN_SPEECH = 3;
/** Speech this much softer than the user's is a television or the next room. */
const BACKGROUND = 1 / 16;
const MARGIN = frames(0.35);

export interface Limits {
  /** Frames to wait for speech to begin, and of silence that end it, and of the whole. */
  patience: number;
  silence: number;
  most: number;
  /** A pause within this many frames ends nothing. */
  least?: number;
}

/** Where in these frames the user finished, `never` if they did not begin, or undefined if it is too early to tell. */
export function endOfSpeech(
  heard: Frame[],
  { patience, silence, most, least = 0 }: Limits,
): number | 'never' | undefined {
  let [spoken, last, loudest] = [0, 0, 0];
  for (const [at, { isSpeech, level }] of heard.entries()) {
    if (isSpeech && level >= loudest * BACKGROUND) [spoken, last, loudest] = [spoken + 1, at, Math.max(loudest, level)];
    const hasPaused = at - last >= silence;
    if (at + 1 >= most || (hasPaused && spoken >= MIN_SPEECH && at + 1 >= least)) return at + 1;
    if (hasPaused) [spoken, loudest] = [0, 0];
    if (spoken === 0 && at >= patience) return 'never';
  }
  return undefined;
}

/** Long silences only cost time, and make recognisers stop early or invent words. */
export function withoutLongPauses(heard: Frame[]): Frame[] {
  return heard.filter((_, at) => heard.slice(Math.max(0, at - MARGIN), at + MARGIN).some(({ isSpeech }) => isSpeech));
}
