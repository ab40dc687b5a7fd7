import convert, { type Unit } from 'convert';
import { anyOf } from '../../../src/base/text.ts';
import type { Language } from '../../../src/language/languages.ts';
import { SERVICE_TEXT } from '../../../src/language/packs.ts';
import { inDigits } from './arithmetic.ts';

/** Units that the library lacks, as multiples of one that it has. A speed is the distance in one hour. */
const MULTIPLES: Record<string, [number, Unit]> = {
  jin: [500, 'g'],
  liang: [50, 'g'],
  li: [500, 'm'],
  chi: [1 / 3, 'm'],
  cun: [1 / 30, 'm'],
  kilocalorie: [4184, 'J'],
  'km/h': [1, 'km'],
  mph: [1, 'mi'],
  knot: [1, 'nmi'],
  'm/s': [3600, 'm'],
};
const SPEEDS = ['km/h', 'mph', 'knot', 'm/s'];

export interface Conversion {
  amount: number;
  /** Each unit's names. */
  from: string[];
  to: string[];
  /** Undefined if the two measure different things. */
  value: number | undefined;
}

/** Reads a question that names two units. The one with a number before it is the one to convert from. */
export function convertUnits(question: string, language: Language): Conversion | undefined {
  const { units, howMany, one } = SERVICE_TEXT[language].calculator;
  const byName = new Map(
    Object.entries(units).flatMap(([unit, names]) => names.map((name) => [name.toLowerCase(), unit] as const)),
  );
  const pattern = new RegExp(`(?:(-?\\d+(?:\\.\\d+)?) ?${one}|(?<![a-z]))(${anyOf(byName.keys())})(?![a-z])`, 'g');
  const text = inDigits(question, language);
  const found = [...text.matchAll(pattern)].map(({ 1: amount, 2: name = '', index }) => ({
    amount: amount === undefined ? undefined : Number(amount),
    unit: byName.get(name) as string,
    isAsked: howMany.test(text.slice(0, index)),
  }));
  const to = found.find(({ isAsked }) => isAsked) ?? found.findLast(({ amount }) => amount === undefined);
  const sources = found.filter((each) => each !== to);
  const [from] = sources;
  // "Five feet ten inches" has two amounts, which are added up.
  if (!to || !from || (sources.length > 1 && sources.some(({ amount }) => amount === undefined))) return undefined;
  const total = (unit: string): number =>
    sources.reduce((sum, each) => sum + converted(each.amount ?? 1, each.unit, unit), 0);
  const value = total(to.unit);
  return {
    amount: sources.length > 1 ? Number(total(from.unit).toFixed(2)) : (from.amount ?? 1),
    from: units[from.unit] ?? [],
    to: units[to.unit] ?? [],
    value: Number.isNaN(value) ? undefined : value,
  };
}

function converted(amount: number, from: string, to: string): number {
  // An ounce beside a volume is a fluid ounce.
  const tries = [
    [from, to],
    ...(from === 'ounce' ? [['US fluid ounce', to]] : to === 'ounce' ? [[from, 'US fluid ounce']] : []),
  ];
  for (const pair of SPEEDS.includes(from) === SPEEDS.includes(to) ? tries : []) {
    const [[times, source], [per, target]] = pair.map((unit) => MULTIPLES[unit] ?? [1, unit]) as [
      [number, 'm'],
      [number, 'm'],
    ];
    try {
      return Number(convert(amount * times, source).to(target)) / per;
    } catch {
      // The library throws for units of different kinds.
    }
  }
  return Number.NaN;
}
