/** The zones' names, by their offsets. Of a name that several zones have, it takes the one that feeds mostly mean. */
const ZONES: Record<string, string> = {
  '-1000': 'HST',
  '-0900': 'AKST',
  '-0800': 'PST AKDT PT',
  '-0700': 'MST PDT MT',
  '-0600': 'CST MDT CT',
  '-0500': 'EST CDT ET COT PET',
  '-0400': 'AST EDT CLT',
  '-0330': 'NST',
  '-0300': 'ADT BRT ART CLST',
  '-0230': 'NDT',
  '+0100': 'BST CET MEZ MET WEST WAT',
  '+0200': 'CEST MESZ MEST EET SAST CAT',
  '+0300': 'EEST MSK IDT EAT TRT',
  '+0400': 'GST MSD',
  '+0500': 'PKT',
  '+0530': 'IST',
  '+0700': 'ICT WIB',
  '+0800': 'HKT SGT AWST PHT MYT',
  '+0900': 'JST KST',
  '+0930': 'ACST',
  '+1000': 'AEST',
  '+1030': 'ACDT',
  '+1100': 'AEDT',
  '+1200': 'NZST',
  '+1300': 'NZDT',
};
const OFFSETS = new Map(
  Object.entries(ZONES).flatMap(([offset, names]) => names.split(' ').map((name) => [name, offset])),
);
const MONTHS = [
  '(jan|ene|gen)',
  'f[eé][bv]',
  'm(ar|är|rz|aa|rt)',
  'a[pvb]r',
  'm(ay|ai|ei|ag)',
  'ju(n|in)',
  'ju(l|il)',
  'a(ug|oû|go)',
  'se[pt]',
  'o([ck]t|ut|tt)',
  'nov',
  'd(e[cz]|éc|ic)',
].map((start) => new RegExp(`^${start}`, 'i'));

const YEAR_FIRST = /(?<![\d+-])(?<year>\d{4})[-/.年년] ?(?<month>\d\d?)(?:[-/.月월] ?(?<day>\d\d?)(?!\d)|$)/;
const COMPACT = /^(?<year>\d{4})(?<month>\d\d)(?<day>\d\d)(?!\d)/;
const DAY_FIRST =
  /(?<!\d|:)(?<day>\d\d?)(?:st|nd|rd|th|\.)?[ -](?<month>\p{L}{3,})\.?,?[ -](?<year>\d{4}|\d\d)(?![\d:])/u;
const MONTH_FIRST = /(?<month>\p{L}{3,})\.? (?<day>\d\d?)(?:st|nd|rd|th)?,? (?:[\d:]+ (?:\S+ )?)?(?<year>\d{4})/u;
const TIME =
  /(?<![\d+-])(\d\d?):(\d\d)(?::(\d\d)(?:[.,]\d+)?)? ?(?:([ap])m\b)? ?\(?([a-z]+)? ?(?:([+-]\d\d?):?(\d\d)?(?!\d))?/i;

/** A feed's date in milliseconds, or undefined if it is none. `Date.parse` knows few zones, and guesses at the rest. */
export function parseDate(written: string): number | undefined {
  const text = written.slice(0, 100).replace(/\s+/g, ' ').trim();
  const found = [COMPACT, DAY_FIRST, MONTH_FIRST, YEAR_FIRST].map((form) => form.exec(text)?.groups).find(Boolean);
  if (!found) return undefined;
  const { year = '', month = '', day = '1' } = found;
  const [, hour = '0', minute = '0', second = '0', half, zone = '', ...given] = TIME.exec(text) ?? [];
  const named = OFFSETS.get(zone.toUpperCase()) ?? '+0000';
  const [zoneHours = '', zoneMinutes = '0'] = given[0] ? given : [named.slice(0, 3), named.slice(3)];
  const [y, m, d, h] = [
    Number(year) + (year.length > 2 ? 0 : Number(year) < 70 ? 2000 : 1900),
    /\d/.test(month) ? Number(month) - 1 : MONTHS.findIndex((start) => start.test(month)),
    Number(day),
    half ? (Number(hour) % 12) + (half.toLowerCase() === 'p' ? 12 : 0) : Number(hour),
  ];
  const isReal = new Date(Date.UTC(y, m, d)).getUTCMonth() === m && y > 1970 && h <= 24 && Number(minute) < 60;
  const ahead = Number(zoneHours) * 60 + Number(zoneMinutes) * (zoneHours.startsWith('-') ? -1 : 1);
  return isReal ? Date.UTC(y, m, d, h, Number(minute) - ahead, Number(second)) : undefined;
}
