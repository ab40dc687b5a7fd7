import { type Frame, frames } from './ring-buffer.ts';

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
  /** The pause that ends the request, if the speech stops at this frame. */
  silenceAfter(speechEnd: number): number;
  maxLength: number;
  /** A pause within this many frames ends nothing. */
  minLength?: number;
  /** What came before this frame may have been shouted over music, so what follows is not measured against it. */
  freshFrom?: number;
}

export interface Progress {
  /** The frame after the user's last word so far. */
  speechEnd: number;
  /** Where they finished, or undefined if they may yet go on. */
  end?: number;
}

/** How far the user has come in these frames: `never` if they did not begin, or undefined if they still may. */
export function endOfSpeech(
  heard: Frame[],
  { timeout, silenceAfter, maxLength, minLength = 0, freshFrom }: Limits,
): Progress | 'never' | undefined {
  let [spoken, speechEnd, loudest] = [0, 0, 0];
  for (const [at, { isSpeech, level }] of heard.entries()) {
    const end = at + 1;
    if (at === freshFrom) loudest = 0;
    if (isSpeech && level >= loudest * BACKGROUND)
      [spoken, speechEnd, loudest] = [spoken + 1, end, Math.max(loudest, level)];
    const hasPaused = end - speechEnd >= silenceAfter(speechEnd);
    if (end >= maxLength || (hasPaused && spoken >= MIN_SPEECH && end >= minLength)) return { speechEnd, end };
    if (hasPaused) [spoken, loudest] = [0, 0];
    if (spoken === 0 && at >= timeout) return 'never';
  }
  return spoken >= MIN_SPEECH ? { speechEnd } : undefined;
}

/** Long silences only cost time, and make recognisers stop early or invent words. */
export function withoutLongPauses(heard: Frame[]): Frame[] {
  return heard.filter((_, at) => heard.slice(Math.max(0, at - MARGIN), at + MARGIN).some(({ isSpeech }) => isSpeech));
}
