import { Temporal } from 'temporal-polyfill';
import type { JsonObject } from '../../../src/base/json.ts';
import { mentions } from '../../../src/language/fold.ts';
import { TemplateCompiler } from '../../../src/language/rules-template.ts';
import type { Grammar } from '../../../src/language/rules-types.ts';
import { nearestTime, timesOf } from '../../services/common/days.ts';
import type { Choice } from '../../services/common/dialogue.ts';
import { SentenceParser, textOf } from './sentence.ts';
import { quantityIn, type Slot, slotsOf } from './slots.ts';

const MAX_FRAGMENT = 200;
/** Where one of these is given anew, the arguments beside it no longer hold. */
const REPLACED: Record<string, string[]> = {
  time: ['am_or_pm', 'seconds'],
  seconds: ['time', 'am_or_pm', 'day', 'repeat'],
  day: ['period', 'holiday', 'seconds', 'repeat'],
  repeat: ['day'],
  level: ['delta'],
  query: ['title', 'artist', 'album'],
};

/** Arguments that a few words give. `text` is the part of them that was taken as it stands, if any. */
export interface Fragment {
  args: JsonObject;
  text?: string;
}

/** Reads words that are no request by themselves: an answer, or the changed part of a follow-up or a correction. */
export class FragmentReader {
  readonly #parser: SentenceParser;
  readonly #slots: Record<string, Slot>;
  readonly #padding: RegExp;
  readonly #ordinals: RegExp[];
  readonly #changes: Record<'followUp' | 'correction', RegExp[]>;

  constructor(grammar: Grammar) {
    const { padding, ordinals, followUp, correction } = grammar.dialogue;
    const compiler = new TemplateCompiler(grammar.parts);
    const word = `(?<![a-z])${compiler.source(padding)}(?![a-z])|[\\s,.!?;:、。]`;
    this.#parser = new SentenceParser(grammar);
    this.#slots = slotsOf(grammar);
    this.#padding = new RegExp(`^(?:${word})+$`, 'i');
    this.#ordinals = ordinals.map((each) => new RegExp(`(?<![a-z\\d-])${compiler.source(each)}(?![a-z])`, 'i'));
    this.#changes = {
      followUp: followUp.map((template) => compiler.whole(template)),
      correction: correction.map((template) => compiler.whole(template)),
    };
  }

  /** The changed part, if one of the phrase's forms is of this kind. */
  changeIn(kind: 'followUp' | 'correction', forms: string[]): string | undefined {
    const matches = forms.flatMap((form) => this.#changes[kind].map((pattern) => pattern.exec(form)?.groups));
    return Object.values(matches.find(Boolean) ?? {}).find(Boolean);
  }

  /**
   * Fills some of these slots, or gives undefined if any words are left over. A bare number is a length in the unit of
   * `lastSeconds`.
   */
  read(words: string, names: readonly string[], lastSeconds: number = 60): Fragment | undefined {
    if (words.length > MAX_FRAGMENT) return undefined;
    const sentence = this.#parser.parse(this.#parser.normalise(words));
    const args: JsonObject = {};
    let [rest, left] = [sentence.text, sentence.quantities];
    for (const name of names.filter(quantityIn)) {
      const spans = left.filter(({ kind }) => kind === quantityIn(name) || kind === 'number');
      const texts = spans.map((span) => textOf(sentence, span));
      const read =
        spans.length > 0 ? (this.#slots[name]?.(texts.join(' ')) ?? this.#length(name, texts, lastSeconds)) : undefined;
      if (!read || Object.keys(read).length === 0) continue;
      Object.assign(args, read);
      for (const text of texts) rest = rest.replace(text, ' ');
      left = left.filter((span) => !spans.includes(span));
    }
    const hasQuantity = Object.keys(args).length > 0;
    if (rest.trim() === '' || this.#padding.test(rest)) return hasQuantity ? { args } : undefined;
    const name = names.find((each) => !quantityIn(each));
    const text = this.#withoutPadding(rest, name === 'place' || name === 'room');
    return name ? { args: { ...args, [name]: text }, text } : undefined;
  }

  /** The one choice that the words pick, by its time, its length, its name or its place. */
  choose(words: string, choices: Choice[]): Choice | undefined {
    const bare = words.replace(/ ?\b(one|timer|alarm|reminder)$|的?(那个|闹钟|计时器?|提醒)$/i, '');
    const { time, am_or_pm } = this.read(bare, ['when'])?.args ?? {};
    const times =
      typeof time === 'string'
        ? timesOf({ time, am_or_pm: am_or_pm === true }).map((each) => String(each).slice(0, 5))
        : [];
    const seconds = this.read(bare, ['duration'])?.args.seconds;
    const place = this.#ordinals.findIndex((pattern) => pattern.test(words));
    const ways = [
      choices.filter((choice) => times.includes(choice.time ?? '') || (seconds && choice.seconds === seconds)),
      choices.filter(({ names }) => names[0] && mentions(words, names[0])),
      choices.filter(({ names }) => names.some((name) => mentions(words, name) || mentions(name, bare))),
      place < 0 ? [] : choices.slice(place === this.#ordinals.length - 1 ? -1 : place).slice(0, 1),
    ];
    return ways.find((picked) => picked.length === 1)?.[0];
  }

  #length(name: string, texts: string[], lastSeconds: number): JsonObject | undefined {
    const count = name === 'duration' && texts.length === 1 ? this.#slots.level?.(texts[0] ?? '')?.level : undefined;
    const unit = [3600, 60, 1].find((each) => lastSeconds % each === 0) ?? 1;
    return typeof count === 'number' ? { seconds: count * unit } : undefined;
  }

  /** Only a place loses the words before it, as in "in Paris". A title may begin with any word. */
  #withoutPadding(text: string, isPlace: boolean): string {
    const trimmed = text.replace(/\s+/g, ' ').replace(/^[\s,]+|[\s,.!?。]+$/g, '');
    const cuts = isPlace
      ? [...trimmed].map((_, at) => at).filter((at) => this.#padding.test(trimmed.slice(0, at)))
      : [];
    return trimmed.slice(cuts.findLast((at) => !/^\w\w/.test(trimmed.slice(at - 1))) ?? 0).trim();
  }
}

/** A call's arguments with some changed. "Seven" keeps the half of the day that the time had, and "PM" changes it. */
export function changed(before: JsonObject, { half, ...change }: JsonObject): JsonObject {
  const gone = Object.keys(change).flatMap((name) => REPLACED[name] ?? []);
  const args = { ...Object.fromEntries(Object.entries(before).filter(([name]) => !gone.includes(name))), ...change };
  if (typeof before.time !== 'string') return args;
  const { am_or_pm, ...exact } = args;
  const old = Temporal.PlainTime.from(before.time.padStart(5, '0'));
  if (half && !change.time)
    return { ...exact, time: String(old.with({ hour: (old.hour % 12) + (half === 'pm' ? 12 : 0) })).slice(0, 5) };
  const keepsHalf = typeof change.time === 'string' && am_or_pm && !before.am_or_pm;
  return keepsHalf ? { ...exact, time: nearestTime({ time: change.time as string, am_or_pm: true }, old) } : args;
}
