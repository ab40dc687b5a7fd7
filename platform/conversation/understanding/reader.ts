import type { JsonObject } from '../../../src/base/json.ts';
import { withHomophones } from '../../../src/language/fold.ts';
import { TemplateCompiler } from '../../../src/language/rules-template.ts';
import type { Answer, Grammar, Rule } from '../../../src/language/rules-types.ts';
import { quantityIn, type Slot, slotsOf } from './slots.ts';

const PAUSE = '[\\s,.!?;:、。~…]';
/** Longer text is no command. The bound also keeps patterns with several wildcards quick. */
const MAX_COMMAND = 500;
const MAX_CLAUSES = 3;
const MAX_NAME = 100;
/** These slots may hold more than `MAX_NAME` characters. */
const LONG_SLOTS = ['role', 'url', 'text', 'addressed', 'question'];

/** A tool call that a phrase may mean. */
export interface Reading {
  service: string;
  tool: string;
  args: JsonObject;
  guess: boolean;
  chatty: boolean;
  lastResort: boolean;
  /** A slot took free text, so the template may have matched a sentence that means something else. */
  isLoose: boolean;
}

type Match = Pick<Reading, 'args' | 'isLoose'>;

/** Reads phrases by one language's grammar. It calls nothing. */
export class Reader {
  readonly grammar: Grammar;
  readonly #rules: { service: string; rule: Rule; patterns(): RegExp[]; unless?: RegExp }[];
  readonly #slots: Record<string, Slot>;
  readonly #opening: RegExp;
  readonly #filler: RegExp;
  readonly #aside: RegExp;
  readonly #closing: RegExp;
  readonly #answers: Record<Answer, RegExp>;

