import type { Language } from '../../../src/language/languages.ts';

/** A window begins this long before the speech in it, so that an engine can hear what the phrase follows. */
export const LEAD_SECONDS = 0.5;

export interface WakeMatch {
  phrase: string;
  /** How sure the engine is. The device wakes from `minScoreOf` up. */
  score: number;
  /** Nothing seems to follow the phrase. */
  isAlone: boolean;
}

/**
 * Recognises wake phrases in mono 16 kHz audio. It runs in the helper process, so it may block. To add one, implement
 * this interface and open it in `openWake` of wake-main.ts.
 */
export interface WakeEngine {
  /**
   * Gives the phrase that the speech in this window likeliest begins with, if any comes near. Windows overlap, and
   * silence gets none. `isOnset`: the speech begins after a break, and not in the middle of talk.
   */
  detect(samples: Int16Array, isOnset: boolean): Promise<WakeMatch | undefined>;
  /**
   * Transcribes a few words, which may follow the wake `phrase`. With this method, a spoken "stop" works even while the
   * platform is unreachable.
   */
  transcribe?(samples: Int16Array, language: Language, phrase: string | undefined): Promise<string>;
}

/** The lowest score that wakes the device at a `--wake-sensitivity`. */
export function minScoreOf(sensitivity: number): number {
  return -2 - sensitivity;
}
