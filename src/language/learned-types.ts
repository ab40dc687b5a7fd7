import type { JsonObject } from '../base/json.ts';

/** One class of the classifier. A `##` line of a file in `examples/` declares it. */
export interface Intent {
  /** The file's name: the `id` of a built-in service, or else `HOME` or `UNSERVED`. */
  service: string;
  tool: string;
  /** Where a value is `WHOLE_SENTENCE`, the tool is given the sentence. */
  args: JsonObject;
  /** It is never done without a yes, as for a calendar's event, which can only become a reminder. */
  asks: boolean;
  /** The slots that its examples mark. */
  slots: string[];
  /** What it does, in words for a question, such as "play {query}". The first whose slots were all found is used. */
  descriptions: string[];
}

/** Requests for a smart home's server. */
export const HOME = 'home';
/** Requests that nothing built in can serve. `args.needs` names what could. */
export const UNSERVED = 'unserved';
export const WHOLE_SENTENCE = '$sentence';

/** What `npm run train` makes of a language's examples. */
export interface Learned {
  /** A hash of the examples, by which a test knows that this is current. */
  source: string;
  intents: Intent[];
  /** The tagger's labels: an empty one for words in no slot, and then the slots. */
  tags: string[];
  /** The words that the examples of served requests have outside their slots, with spaces between. */
  carriers: string;
  /** Both are `Weights` as text. */
  classifier: string;
  tagger: string;
}
