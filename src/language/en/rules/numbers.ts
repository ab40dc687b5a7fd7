import { digits } from '../../rules-quantities.ts';

const ENGLISH_UNITS = [
  ...'zero one two three four five six seven eight nine'.split(' '),
  ...'ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen'.split(' '),
];
const ENGLISH_TENS = 'twenty thirty forty fifty sixty seventy eighty ninety'.split(' ');
const SCALES = Object.entries({ billion: 1e9, million: 1e6, thousand: 1e3 });

/** The words of numbers, for templates. */
export const NUMBER_WORDS = [...ENGLISH_TENS, ...ENGLISH_UNITS.toReversed(), 'hundred', 'thousand'];

const ORDINALS = [
  ...'first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth'.split(' '),
  ...'fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth'.split(' '),
];
export const ORDINAL_WORDS = [...ORDINALS, 'thirtieth'];

/** "35", "thirty-five", "a hundred", "two thousand and six", "one point five". */
export function englishNumber(given: string): number | undefined {
  const text = given.toLowerCase();
  for (const [word, scale] of SCALES) {
    const [before = '', after, more] = text.split(new RegExp(` ?\\b${word}\\b ?`));
    if (after === undefined) continue;
    const [count, rest] = [/^a?$/.test(before) ? 1 : englishNumber(before), after ? englishNumber(after) : 0];
    return count === undefined || rest === undefined || more !== undefined ? undefined : count * scale + rest;
  }
  const [, whole, fraction] = /^(.*?) ?\bpoint (.+)$/.exec(text) ?? [];
  if (fraction === undefined) return belowThousand(text);
  const parts = [whole || '0', ...fraction.split(' ')].map((part) => belowThousand(part.replace(/^oh$/, '0')));
  return parts.includes(undefined) ? undefined : Number(`${parts[0]}.${parts.slice(1).join('')}`);
}

/** "Twenty-second" is 22. */
export function englishOrdinal(text: string): number {
  const last = text.split(/[ -]/).at(-1) ?? '';
  if (last === 'thirtieth') return 30;
  return ORDINALS.indexOf(last) + 1 + (belowThousand(text.slice(0, -last.length).replace(/[ -]$/, '')) ?? 0);
}

function belowThousand(text: string): number | undefined {
  let total: number | undefined;
  for (const word of text.split(/[ -]/)) {
    const [unit, ten] = [ENGLISH_UNITS.indexOf(word), ENGLISH_TENS.indexOf(word)];
    if (word === 'hundred' && (total ?? 0) >= 100) return undefined;
    if (word === 'hundred') total = (total ?? 1) * 100;
    // "Two three" is no number.
    else if ((unit >= 0 || ten >= 0) && (total ?? 0) % (unit >= 0 && unit < 10 ? 10 : 100) !== 0) return undefined;
    else if (unit >= 0 || ten >= 0) total = (total ?? 0) + (unit >= 0 ? unit : (ten + 2) * 10);
    else if (word !== 'a' && word !== 'and') return digits(text);
  }
  return total;
}
