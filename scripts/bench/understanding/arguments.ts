import { slotsOf } from '../../../platform/conversation/understanding/slots.ts';
import type { JsonObject } from '../../../src/base/json.ts';
import { tokensOf } from '../../../src/language/fold.ts';
import { RULES } from '../../../src/language/packs.ts';

const KINDS: Record<string, RegExp> = {
  times: /^(time|date)$/,
  places: /^(place_name|time_zone)$/,
  names: /^(artist|song|radio|podcast|playlist|list)_name$|^(music_genre|news_topic)$/,
};
/** An argument may hold this many words that no annotation covers, such as "by" between a title and its artist. */
const SPARE_WORDS = 1;
const SLOTS = slotsOf(RULES.en);

export interface Checked {
  kind: string;
  said: string;
  isRight: boolean;
}

/** Checks a call against a sentence in which SLURP has marked its arguments, as in "[date : today]". */
export function checkArguments(annotated: string, args: JsonObject): Checked[] {
  const marked = [...annotated.matchAll(/\[(\w+) : ([^\]]+)\]/g)].map(([, type = '', said = '']) => ({
    type,
    said: said.toLowerCase(),
  }));
  const allMarked = marked.flatMap(({ said }) => tokensOf(said));
  const texts = Object.values(args)
    .filter((value) => typeof value === 'string')
    .map(tokensOf);
  const holds = (said: string): boolean =>
    texts.some(
      (words) =>
        ` ${words.join(' ')} `.includes(` ${tokensOf(said).join(' ')} `) &&
        words.filter((word) => !allMarked.includes(word)).length <= SPARE_WORDS,
    );
  return marked.flatMap(({ type, said }) => {
    const kind = Object.keys(KINDS).find((each) => KINDS[each]?.test(type));
    return kind ? [{ kind, said, isRight: kind === 'times' ? hasTime(said, args) : holds(said) }] : [];
  });
}

/** The marked words are read by our own readers, so this tests that they were found. Words that those cannot read fail. */
function hasTime(said: string, args: JsonObject): boolean {
  const seconds = SLOTS.duration?.(said.replace(/ from now$/, ''))?.seconds;
  if (seconds) return args.seconds === seconds;
  const { time, day, repeat } = SLOTS.which?.(said) ?? {};
  const onDial = (value: unknown): string => `${Number.parseInt(String(value), 10) % 12}${String(value).slice(-3)}`;
  if (time) return onDial(time) === onDial(args.time);
  if (repeat) return String(repeat) === String(args.repeat) || args.period === 'weekend';
  // A tool that is given no day takes today, or the week from today.
  const given = args.day ?? (args.period === 'weekend' ? 'sat' : args.period);
  return day !== undefined && (given === undefined ? day === 'today' || day === 'this_week' : given === day);
}
