import { decodeHTMLAttribute } from 'entities';
import { Tokenizer } from 'htmlparser2';

/** What is read of a start tag, or of an element's content. The rest is passed over. */
const MAX_TEXT_CHARS = 16_000;
const MAX_NAME_CHARS = 100;

/** A start tag. Its name and its attributes' names are in lower case. */
export interface Tag {
  name: string;
  attributes: Map<string, string>;
}

export interface TagHandler {
  open(tag: Tag): void;
  /** Called for an end tag, and also for `<empty/>`, and for an end tag that matches nothing. */
  close(name: string): void;
}

/**
 * Reports the tags of an XML document as its text comes in, and takes the same memory whatever that text is.
 * htmlparser2's `Parser` would not: it stacks the open elements, and holds each CDATA section, comment and name whole.
 * Its `Tokenizer` gives only positions, which are looked up here in the newest piece and the end of the one before.
 */
export class XmlTags {
  readonly #handler: TagHandler;
  readonly #tokenizer: Tokenizer;
  #window = '';
  #windowStart = 0;
  /** The start tag that is being read. */
  #tag: Tag | undefined;
  /** Its attributes count only if they end before this. */
  #tagLimit = 0;
  #attribute = { name: '', value: '' };
  /** Where the content ends that comes before the next end tag, or starts that follows the last start tag. */
  #contentEdge = 0;
  #recording: { start: number; source: string } | undefined;

  constructor(handler: TagHandler) {
    this.#handler = handler;
    const ignore = (): void => {};
    this.#tokenizer = new Tokenizer(
      { xmlMode: true, decodeEntities: false },
      {
        onopentagname: (start, end) => {
          this.#tag = { name: this.#name(start, end), attributes: new Map() };
          this.#tagLimit = start + MAX_TEXT_CHARS;
        },
        onattribname: (start, end) => {
          this.#attribute = { name: this.#name(start, end), value: '' };
          // In "I <3 you</title>" the stray "<" has opened a tag, and the real end tag looks like its attribute.
          if (this.#slice(start - 2, start) === '</') this.#endTag(start, end);
        },
        onattribdata: (start, end) => {
          if (end < this.#tagLimit) this.#attribute.value += this.#slice(start, end);
        },
        onattribend: (_quote, end) => {
          const { name, value } = this.#attribute;
          if (end < this.#tagLimit) this.#tag?.attributes.set(name, decodeHTMLAttribute(value).trim());
        },
        onopentagend: (end) => this.#startTag(end, false),
        onselfclosingtag: (end) => this.#startTag(end, true),
        onclosetag: (start, end) => this.#endTag(start, end),
        onattribentity: ignore,
        oncdata: ignore,
        oncomment: ignore,
        ondeclaration: ignore,
        onend: ignore,
        onprocessinginstruction: ignore,
        ontext: ignore,
        ontextentity: ignore,
      },
    );
  }

  write(text: string): void {
    // A name may have begun in the piece before.
    const kept = this.#window.slice(-(MAX_NAME_CHARS + '</'.length));
    this.#windowStart += this.#window.length - kept.length;
    this.#window = kept + text;
    this.#tokenizer.write(text);
    this.#recordWindow();
  }

  /** For `open`: starts to record the element's content. */
  record(): void {
    this.#recording = { start: this.#contentEdge, source: '' };
  }

  /** For `close`: the content since `record`, as it was written. */
  recorded(): string {
    this.#recordWindow(this.#contentEdge);
    const { start = 0, source = '' } = this.#recording ?? {};
    this.#recording = undefined;
    return source.slice(0, this.#contentEdge - start);
  }

  #recordWindow(end: number = Number.POSITIVE_INFINITY): void {
    if (!this.#recording) return;
    const { start, source } = this.#recording;
    this.#recording.source += this.#slice(start + source.length, Math.min(end, start + MAX_TEXT_CHARS));
  }

  #startTag(end: number, isEmpty: boolean): void {
    if (!this.#tag) return;
    this.#contentEdge = end + '>'.length;
    this.#handler.open(this.#tag);
    if (isEmpty) this.#handler.close(this.#tag.name);
  }

  #endTag(nameStart: number, nameEnd: number): void {
    this.#tag = undefined;
    this.#contentEdge = nameStart - '</'.length;
    this.#handler.close(this.#name(nameStart, nameEnd));
  }

  #name(start: number, end: number): string {
    return end - start > MAX_NAME_CHARS ? '' : this.#slice(start, end).toLowerCase();
  }

  #slice(start: number, end: number): string {
    const isInWindow = start >= this.#windowStart && end > start;
    return isInWindow ? this.#window.slice(start - this.#windowStart, end - this.#windowStart) : '';
  }
}
