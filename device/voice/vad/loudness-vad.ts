/** Silero's own thresholds: speech begins above the first, and lasts until under the second. */
const [BEGINS, LASTS] = [0.5, 0.35];
/** With no model, speech is what is three times the room's level, and no whisper. */
const [OVER_ROOM, QUIETEST] = [3, 150];
/** The room's level falls at once, and doubles in about two seconds. */
const ROOM_RISE = 1.01;

/** Decides, frame by frame, whether somebody speaks: by the VAD, or by loudness where there is none. */
export class SpeechGate {
  #isOpen = false;
  #room = QUIETEST;

  pass(level: number, chance: number | undefined): boolean {
    this.#room = Math.max(QUIETEST / OVER_ROOM, Math.min(level, this.#room * ROOM_RISE));
    this.#isOpen = chance === undefined ? level > this.#room * OVER_ROOM : chance >= (this.#isOpen ? LASTS : BEGINS);
    return this.#isOpen;
  }
}

export function levelOf(samples: Int16Array): number {
  return Math.sqrt(samples.reduce((sum, sample) => sum + sample * sample, 0) / samples.length);
}
