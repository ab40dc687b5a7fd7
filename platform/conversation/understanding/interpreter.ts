import type { JsonObject } from '../../../src/base/json.ts';
import { tokensOf } from '../../../src/language/fold.ts';
import { LANGUAGES, type Language } from '../../../src/language/languages.ts';
import { LEARNED, RULES } from '../../../src/language/packs.ts';
import { TemplateCompiler } from '../../../src/language/rules-template.ts';
import type { Answer, Grammar } from '../../../src/language/rules-types.ts';
import { Classifier, type Ranked } from './classifier.ts';
import { FragmentReader } from './fragments.ts';
import { type Opinion, opinionOf } from './opinion.ts';
import { Reader, type Reading } from './reader.ts';

/** All that reads one language. It keeps no state but the learned model, which is loaded on first use. */
export class Interpreter {
  readonly grammar: Grammar;
  readonly reader: Reader;
  readonly fragments: FragmentReader;
  readonly #reversal: RegExp;
  readonly #noCommand: RegExp;
  readonly #sentenceWord: RegExp;
  readonly #runRoutine: RegExp;
  readonly #roomMentions: RegExp[];
  #classifier: Promise<Classifier> | undefined;

  constructor(grammar: Grammar) {
    const compiler = new TemplateCompiler(grammar.parts);
    this.grammar = grammar;
    this.reader = new Reader(grammar);
    this.fragments = new FragmentReader(grammar);
    this.#reversal = new RegExp(compiler.source(grammar.dialogue.reversal), 'i');
    this.#noCommand = new RegExp(compiler.source(grammar.dialogue.noCommand), 'i');
    this.#sentenceWord = new RegExp(compiler.source(grammar.dialogue.sentenceWord), 'i');
    this.#runRoutine = compiler.whole(grammar.dialogue.runRoutine);
    this.#roomMentions = grammar.rooms.mentions.map((template) => new RegExp(compiler.source(template), 'i'));
  }

  /**
   * What the classifier makes of a sentence. It may trim what a rule has read for the same tool, but not so far that
   * "Led Zeppelin III" becomes "Led Zeppelin", or a title becomes any music.
   */
  async opinionOf(text: string, byRule: readonly Reading[] = []): Promise<Opinion> {
    const [classifier, bare] = [await this.#loadClassifier(), this.reader.forms(text).at(-1) ?? ''];
    const classified = classifier.classify(text);
    if (!classified) return {};
    const opinion = opinionOf(classified, {
      isReversed: this.#reversal.test(bare),
      isNoCommand: this.#noCommand.test(bare),
    });
    const { tool, args = {} } = opinion.proposal ?? {};
    const kept = wordsIn(args);
    const mayGo = (word: string): boolean => classifier.isCarrier(word) && this.grammar.number(word) === undefined;
    const rules = byRule.filter((reading) => reading.tool === tool && reading.isLoose && !reading.guess);
    const losesWords = (reading: Reading): boolean =>
      wordsIn(reading.args).some((word) => !kept.includes(word) && !mayGo(word));
    return rules.length > 0 && rules.every(losesWords) ? {} : opinion;
  }

  /** Every intent that the sentence may have, the likeliest first. */
  async intentsOf(text: string): Promise<Ranked[]> {
    return (await this.#loadClassifier()).classify(text)?.ranked ?? [];
  }

  /** Whether these words are talk of their own, and no mere name or item. */
  isSentence(words: string): boolean {
    return this.#sentenceWord.test(words);
  }

  /** The name in a phrase such as "run the movie routine". */
  routineIn(form: string): string | undefined {
    return Object.values(this.#runRoutine.exec(form)?.groups ?? {})[0];
  }

  /** The sentence without the room that `@` marks in it. With `asPlace`, only where that can be nothing but a place. */
  withoutRoom(marked: string, asPlace: boolean): string | undefined {
    const mention = this.#roomMentions.slice(0, asPlace ? 1 : undefined).find((pattern) => pattern.test(marked));
    return mention && marked.replace(mention, ' ').replace(/\s+/g, ' ').trim();
  }

  #loadClassifier(): Promise<Classifier> {
    this.#classifier ??= LEARNED[this.grammar.language]().then((learned) => new Classifier(this.grammar, learned));
    return this.#classifier;
  }
}

function wordsIn(args: JsonObject): string[] {
  const names = Object.entries(args).filter(
    ([name, value]) => typeof value === 'string' && name !== 'day' && name !== 'time',
  );
  return names.flatMap(([, value]) => tokensOf(String(value)));
}

/** In the order of trying. */
export const INTERPRETERS = LANGUAGES.map((language) => new Interpreter(RULES[language]));

export function interpreterOf(language: Language): Interpreter {
  return INTERPRETERS[LANGUAGES.indexOf(language)] as Interpreter;
}

/** The grammar of the first language whose script the text holds. */
export function languageOf(text: string, otherwise: Language): Grammar {
  return INTERPRETERS.find(({ grammar }) => grammar.script.test(text))?.grammar ?? RULES[otherwise];
}

/** Whether the phrase is this answer in any language. */
export function isAnswer(answer: Answer, text: string): boolean {
  return INTERPRETERS.some(({ reader }) => reader.is(answer, text));
}

/** The phrase in every language's reading, with more and more politeness taken off. */
export function formsOf(text: string): string[] {
  return [...new Set(INTERPRETERS.flatMap(({ reader }) => reader.forms(text)))];
}
