import type { JsonObject } from '../base/json.ts';
import type { Language } from './languages.ts';
import type { Quantities } from './rules-quantities.ts';
import type { Parts, Template } from './rules-template.ts';

/** One way to read a phrase: as a call of a built-in tool. */
export interface Rule {
  /**
   * Each template that matches the whole phrase, in any letter case, gives a reading. A slot becomes the argument of
   * its name, unless the reader's `slots.ts` interprets it. Slots of one name are joined.
   */
  says: Template[];
  /** Parts for this rule alone, so that several rules can share their templates. */
  parts?: Parts;
  tool: string;
  args?: JsonObject;
  /** It is only a guess. If what it names does not exist, another rule gets to say so. */
  guess?: boolean;
  /** It may be talk, like "go on". If it finds nothing to act on, a model gets the phrase. */
  chatty?: boolean;
}

/** Rules for the tools of one service, with the parts that only they use. */
export interface RuleSet {
  /** The `id` of a built-in service. */
  service: string;
  parts: Parts;
  rules: Rule[];
}

/** Phrases that call no tool. */
export type Answer = 'help' | 'yes' | 'no';

/** All that the rules know of one language. */
export interface Grammar extends Quantities {
  language: Language;
  /** Text that holds this is answered in this language. */
  script: RegExp;
  /** Brings the phrase to the spelling that the rules use. */
  normalise(text: string): string;
  /** Words of the rules that a recogniser may write as others of the same sound. */
  soundAlikes: string[];
  /** The parts that all of this language's templates may use. */
  parts: Parts;
  /** Politeness before, inside and after a command. */
  opening: Template;
  filler: Template;
  closing: Template;
  /** A clause beside a command that changes nothing, as in "pause, I'm on the phone". */
  aside: Template;
  /** Tried in order, service by service, until one finds what it names. */
  rules: RuleSet[];
  answers: Record<Answer, Template>;
  sentences: {
    offer(examples: string[]): string;
    confirm(what: string): string;
  } & Record<
    | 'notUnderstood'
    | 'noServices'
    | 'turnedOff'
    | 'done'
    | 'declined'
    /** In place of a password. */
    | 'hidden'
    | 'unconfirmed'
    | 'toolFailed'
    | 'modelFailed'
    | 'capReached'
    | 'tooLong',
    string
  >;
}
