import { RATE, wavOf } from '../audio/wav.ts';
import type { Clip } from '../playback/plan.ts';

/** Fading strokes, one of each pitch. */
function strokes(pitches: number[], seconds: number, peak: number): Clip {
  const length = seconds * RATE;
  const samples = Int16Array.from({ length: pitches.length * length }, (_, n) => {
    const hz = pitches[Math.floor(n / length)] ?? 0;
    return peak * (1 - (n % length) / length) * Math.sin((2 * Math.PI * hz * n) / RATE);
  });
  return { audio: wavOf(samples, RATE), mimeType: 'audio/wav' };
}

export function alarmChime(): Clip {
  return strokes([880, 880, 880], 0.4, 24_000);
}

/** Short, soft and high, so that it hides no word that is said over it. */
export const LISTENING_CHIME = strokes([1600, 2400], 0.07, 6000);

export const TEST_TONE = strokes([520, 660, 780], 0.3, 16_000);
