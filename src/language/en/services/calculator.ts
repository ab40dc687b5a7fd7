import { englishNumber, NUMBER_WORDS } from '../rules/numbers.ts';

const WORD = `(?:${NUMBER_WORDS.join('|')}|million|billion)\\b`;
const IN_WORDS = new RegExp(
  `\\b(?:a (?=hundred|thousand|million)|\\d+(?:\\.\\d+)? (?=hundred|thousand|million|billion))?${WORD}` +
    `(?:(?:[ -]|(?<=hundred|thousand) and | point )${WORD})*`,
  'g',
);
const N = String.raw`(-?\d+(?:\.\d+)?)`;
const pattern = (source: string): RegExp => new RegExp(source.replaceAll('#', N), 'g');

export const calculator = {
  help: 'do sums and convert units ("what is 12 times 7")',
  inDigits: (text: string): string =>
    text
      .replace(IN_WORDS, (words) =>
        String(englishNumber(words) ?? words.replace(/\w+/g, (word) => String(englishNumber(word) ?? 0))),
      )
      .replace(/(\d+) and a half/g, '$1.5')
      .replace(/\b(a )?half( an?\b)?/g, '0.5')
      .replace(/\b(a|1) quarter( of an?\b)?/g, '0.25')
      .replace(/\b3 quarters( of an?\b)?/g, '0.75')
      .replace(/(?<!\d )\b(negative|minus) (?=\d)/g, '-'),
  /** Each is replaced by signs, in this order. */
  operations: [
    [pattern('cube root of #'), '($1)^(1/3)'],
    [pattern('(?:the )?(?:square )?root (?:of )?#'), '√($1)'],
    [pattern('(?:the )?square of #|# squared'), '($1$2)^2'],
    [pattern('(?:the )?cube of #|# cubed'), '($1$2)^3'],
    [pattern('factorial of #|# factorial'), '$1$2!'],
    [/(?:raised )?to the (?:power (?:of )?)?(\d+)(?:(?:st|nd|rd|th)(?: power)?)?/g, '^$1'],
    [pattern('# ?(?:%|per ?cent) off (?:of )?\\$?#'), '$2*(1-$1/100)'],
    [pattern('# (?:plus|\\+) # ?(?:%|per ?cent)(?! of)'), '$1*(1+$2/100)'],
    [pattern('# ?(?:%|per ?cent)(?: tip)? (?:of|on) \\$?#'), '($1/100*$2)'],
    [pattern('(?:add|sum of|total of) # (?:and|to|with) #'), '$1+$2'],
    [pattern('(?:subtract|take(?: away)?) # (?:away )?from #'), '$2-$1'],
    [pattern('difference (?:between|of) # and #'), '√(($1-$2)^2)'],
    [pattern('(?:multiply|product of) # (?:by|and|with) #'), '$1*$2'],
    [pattern('(?:divide|split) # (?:by|into|between|among) #'), '$1/$2'],
    [pattern('does # go into #'), '$2/$1'],
    [pattern('(?:double|twice) #'), '2*$1'],
    [/\ba third of\b/g, '1/3*'],
    [/\b(?:plus|added to|add)\b/g, '+'],
    [/\b(?:minus|take away|less|subtract)\b/g, '-'],
    [/\b(?:times|multipl(?:ied|y)(?: by)?)\b|(?<=\d )of(?= \d)/g, '*'],
    [/\b(?:divided?(?: by)?|over)\b/g, '/'],
  ] as [RegExp, string][],
  /** Matches the end of the words before the unit that is asked for. */
  howMany: /how (many|much) $/,
  /** The source of a pattern for what may stand between a number and its unit. */
  one: '(?:degrees? (?=kelvin))?',
  /** By the ids of the library `convert`. Replies use the first name for one, and the second for several. */
  units: {
    mm: ['millimetre', 'millimetres', 'millimeter', 'millimeters', 'mm'],
    cm: ['centimetre', 'centimetres', 'centimeter', 'centimeters', 'cm'],
    m: ['metre', 'metres', 'meter', 'meters'],
    km: ['kilometre', 'kilometres', 'kilometer', 'kilometers', 'km'],
    inch: ['inch', 'inches'],
    foot: ['foot', 'feet', 'ft'],
    yard: ['yard', 'yards'],
    mile: ['mile', 'miles'],
    nmi: ['nautical mile', 'nautical miles'],
    mg: ['milligram', 'milligrams', 'mg'],
    g: ['gram', 'grams', 'grammes', 'g'],
    kg: ['kilogram', 'kilograms', 'kilo', 'kilos', 'kg'],
    tonne: ['tonne', 'tonnes', 'ton', 'tons'],
    ounce: ['ounce', 'ounces', 'oz'],
    pound: ['pound', 'pounds', 'lb', 'lbs'],
    stone: ['stone', 'stone', 'stones'],
    ml: ['millilitre', 'millilitres', 'milliliter', 'milliliters', 'ml'],
    liter: ['litre', 'litres', 'liter', 'liters'],
    'cubic meter': ['cubic metre', 'cubic metres', 'cubic meter', 'cubic meters'],
    teaspoon: ['teaspoon', 'teaspoons', 'tsp'],
    tablespoon: ['tablespoon', 'tablespoons', 'tbsp'],
    'US fluid ounce': ['fluid ounce', 'fluid ounces', 'fl oz'],
    cup: ['US cup', 'US cups', 'cup', 'cups'],
    pint: ['US pint', 'US pints', 'pint', 'pints'],
    quart: ['US quart', 'US quarts', 'quart', 'quarts'],
    gallon: ['US gallon', 'US gallons', 'gallon', 'gallons'],
    'imperial pint': ['imperial pint', 'imperial pints', 'uk pint', 'uk pints'],
    'imperial gallon': ['imperial gallon', 'imperial gallons', 'uk gallon', 'uk gallons'],
    'square meter': ['square metre', 'square metres', 'square meter', 'square meters'],
    'square foot': ['square foot', 'square feet'],
    'square kilometer': ['square kilometre', 'square kilometres', 'square kilometer', 'square kilometers'],
    'square mile': ['square mile', 'square miles'],
    acre: ['acre', 'acres'],
    hectare: ['hectare', 'hectares'],
    celsius: ['degree Celsius', 'degrees Celsius', 'celsius', 'centigrade', '°c', 'degrees c'],
    fahrenheit: ['degree Fahrenheit', 'degrees Fahrenheit', 'fahrenheit', '°f', 'degrees f'],
    kelvin: ['kelvin', 'kelvin'],
    second: ['second', 'seconds'],
    minute: ['minute', 'minutes'],
    hour: ['hour', 'hours'],
    day: ['day', 'days'],
    week: ['week', 'weeks'],
    year: ['year', 'years'],
    'km/h': ['kilometre an hour', 'kilometres an hour', 'kilometres per hour', 'kilometers per hour', 'km/h', 'kph'],
    mph: ['mile an hour', 'miles an hour', 'miles per hour', 'mph'],
    knot: ['knot', 'knots'],
    'm/s': ['metre a second', 'metres a second', 'metres per second', 'meters per second', 'm/s'],
    kilocalorie: ['calorie', 'calories', 'kcal'],
    kJ: ['kilojoule', 'kilojoules'],
    megabyte: ['megabyte', 'megabytes', 'mb'],
    gigabyte: ['gigabyte', 'gigabytes', 'gb'],
    terabyte: ['terabyte', 'terabytes', 'tb'],
  } as Record<string, string[]>,
  amount: (number: string, [one = '', several = one]: string[]): string =>
    `${number} ${number === '1' ? one : several}`,
  equals: (from: string, to: string): string => `${from} is ${to}.`,
  result: (value: string): string => `That is ${value}.`,
  noSum: 'I did not find a sum in that.',
  noResult: 'That has no answer that I can give.',
  noUnits: 'I did not find two units that I know.',
  otherKind: 'Those two units measure different things.',
};
