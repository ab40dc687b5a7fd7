/**
 * A sentence pattern, such as `(set|start) [a] timer for {duration}`. A list of them means the first that fits.
 *
 *     (set|start)      one of these, tried in order
 *     [a|the]          one of these, or nothing. As a word of its own, it takes its space along when it is left out
 *     <play>           the part of that name
 *     {duration}       a slot, which captures the part of that name, or any text if there is no such part
 *     {label:<word>}   a slot that captures what follows the colon
 *
 * Less often needed:
 *
 *     {query~}         a slot that captures as little text as it can, where `{query}` takes as much
 *     [the]~           left out if the sentence fits without it
 *     (no)+ (no){1,3}  repeated
 *     !(all )<word>    what comes next must not begin like this
 *     &(at|on)<when>   what comes next must begin like this
 *
 * All else stands for itself, spaces included: `per[ ]cent`, `timer[s]`.
 */
export type Template = string | string[];

/** Named pieces of templates. A regular expression is for what works on characters, such as `/\d+/`. */
export type Parts = Record<string, Template | RegExp>;

/** The parts that every template may use. */
const BUILT_IN: Parts = {
  start: /^/,
  end: /$/,
  /** The start or end of a word in Latin letters. */
  edge: /\b/,
  character: /./,
  text: /.+/,
  anything: /.*/,
};

const TOKEN = /[!&]\(|\)(?:\+|\{\d+,\d+\})?|\]~?|<\w+>|\{\w+(?::|~?\})|[^ ()[\]{}<>|!&]+|./gs;
const GROUP_OPENINGS: Record<string, string> = { '(': '(?:', '!(': '(?!', '&(': '(?=' };

/** What stands between two spaces of a template, as the source of a regular expression. */
interface Word {
  source: string;
  /** The quantifier of a word that may be left out. It is applied once the word has been given its space. */
  optional?: '?' | '??';
}

/** Compiles templates that share some parts. */
export class TemplateCompiler {
  readonly #parts: Parts;
  readonly #outer: TemplateCompiler | undefined;
  readonly #compiledParts = new Map<string, Word[]>();
  readonly #partsInProgress = new Set<string>();

  /** A part that is not among `parts` comes from `outer`, which compiles it only once for all its users. */
  constructor(parts: Parts, outer?: TemplateCompiler) {
    this.#parts = outer ? parts : { ...BUILT_IN, ...parts };
    this.#outer = outer;
  }

