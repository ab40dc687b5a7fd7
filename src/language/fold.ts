import { Converter } from 'opencc-js/t2cn';
import { pinyin } from 'pinyin-pro';
import { withDigits } from './numerals.ts';

const HAN = /\p{Script=Han}/u;
/** A Chinese character, or a run of other letters and digits. */
const TOKEN = /\p{Script=Han}|(?:(?!\p{Script=Han})[\p{L}\p{N}\p{M}])+/gu;
const convert = Converter({ from: 'tw', to: 'cn' });

export function hasHan(text: string): boolean {
  return HAN.test(text);
}

export function simplified(text: string): string {
  return hasHan(text) ? convert(text) : text;
}

/** A name's words, without what speech does not carry: case, accents, punctuation and traditional forms. */
export function tokensOf(name: string): string[] {
  const tokens = allTokensOf(name);
  return tokens.length > 1 && tokens[0] === 'the' ? tokens.slice(1) : tokens;
}

function allTokensOf(name: string): string[] {
  const plain = simplified(
    name
      .normalize('NFKD')
      .replace(/[\u0300-\u036f]/g, '')
      .normalize('NFC'),
  )
    .toLowerCase()
    .replace(/['’`]/g, '')
    .replaceAll('&', ' and ');
  // A name such as "÷" is all punctuation.
  return plain.match(TOKEN) ?? plain.split(/\s+/).filter(Boolean);
}

/** The same tokens with Chinese as toneless pinyin, so that homophones are equal. */
export function soundsOf(tokens: string[]): string[] {
  if (!tokens.some(hasHan)) return tokens;
  // Neighbours decide a character's reading, so the name is read as a whole.
  const syllables = pinyin(tokens.map((token) => (hasHan(token) ? token : '-')).join(''), {
    toneType: 'none',
    type: 'array',
    v: true,
  });
  return tokens.map((token, index) => (hasHan(token) ? blur(syllables[index] ?? token) : token));
}

/** The text with these Chinese words in place of any characters that sound the same, but for a final n. */
export function withHomophones(text: string, words: readonly string[]): string {
  const characters = [...text];
  const loosely = (some: string[]): string[] => soundsOf(some).map((sound) => sound.replace(/n$/, ''));
  const sounds = loosely(characters);
  for (const word of hasHan(text) ? words : []) {
    const wanted = loosely([...word]);
    for (const at of sounds.keys()) {
      if (wanted.every((sound, index) => sounds[at + index] === sound)) characters.splice(at, wanted.length, ...word);
    }
  }
  return characters.join('');
}

/** A name's words in ASCII letters and digits, with Chinese as pinyin. Other scripts are left out. */
export function asciiWords(name: string): string[] {
  const spelt = hasHan(name) ? pinyin(simplified(name), { toneType: 'none', v: true, nonZh: 'consecutive' }) : name;
  return (
    spelt
      .normalize('NFKD')
      .replace(/\p{M}/gu, '')
      .match(/[a-z0-9]+/gi) ?? []
  );
}

/** Merges the sounds that many accents, and so recognisers, mix up: zh/z, ch/c, sh/s and -ng/-n. */
export function blur(spelling: string): string {
  return spelling.replace(/([zcs])h/g, '$1').replaceAll('ng', 'n');
}

/** Two names that a user saved are the same if this is. */
export function nameKey(name: string): string {
  return tokensOf(name).join(' ');
}

/** Whether a name holds these whole words, or words that sound the same. */
export function mentions(name: string, wanted: string): boolean {
  const sound = (text: string): string => ` ${soundsOf(tokensOf(text)).join(' ')} `;
  return wanted.trim() !== '' && sound(name).includes(sound(wanted));
}

/** The item called `wanted`, but for letter case, spacing, traditional forms and how its numbers are written. */
export function findWritten<Item extends { name: string }>(items: readonly Item[], wanted: string): Item | undefined {
  const exact = (name: string): string => name.trim().normalize('NFKC').toLowerCase();
  const signs = (name: string): string => exact(name).replace(/[^+#]/g, '');
  return findBy(items, wanted, [exact, (name) => `${withDigits(allTokensOf(name)).join('')}${signs(name)}`]);
}

/** The item that is written as `wanted`, or else one with the same words, or one that sounds the same. */
export function findNamed<Item extends { name: string }>(items: readonly Item[], wanted: string): Item | undefined {
  const sound = (name: string): string => soundsOf(tokensOf(name)).join('');
  const inDigits = (name: string): string => withDigits(tokensOf(name)).join('');
  return findWritten(items, wanted) ?? findBy(items, wanted, [nameKey, inDigits, sound]);
}

function findBy<Item extends { name: string }>(
  items: readonly Item[],
  wanted: string,
  keys: ((name: string) => string)[],
): Item | undefined {
  for (const keyOf of keys) {
    const key = keyOf(wanted);
    const found = items.find(({ name }) => keyOf(name) === key);
    if (found) return found;
  }
  return undefined;
}
