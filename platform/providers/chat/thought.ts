const THOUGHT_END = '</think>';
/** A model that gives this many answers in a row without such a thought is heard as it speaks again. */
const PATIENCE = 5;

/** What is known of one model whose chat template may open a thought for it, so that only `</think>` is streamed. */
export interface ThinkingHabit {
  /** For how many more answers its text is held back until the thought's end. */
  holdsFor: number;
}

/** Keeps such a thought out of one answer. A thought with both its tags passes, and `Sentences` drops that. */
export class ThoughtFilter {
  readonly #habit: ThinkingHabit;
  #text = '';
  #isHolding: boolean;
  /** Where the answer begins in the text, once a thought with no opening tag has ended. */
  #answerAt: number | undefined;

  constructor(habit: ThinkingHabit) {
    this.#habit = habit;
    this.#isHolding = habit.holdsFor > 0;
  }

  /** The text so far, without that thought. */
  get answer(): string {
    return this.#answerAt === undefined ? this.#text : this.#text.slice(this.#answerAt).trimStart();
  }

  get isThinking(): boolean {
    return this.#isHolding;
  }

  /** Gives the part of this piece, and of what was held, that may be said. */
  add(piece: string): string {
    const searchFrom = Math.max(0, this.#text.length - THOUGHT_END.length + 1);
    this.#text += piece;
    const end = this.#answerAt === undefined ? this.#text.indexOf(THOUGHT_END, searchFrom) : -1;
    if (end < 0) return this.#isHolding ? '' : piece;
    const wasHolding = this.#isHolding;
    this.#isHolding = false;
    if (this.#text.lastIndexOf('<think>', end) >= 0) return wasHolding ? this.#text : piece;
    this.#answerAt = end + THOUGHT_END.length;
    this.#habit.holdsFor = PATIENCE;
    return wasHolding ? this.answer : piece;
  }

  /** Gives what is still held. `wasCut`: the answer hit a limit, so that is an unfinished thought, and is dropped. */
  finish(wasCut: boolean): string {
    if (!this.#isHolding) return '';
    if (wasCut) this.#text = '';
    else this.#habit.holdsFor--;
    return this.#text;
  }
}
