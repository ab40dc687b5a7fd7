import { type Frame, frames } from '../capture/ring-buffer.ts';

/** Fewer frames of speech than this are a cough or a click. */
const MIN_SPEECH = 3;
/** Speech this much softer than the user's is a television or the next room. */
const BACKGROUND = 1 / 16;
/** The silence that is kept on each side of speech. */
const MARGIN = frames(0.35);

/** All are in frames. */
export interface Limits {
  /** How long to wait for speech to begin. */
  timeout: number;
  /** The pause that ends it. */
  silence: number;
  maxLength: number;
  /** A pause within this many frames ends nothing. */
  minLength?: number;
}

/** Where in these frames the user finished, `never` if they did not begin, or undefined if it is too early to tell. */
export function endOfSpeech(
  heard: Frame[],
  { timeout, silence, maxLength, minLength = 0 }: Limits,
): number | 'never' | undefined {
  let [spoken, last, loudest] = [0, 0, 0];
  for (const [at, { isSpeech, level }] of heard.entries()) {
    if (isSpeech && level >= loudest * BACKGROUND) [spoken, last, loudest] = [spoken + 1, at, Math.max(loudest, level)];
    const hasPaused = at - last >= silence;
    if (at + 1 >= maxLength || (hasPaused && spoken >= MIN_SPEECH && at + 1 >= minLength)) return at + 1;
    if (hasPaused) [spoken, loudest] = [0, 0];
    if (spoken === 0 && at >= timeout) return 'never';
  }
  return undefined;
}

/** Long silences only cost time, and make recognisers stop early or invent words. */
export function withoutLongPauses(heard: Frame[]): Frame[] {
  return heard.filter((_, at) => heard.slice(Math.max(0, at - MARGIN), at + MARGIN).some(({ isSpeech }) => isSpeech));
}