  /** The source of a regular expression, unanchored, with a named group for each slot. A name may occur twice. */
  source(template: Template): string {
    return join(this.#compile(template));
  }

  /** Matches a whole text, in any letter case. Each group is named by its slot and a number that makes it unique. */
  whole(template: Template): RegExp {
    const source = this.source(template).replace(/\(\?<(\w+)>/g, (_, name, at) => `(?<${name}${at}>`);
    return new RegExp(`^${source}$`, 'i');
  }

  #compile(template: Template): Word[] {
    const choices = [template].flat().map((text) => {
      try {
        const words = this.#readChoices(text.match(TOKEN) ?? [], undefined).words;
        // A part's words may all be optional, as they join those of the sentence. A whole template's may not.
        if (this.#partsInProgress.size === 0) join(words);
        return words;
      } catch (error) {
        throw new SyntaxError(`In "${text}": ${(error as Error).message}`);
      }
    });
    return oneOf(choices);
  }

  /** Consumes tokens up to and including the closing bracket. `suffix` is what is attached to that, such as `+`. */
  #readChoices(tokens: string[], closing: string | undefined): { words: Word[]; suffix: string } {
    const choices = [this.#readSequence(tokens)];
    let token = tokens.shift();
    for (; token === '|'; token = tokens.shift()) choices.push(this.#readSequence(tokens));
    if (token?.[0] !== closing) throw new Error(closing ? `"${closing}" is missing.` : `"${token}" closes nothing.`);
    return { words: oneOf(choices), suffix: token?.slice(1) ?? '' };
  }

  #readSequence(tokens: string[]): Word[] {
    if (endsSequence(tokens[0])) throw new Error('A choice is empty. Put what may be left out in [ ].');
    const words: Word[] = [];
    let pieces: Word[][] = [];
    while (!endsSequence(tokens[0])) {
      const token = tokens.shift() as string;
      if (token === ' ') {
        words.push(...attach(pieces));
        pieces = [];
      } else pieces.push(this.#readPiece(token, tokens));
    }
    return [...words, ...attach(pieces)];
  }

  #readPiece(token: string, tokens: string[]): Word[] {
    if (token === '[') {
      const { words, suffix } = this.#readChoices(tokens, ']');
      return [{ source: join(words), optional: suffix === '~' ? '??' : '?' }];
    }
    if (token.endsWith('(')) {
      const { words, suffix } = this.#readChoices(tokens, ')');
      return [{ source: `${GROUP_OPENINGS[token]}${join(words)})${suffix}` }];
    }
    if (!/^[<>{]/.test(token)) return [{ source: token.replace(/[\\^$.*+?]/g, '\\$&') }];
    const name = /\w+/.exec(token)?.[0];
    if (!name) throw new Error(`"${token}" belongs to no <part> or {slot}.`);
    return token.startsWith('<') ? this.#part(name) : [{ source: `(?<${name}>${this.#slot(name, token, tokens)})` }];
  }

  #slot(name: string, token: string, tokens: string[]): string {
    if (token.endsWith(':')) return join(this.#readChoices(tokens, '}').words);
    if (token.endsWith('~}')) return '.+?';
    return join(this.#part(this.#has(name) ? name : 'text'));
  }

  #has(name: string): boolean {
    if (name in this.#parts) return true;
    return this.#outer ? this.#outer.#has(name) : false;
  }

  #part(name: string): Word[] {
    const compiled = this.#compiledParts.get(name);
    if (compiled) return compiled;
    const part = this.#parts[name];
    if (part === undefined && this.#outer) return this.#outer.#part(name);
    if (part === undefined) throw new Error(`There is no part <${name}>.`);
    if (this.#partsInProgress.has(name)) throw new Error(`<${name}> contains itself.`);
    this.#partsInProgress.add(name);
    try {
      const words = part instanceof RegExp ? [{ source: `(?:${part.source})` }] : this.#compile(part);
      this.#compiledParts.set(name, words);
      return words;
    } finally {
      this.#partsInProgress.delete(name);
    }
  }
}

function endsSequence(token: string | undefined): boolean {
  return token === undefined || /^[|)\]}]/.test(token);
}

/** Pieces with no space between them are one word. A piece that stands alone keeps its own words. */
function attach(pieces: Word[][]): Word[] {
  return pieces.length === 1 ? (pieces[0] as Word[]) : [{ source: pieces.map(join).join('') }];
}

function oneOf(choices: Word[][]): Word[] {
  if (choices.length === 1) return choices[0] as Word[];
  const sources = choices.map(join);
  // V8 compiles and matches a character class faster than the same choices.
  const areLetters = sources.every((source) => source.length === 1 && /\p{L}/u.test(source));
  return [{ source: areLetters ? `[${sources.join('')}]` : `(?:${sources.join('|')})` }];
}

/** Puts spaces between words. An optional word holds the space on the side of the first word that is required. */
function join(words: Word[]): string {
  const first = words.length === 1 ? 0 : words.findIndex(({ optional }) => !optional);
  if (first < 0) throw new Error('Every word is optional. At least one must be required.');
  return words
    .map(({ source, optional }, index) => {
      const spaced = index < first ? `${source} ` : index > first ? ` ${source}` : source;
      return optional ? `(?:${spaced})${optional}` : spaced;
    })
    .join('');
}
