import { anyOf, startOf } from '../../../src/base/text.ts';
import { SPEECH } from '../../../src/language/packs.ts';
import { UNSPACED_LETTERS } from '../../../src/speech/writing-systems.ts';

/** The opening and closing marks of what a model may write that is not for the listener. */
const HIDDEN: Record<string, string> = {
  '<think>': '</think>',
  '<thinking>': '</thinking>',
  '<thought>': '</thought>',
  '<tool_call>': '</tool_call>',
  '```': '```',
};
/** Some chat templates open the thought themselves, so only its end arrives. */
const STRAY_END = '</think>';
const MARKS = [...Object.keys(HIDDEN), STRAY_END];

/** A longer sentence is cut, which also bounds the work on a model that repeats one character. */
const MAX_SENTENCE = 500;
/** A model may answer in any language, so the punctuation of every pack applies. */
const PACKS = Object.values(SPEECH);
const ABBREVIATION = anyOf(PACKS.flatMap((pack) => pack.abbreviations));
const SENTENCE_END = anyOf(PACKS.flatMap((pack) => [...pack.sentenceEnds]));
const CLOSERS = `(?:${anyOf(['*', ...new Set(PACKS.flatMap((pack) => [...pack.closingMarks]))])})*`;
/** Not the dot of an abbreviation, an initial or a list's number. */
const FULL_STOP = String.raw`(?<!\b(?:${ABBREVIATION}|[A-Z]))(?<!^\s*\d+)\.`;
const END = new RegExp(
  String.raw`(?:${SENTENCE_END})+${CLOSERS}|(?:${FULL_STOP}|[!?…])${CLOSERS}(?=[\s${UNSPACED_LETTERS}])|\n`,
  'u',
);
const JSON_START = /^\s*(?:[{}]|\[\s*(?:[{"]|$)|\],?\s*$|"[^"]*"\s*:)/;
const URL_TEXT = /(?:https?:\/\/|www\.)[!-~]*[^\P{ASCII}\s.,;:!?)]/giu;

/** Turns a model's text, as it streams in, into sentences that can be said. */
export class Sentences {
  #unread = '';
  #sentence = '';
  #hiddenUntil: string | undefined;

  /** Gives the sentences that this piece completes. */
  add(piece: string): string[] {
    this.#unread += piece;
    this.#dropHidden();
    const whole: string[] = [];
    for (;;) {
      const length = this.#wholeLength();
      if (length === 0) return whole.map(speakable).filter(Boolean);
      whole.push(this.#take(length));
    }
  }

  /** Call this when the stream pauses. A last dot, which could have begun "3.5", then counts as a full stop. */
  pause(): string[] {
    const looksWhole = /(?:\p{L}\.|[!?])$/u.test(this.#sentence) && !/(?:\/\/|www)\S*$/.test(this.#sentence);
    return looksWhole ? this.add(' ') : [];
  }

  finish(): string[] {
    if (!this.#hiddenUntil) this.#sentence += this.#unread;
    this.#unread = '';
    return [speakable(this.#take(this.#sentence.length))].filter(Boolean);
  }

  #wholeLength(): number {
    const head = startOf(this.#sentence, MAX_SENTENCE);
    if (JSON_START.test(head)) return this.#sentence.indexOf('\n') + 1;
    const end = END.exec(head);
    if (end) return end.index + end[0].length;
    return this.#sentence.length <= MAX_SENTENCE ? 0 : head.lastIndexOf(' ') + 1 || head.length;
  }

  #take(length: number): string {
    const taken = this.#sentence.slice(0, length);
    this.#sentence = this.#sentence.slice(length);
    return taken;
  }

  /** Moves `#unread` to `#sentence` without its hidden parts. What may be the start of a mark stays unread. */
  #dropHidden(): void {
    for (;;) {
      const marks = this.#hiddenUntil ? [this.#hiddenUntil] : MARKS;
      const [found] = marks
        .map((mark) => ({ mark, at: this.#unread.indexOf(mark) }))
        .filter(({ at }) => at >= 0)
        .sort((a, b) => a.at - b.at);
      const sure = found?.at ?? this.#unread.length - partialLength(this.#unread, marks);
      if (!this.#hiddenUntil) this.#sentence += this.#unread.slice(0, sure);
      this.#unread = this.#unread.slice(sure + (found?.mark.length ?? 0));
      if (!found) return;
      if (!this.#hiddenUntil && found.mark === STRAY_END) this.#sentence = '';
      this.#hiddenUntil = this.#hiddenUntil ? undefined : HIDDEN[found.mark];
    }
  }
}

/** How much of the text's end could be the start of a mark. */
function partialLength(text: string, marks: string[]): number {
  for (let length = Math.min(text.length, 12); length > 0; length--) {
    if (marks.some((mark) => mark.startsWith(text.slice(-length)))) return length;
  }
  return 0;
}

/** A sentence without its Markdown, URLs and emoji. Empty if it is JSON, or nothing else is left. */
function speakable(sentence: string): string {
  if (JSON_START.test(sentence)) return '';
  const plain = sentence
    .replace(/!?\[([^\][]{0,200})\]\([^)\s]{0,2000}\)/g, '$1')
    .replace(URL_TEXT, '')
    .replace(/\[?\{\s*".*\}\]?/, '')
    .replace(/^\s*(?:#{1,6}|[-*+•>]|\d+[.)])\s+/, '')
    .replace(/(?<![\d ])\*+|\*+(?![\d ])|\*\*|~~|`|(?<![\p{L}\d])_+|_+(?![\p{L}\d])|<\/?[a-z_]+\/?>|<>|\(\)/giu, '')
    .replace(/[\p{Emoji_Presentation}\u200d]|\p{Extended_Pictographic}\ufe0f/gu, '')
    .replace(/[\s|]+/g, ' ')
    .replace(/ (?=[.,!?。，！？](?: |$))/g, '')
    .trim();
  return /[\p{L}\p{N}]/u.test(plain) ? plain : '';
}

/** The start of a whole text, as it can be said. */
export function sentencesOf(text: string): string[] {
  const sentences = new Sentences();
  return [...sentences.add(startOf(text, 20 * MAX_SENTENCE)), ...sentences.finish()];
}