  constructor(grammar: Grammar) {
    this.grammar = grammar;
    const compiler = new TemplateCompiler(grammar.parts);
    this.#rules = grammar.rules.flatMap(({ service, parts, rules }) => {
      const ofService = new TemplateCompiler(parts, compiler);
      return rules.map((rule) => {
        const ofRule = rule.parts ? new TemplateCompiler({ ...parts, ...rule.parts }, compiler) : ofService;
        // Compiled on first use, so that a command which reads no phrase does not wait for it.
        let compiled: RegExp[] | undefined;
        const unless = rule.unless ? new RegExp(ofRule.source(rule.unless), 'i') : undefined;
        return { service, rule, unless, patterns: () => (compiled ??= patternsOf(rule, ofRule)) };
      });
    });
    this.#slots = slotsOf(grammar);
    this.#opening = new RegExp(`^${compiler.source(grammar.opening)}${PAUSE}*`, 'iu');
    this.#aside = compiler.whole(grammar.aside);
    this.#filler = new RegExp(compiler.source(grammar.filler), 'giu');
    this.#closing = new RegExp(`${compiler.source(grammar.closing)}$`, 'iu');
    const answers = Object.entries(grammar.answers).map(([name, template]) => [name, compiler.whole(template)]);
    this.#answers = Object.fromEntries(answers);
  }

  /**
   * Compiles every rule ahead of the first turn, with a `pause` before each. V8 does its share on use, apart for Latin
   * text and for other.
   */
  async warmUp(pause: () => Promise<unknown>): Promise<void> {
    // Each costs megabytes of code, so only the kind of text that this language is written in is prepared.
    const sample = this.grammar.script.test('a') ? 'a' : '啊';
    for (const { patterns } of this.#rules) {
      await pause();
      for (const pattern of patterns()) for (const text of [sample, sample]) pattern.test(text);
    }
  }

  /** Whether the phrase is one of those that call no tool, such as a yes. */
  is(answer: Answer, text: string): boolean {
    const pattern = this.#answers[answer];
    // "Can you confirm?" and "sure?" are no yes, so a yes is taken only as it stands.
    if (answer === 'yes') return !/[?？]/.test(text) && pattern.test(this.forms(text)[0] ?? '');
    return this.forms(text).some((form) => pattern.test(form));
  }

  /** What the phrase may mean, likeliest first. */
  read(text: string): Reading[] {
    if (/\p{L}/u.test(text) && !this.grammar.script.test(text.normalize('NFKC'))) return [];
    const asOne = this.#readClause(text);
    if (asOne.some(({ guess }) => !guess)) return asOne;
    // People add a reason, or say the same thing twice. Two different requests are a model's work.
    const clauses = text
      .split(/[,，]| and /)
      .filter((clause) => !this.forms(clause).some((form) => form === '' || this.#aside.test(form)));
    const each =
      clauses.length <= MAX_CLAUSES && clauses[0] !== text ? clauses.map((clause) => this.#readClause(clause)) : [];
    const [first = []] = each;
    return [
      ...asOne,
      ...first.filter(({ tool }) => each.every((readings) => readings.some((other) => other.tool === tool))),
    ];
  }

  /** Like `read`, for a recogniser's text. Then it is read again with homophones replaced by the rules' own words. */
  readHeard(text: string): Reading[] {
    const respelt = text.length > MAX_COMMAND ? text : withHomophones(text, this.grammar.soundAlikes);
    return [...this.read(text), ...(respelt === text ? [] : this.read(respelt))];
  }

  #readClause(text: string): Reading[] {
    const forms = this.forms(text);
    const withoutFillers = [forms.at(-1)?.replace(this.#filler, '') ?? ''].filter((form) => !forms.includes(form));
    const readings = new Map<string, Reading>();
    for (const { service, rule, patterns, unless } of this.#rules) {
      if (unless && forms.some((form) => unless.test(form))) continue;
      for (const pattern of patterns()) {
        const readIn = (some: string[]): Match[] =>
          some.map((form) => this.#matchOf(pattern.exec(form), rule)).filter((match) => match !== undefined);
        // A message or a title may hold a filler word, so fillers are removed only if nothing fits with them.
        const asSaid = readIn(forms);
        const found = asSaid.length > 0 ? asSaid : readIn(withoutFillers);
        // A title may end in a polite word ("Don't Stop Me Now"), so it is looked for with that word first.
        const isLookup = /^(play|search)_/.test(rule.tool);
        for (const match of isLookup ? found : found.slice(-1)) {
          const [{ args, isLoose }, guess] = [match, rule.guess === true || match !== found.at(-1)];
          const key = JSON.stringify([rule.tool, args]);
          readings.set(key, {
            service,
            tool: rule.tool,
            args,
            chatty: rule.chatty === true,
            lastResort: rule.lastResort === true,
            isLoose,
            guess: guess && readings.get(key)?.guess !== false,
          });
        }
      }
    }
    return [...readings.values()];
  }

  /** The phrase with more and more politeness taken off. */
  forms(text: string): string[] {
    if (text.length > MAX_COMMAND) return [];
    let form = trimPauses(this.grammar.normalise(text.normalize('NFKC').replace(/\s+/g, ' ')));
    const forms = [form];
    for (const politeness of [this.#opening, this.#closing]) {
      while (politeness.test(form)) {
        form = trimPauses(form.replace(politeness, ''));
        forms.push(form);
      }
    }
    return forms;
  }

  #matchOf(match: RegExpExecArray | null, rule: Rule): Match | undefined {
    if (!match) return undefined;
    const caught = new Map<string, string>();
    for (const [group, text] of Object.entries(match.groups ?? {})) {
      const name = group.replace(/\d+$/, '');
      if (text !== undefined) caught.set(name, `${caught.get(name) ?? ''} ${text}`.trim());
    }
    const args = { ...rule.args };
    for (const [name, text] of caught) {
      const value = name === 'url' ? text : trimPauses(text).replace(/^["“](.*)["”]$/, '$1');
      if (value === '' || (value.length > MAX_NAME && !LONG_SLOTS.includes(name))) return undefined;
      const slot = this.#slots[name];
      const read = slot ? slot(value) : { [name]: value };
      if (!read) return undefined;
      Object.assign(args, read);
    }
    return { args, isLoose: [...caught.keys()].some((name) => !quantityIn(name)) };
  }
}

function patternsOf({ says }: Rule, compiler: TemplateCompiler): RegExp[] {
  const patterns = says.map((template) => compiler.whole(template));
  // Templates with no slots all give the same reading, so one pattern can do for them, which is faster.
  const hasSlots = patterns.some(({ source }) => /\(\?<\w/.test(source));
  return hasSlots ? patterns : [new RegExp(patterns.map(({ source }) => source).join('|'), 'i')];
}

const EDGE_PAUSES = new RegExp(`^${PAUSE}+|${PAUSE}+$`, 'gu');

function trimPauses(text: string): string {
  return text.replace(EDGE_PAUSES, '');
}
