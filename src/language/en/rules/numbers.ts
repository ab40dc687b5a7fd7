import { digits } from '../../rules-quantities.ts';

const ENGLISH_UNITS = [
  ...'zero one two three four five six seven eight nine'.split(' '),
  ...'ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen'.split(' '),
];
const ENGLISH_TENS = 'twenty thirty forty fifty sixty seventy eighty ninety'.split(' ');

/** The words of numbers, for templates. */
export const NUMBER_WORDS = [...ENGLISH_TENS, ...ENGLISH_UNITS.toReversed(), 'hundred'];

/** "35", "thirty-five", "a hundred". */
export function englishNumber(text: string): number | undefined {
  let total: number | undefined;
  for (const word of text.toLowerCase().split(/[ -]/)) {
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
