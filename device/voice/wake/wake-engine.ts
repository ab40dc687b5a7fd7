import type { Language } from '../../../src/language/languages.ts';

export interface WakeMatch {
  phrase: string;
  /** Roughly the log probability that the audio begins with the phrase. The device wakes from `minScoreOf` up. */
  score: number;
  /** Nothing seems to follow the phrase. */
  isAlone: boolean;
}

/**
 * Recognises wake phrases in mono 16 kHz audio. It runs in the helper process, so it may block. To add one, implement
 * this interface and open it in `openWake` of wake-main.ts.
 */
export interface WakeEngine {
  /** Scores one window of frames, and gives the likeliest phrase. Windows overlap, and silence gets none. */
  detect(samples: Int16Array): Promise<WakeMatch>;
  /**
   * Transcribes a few words, which may follow the wake `phrase`. With this method, a spoken "stop" works even while the
   * platform is unreachable.
   */
  transcribe?(samples: Int16Array, language: Language, phrase: string | undefined): Promise<string>;
}

/** The lowest score that wakes the device at a `--wake-sensitivity`. Each step is one nat. */
export function minScoreOf(sensitivity: number): number {
  return -2 - sensitivity;
}
