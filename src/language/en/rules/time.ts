import { type DayPart, type SaidTime, twoDigits, weekdaysIn } from '../../rules-quantities.ts';
import { type Parts, TemplateCompiler } from '../../rules-template.ts';
import { NAMED_REPEATS, type Weekday } from '../../weekdays.ts';
import { englishNumber, englishOrdinal, NUMBER_WORDS, ORDINAL_WORDS } from './numbers.ts';

const UNITS = { s: 1, m: 60, h: 3600, d: 86_400, w: 604_800 };
const MONTHS = 'january february march april may june july august september october november december'.split(' ');

/**
 * A run of these words, which the readers below then judge. Matching whole words leaves nothing to backtrack over.
 * `!(!( ))` means the same as `&( )`, but V8's optimiser skips it, where it would spend seconds on so many choices.
 */
function runOf(word: string): string {
  return `(<gap><edge>!(!(${word}<edge>))<letters><edge>)+`;
}

export const TIME_PARTS: Parts = {
  digits: /\d+/,
  letters: /\w+/,
  gap: /[ ,:.'-]*/,
  number_word: ['<digits>', ...NUMBER_WORDS],
  one_to_nine: 'one|two|three|four|five|six|seven|eight|nine',
  unit: '(second|sec|minute|min|hour|hr|day|week)[s]',
  weekday: '(mon|tues|wednes|thurs|fri|satur|sun)day',
  weekdays: '<weekday>[s]([,| and|, and| to| through| thru]( <weekday>[s])){0,6}',
  month: MONTHS,
  day_number: /\d{1,2}/,
  ordinal: '<day_number>[st|nd|rd|th]',
  ordinal_word: ORDINAL_WORDS,
  date: ['<month> [the] <ordinal>', '[the] <ordinal> [of] <month>'],
  day_part: '(morning|afternoon|evening|night)[s]',
  near_day: 'to(morrow|day|night)',
  after_this: /(?<=this )/,
  day_name: '[the] day after tomorrow|<near_day>|<weekday>|<after_this><day_part>',
  /** "tomorrow evening", "on Friday". */
  day: '[on|for|this|next] <day_name> [<day_part>]',
  /** In "set the oven at 350", that is no time. */
  measure: '<edge>(oven|grill|bake|roast|[pre]heat|set|temperature)<edge><anything> at <three_digits><end>',
  three_digits: /\d{3}/,
  duration_word: '<number_word>|[<digits>]<unit>|a[n]|and|half|quarter[s]|of|couple|more|another',
  /** "ten minutes", "an hour and a half", "1 hour 30". */
  duration: runOf('<duration_word>'),
  when_word: [
    '<number_word>|<ordinal_word>|<digits>(am|pm|st|nd|rd|th)',
    'am|pm|[o]clock|o[h]|noon|midday|midnight|half|a|quarter|minutes|past|after|to',
    '<weekday>[s]|<day_part>|<near_day>[s]|week|work|[week|work|every]day[s]|weekend[s]|daily|<month>',
    'month[ly]|yesterday|china|chinese|working|s',
    'at|on|in|for|by|the|of|this|next|coming|every|each|and|through|thru',
  ],
  /** A time, a day and a repeat, in any order. */
  when: runOf('<when_word>'),
};

const compiler = new TemplateCompiler(TIME_PARTS);
const UNIT = compiler.source('<unit>');
const WEEKDAY = compiler.source('<weekday>');
const DAYS = compiler.source('<weekdays>');
const DATE = compiler.source('<date>');
const MONTH = compiler.source('<month>');
const ORDINAL = new RegExp(compiler.source('<edge>[(twenty|thirty)( |-)]<ordinal_word><edge>'), 'g');
/** A day in words beside its month. "May ten thirty" is left alone, as that could be a time. */
const CARDINAL = compiler.source('(twenty|thirty)( |-)<one_to_nine>|!(<digits>)<number_word>');
const DAY_IN_WORDS = new RegExp(`(?<=${MONTH} )${CARDINAL}(?=$| at| two thousand)|\\b${CARDINAL}(?= ${MONTH})`);
const YEAR = /(?<=\d\w*,? |(?:[yhlet]|er) )(?:20[1-9]\d\b|two thousand(?: and)? \w+(?: (?!at|in)\w+)?|twenty \w+teen)/;
const CHINA_WORKDAYS = '(china|chinese) work(ing)? ?days?';

export function englishSeconds(text: string): number | undefined {
  if (!new RegExp(UNIT).test(text)) return undefined;
  const parts = text.replace(/\b(more|another|of)\b|[,-]/g, ' ').split(new RegExp(`(${UNIT})\\b`));
  let [total, unit] = [0, 0];
  for (let at = 0; at < parts.length; at += 2) {
    const amount = (parts[at] ?? '').trim().replace(/\s+/g, ' ').replace(/^and /, '');
    const name = parts[at + 1]?.[0] as keyof typeof UNITS | undefined;
    if (!name && amount === '') break;
    const count = amount === '' ? undefined : amountOf(amount);
    if (count === undefined) return undefined;
    // With no unit, "and a half" is of the last one, and "30" of the next smaller.
    unit = name ? UNITS[name] : count < 1 ? unit : unit / 60;
    total += count * unit;
  }
  return total > 0 ? total : undefined;
}

function amountOf(text: string): number | undefined {
  const [, whole, fraction] = /^(.*?) ?(?:(?:and )?(?:an? )?(half|quarters?|couple)(?: an?)?)?$/.exec(text) ?? [];
  const count = /^(an?)?$/.test(whole ?? '') ? (fraction ? 0 : 1) : englishNumber(whole ?? '');
  if (count === undefined || !fraction) return count;
  if (fraction === 'couple') return 2;
  if (fraction === 'half') return count + 0.5;
  return text.includes('and') || count === 0 ? count + 0.25 : count / 4;
}

export function englishTime(spoken: string): SaidTime | undefined {
  const text = spoken
    .replace(ORDINAL, (words) => `${englishOrdinal(words)}th`)
    .replace(DAY_IN_WORDS, (words) => `${englishNumber(words)}th`)
    .replace(/'s\b|(?<=to(?:day|morrow|night)|this week)s\b/g, '');
  const said: SaidTime = {};
  let rest = text;
  const take = (pattern: string): string | undefined => {
    const found = new RegExp(pattern).exec(rest)?.[0];
    if (found) rest = rest.replace(found, ' ');
    return found;
  };

  const year = new RegExp(DATE).test(text) ? take(YEAR.source) : undefined;
  const date = take(`${DATE}\\b`);
  const dayOfMonth = Number.parseInt(take('\\b\\d\\d?(st|nd|rd|th)\\b') ?? '', 10);
  if (take('(every|each) month|monthly')) said.repeat = { day_of_month: dayOfMonth || 1 };
  else if (take(CHINA_WORKDAYS)) said.repeat = 'china_workdays';
  const period = take('(this|next|coming|the) (week|month)\\b')
    ?.replace(/the|coming/, 'this')
    .replace(' ', '_');
  // With nothing after it, "every" belongs to the next word, as in "every alarm".
  const isRepeating = /\b((every|each)(?!$)|daily)|days\b|week ?day|work ?day|(?<!this )weekend/.test(rest);
  const days = take(DAYS) ?? (/this weekend/.test(rest) && take('weekend') ? 'saturday' : undefined);
  const repeats = said.repeat !== undefined || isRepeating || /day\W.*day/.test(days ?? '');
  if (repeats) said.repeat ??= repeatOf(days, take('week ?days?|work(ing)? ?days?|weekends?'));
  const relative = take('day after tomorrow|tomorrow|today|yesterday');
  said.part = take('tonight') ? 'night' : (take('morning|afternoon|evening|\\bnight') as DayPart | undefined);
  const isToday = /tonight|this (morning|afternoon|evening)/.test(text);
  if (date) said.day = dateOf(date, year);
  else if (dayOfMonth && !repeats) said.day = `${period === 'next_month' ? 'next_month_' : ''}${twoDigits(dayOfMonth)}`;
  else if (!repeats)
    said.day =
      relative?.replaceAll(' ', '_') ??
      (days && `${period === 'next_week' ? 'next_week_' : /next/.test(text) ? 'next_' : ''}${days.slice(0, 3)}`) ??
      period ??
      (isToday ? 'today' : undefined);

  const half = take('(?<![a-z])[ap]m\\b');
  // A quarter to twelve is in the other half of the day from twelve.
  if (half) said.part = (half === 'am') !== / to (twelve|12)\b/.test(text) ? 'small hours' : 'afternoon';
  // "Ten past noon" counts from twelve.
  rest = rest.replace(/(?<=\w (?:past|after|to) )(?=noon|mid)/, '12 ');
  const named = take('noon|midday|midnight');
  if (named) Object.assign(said, { hour: 12, part: named === 'midnight' ? 'night' : 'noon' });
  const clock = rest
    .replace(
      /\b(at|for|by|on|in|the|of|this|next|coming|every|each|(every)?day|daily|s|a|minutes|o'? ?clock)\b|,|^\s*to\b/g,
      ' ',
    )
    .trim()
    .replace(/\s+/g, ' ');
  if (clock === '') return said;
  const face = clockOf(clock);
  // Unlike 上午十二点, twelve in the morning is midnight.
  if (face?.hour === 12 && said.part === 'morning') said.part = 'small hours';
  return face && { ...said, ...face };
}

function repeatOf(days: string | undefined, named: string | undefined): Weekday[] {
  if (!days)
    return NAMED_REPEATS[named === undefined ? 'daily' : named.startsWith('weekend') ? 'weekends' : 'weekdays'];
  const entries = days.matchAll(new RegExp(`(${WEEKDAY})s?(?: (?:to|through|thru) (${WEEKDAY}))?`, 'g'));
  return weekdaysIn(
    [...entries].map(([, from = '', to = from]) => [from, to].map((day) => day.slice(0, 3) as Weekday)),
  );
}

function dateOf(text: string, year: string | undefined): string {
  const month = MONTHS.findIndex((name) => text.includes(name)) + 1;
  const inFull = year && englishNumber(year.replace(/^twenty/, 'two thousand'));
  return [inFull || [], month, Number(/\d+/.exec(text)?.[0])].flat().map(twoDigits).join('-');
}

/** "7:30", "730", "seven oh five", "quarter to eight", "half seven". */
function clockOf(text: string): Pick<SaidTime, 'hour' | 'minute' | 'isExact'> | undefined {
  const [, offset, way, base] = /^(.+) (past|after|to) (.+)$/.exec(text.replace(/^half (?!past)/, 'half past ')) ?? [];
  if (offset && base) {
    const [hour, minutes] = [englishNumber(base), { half: 30, quarter: 15 }[offset] ?? englishNumber(offset)];
    if (hour === undefined || minutes === undefined) return undefined;
    return way === 'to' ? { hour: hour - 1 || 12, minute: 60 - minutes } : { hour, minute: minutes };
  }
  const [, first = '', second = '0'] =
    /^(\d{1,2}?|[a-z]+)(?:[:. -]?(?:oh |o )?(\d\d|(?<=[ -])[a-z\d -]+))?$/.exec(text) ?? [];
  const [hour, minute] = [englishNumber(first), englishNumber(second)];
  return hour === undefined || minute === undefined ? undefined : { hour, minute, isExact: first.startsWith('0') };
}
