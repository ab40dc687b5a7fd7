import type { Quantities } from '../../platform/conversation/understanding/slots.ts';
import type { ServiceId } from '../../platform/services/common/service.ts';
import type { JsonObject } from '../base/json.ts';
import type { Language } from './languages.ts';

/** One way to read a phrase: as a call of a built-in tool. */
export interface Rule {
  /**
   * Regular expressions, each of which must match the whole phrase, in any letter case. A named group becomes that
   * argument, unless `slots.ts` reads it. Groups of one name are joined.
   */
  says: string[];
  tool: string;
  args?: JsonObject;
  /** It is only a guess. If what it names does not exist, another rule gets to say so. */
  guess?: boolean;
  /** It may be talk, like "go on". If it finds nothing to act on, a model gets the phrase. */
  chatty?: boolean;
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
  /** Politeness before, inside and after a command, as regular expressions. */
  opening: string;
  filler: string;
  closing: string;
  /** A clause beside a command that changes nothing, as in "pause, I'm on the phone". */
  aside: string;
  /** Tried in order, service by service, until one finds what it names. */
  rules: [ServiceId, Rule[]][];
  answers: Record<Answer, string>;
  /** For `help`. */
  examples: Record<ServiceId, string>;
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
