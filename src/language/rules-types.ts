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
  /** The rule is skipped for a phrase that holds this anywhere. */
  unless?: Template;
  /** Parts for this rule alone, so that several rules can share their templates. */
  parts?: Parts;
  tool: string;
  args?: JsonObject;
  /** It is only a guess. If what it names does not exist, another rule gets to say so. */
  guess?: boolean;
  /** It may be talk, like "go on". If it finds nothing to act on, a model gets the phrase. */
  chatty?: boolean;
  /** It is tried only after what the classifier makes of the phrase. */
  lastResort?: boolean;
}

/** Rules for the tools of one service, with the parts that only they use. */
export interface RuleSet {
  /** The `id` of a built-in service, or `HOME`. */
  service: string;
  parts: Parts;
  rules: Rule[];
}

/** Phrases that call no tool. */
export type Answer = 'help' | 'yes' | 'no' | 'neverMind' | 'again' | 'undo' | 'all';

/** What a request needs that nothing built in can serve. "Don't stop" needs `nothing`. */
export type Need = 'nothing' | 'model' | 'messages' | 'maps' | 'search' | 'screen' | 'home';

/** How a turn refers to the one before. */
export interface Dialogue {
  /** Each captures `{change}`. A follow-up asks the same again with that changed, and a correction takes it back first. */
  followUp: Template[];
  correction: Template[];
  /** A word that may stand around an answer or a change, and is no part of it, as in "for ten minutes". */
  padding: Template;
  /** The first, second and third of several, and then the last. */
  ordinals: Template[];
  /** A sentence that holds this may mean the opposite of starting something, so the classifier alone starts nothing. */
  reversal: Template;
  /** A sentence that holds this may ask or forbid, and not tell, so the classifier alone does not act on it. */
  noCommand: Template;
  /** Words that hold this are a sentence, and no changed name or item: "and how are you", "no thanks". */
  sentenceWord: Template;
  /** What people put before any request. Training adds these at random, so that they count for nothing. */
  emptyOpenings: string[];
  /** Captures the `{name}` of a routine to run. */
  runRoutine: Template;
}

/** How a request names a room. In the templates, `@` stands for the room's name. */
export interface Rooms {
  /** What is taken out, to leave the request itself. The first is for words that can only mean a place. */
  mentions: Template[];
  /** Rooms that many homes have. */
  usual: string[];
  /** The part of a speaker's name that may be left unsaid. */
  speakerWord: RegExp;
}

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
  dialogue: Dialogue;
  rooms: Rooms;
  /** Words that make no difference to a mapped phrase. */
  smallWords: string[];
  /** Words that any request may hold, and so count for nothing in a search. They have spaces between. */
  commonWords: string;
  sentences: {
    offer(examples: string[]): string;
    confirm(what: string): string;
    didYouMean(what: string): string;
    askAgain(question: string): string;
    notBound(service: string): string;
    stepNotUnderstood(request: string): string;
    stepNeedsYes(request: string): string;
    needs: Record<Need, string>;
  } & Record<
    | 'notUnderstood'
    | 'noServices'
    | 'turnedOff'
    | 'done'
    | 'declined'
    | 'undone'
    | 'nothingToUndo'
    | 'nothingSaid'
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
