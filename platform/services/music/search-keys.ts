import { doubleMetaphone } from 'double-metaphone';
import { distance } from 'fastest-levenshtein';
import { LRUCache } from 'lru-cache';
import { blur, hasHan, soundsOf, tokensOf } from '../../../src/language/fold.ts';
import { withDigits } from '../../../src/language/numerals.ts';
import type { Track } from './track.ts';

/** Raise this when keys or tags are made differently: every file is then read again. */
export const KEYS_VERSION = 3;

/** The fields that are searched, in order of preference. */
export const SEARCH_FIELDS = ['title', 'artist', 'album', 'genre', 'folder', 'file'] as const;
export type SearchField = (typeof SEARCH_FIELDS)[number];

/** A name in the forms that are compared. `text` and `sound` have a space around every token, so parts match whole. */
export interface Keys {
  text: string;
  sound: string;
  /** Forgives spacing and spelling: pinyin run together for Chinese, Metaphone for other words. */
  loose: string;
}

/** The keys as they are stored with a track. Making them is too slow to do for a whole library at every start. */
export type StoredKeys = [field: SearchField, text: string, sound: string, loose: string][];

export interface KeyedTrack {
  track: Track;
  keys: StoredKeys;
}

export interface Wanted {
  text: string;
  sound: string;
  loose: string[];
  tokens: string[];
}

/** How well a name matches, best first. */
export const MATCH = { sameText: 0, sameSound: 1, holdsText: 2, holdsSound: 3, loose: 4, near: 5 } as const;

/** A scan meets the same artist, album and folders in file after file. */
const recentKeys = new LRUCache<string, Keys>({ max: 200, memoMethod: (name) => keysOf(tokensOf(name)) });

export function storedKeys(names: [SearchField, string][]): StoredKeys {
  const keys = new Map<string, StoredKeys[number]>();
  for (const [field, name] of names) {
    const { text, sound, loose } = recentKeys.memo(name);
    if (text.trim()) keys.set(`${field}${text}`, [field, text, sound, loose]);
  }
  return [...keys.values()];
}

export function wantedOf(tokens: string[]): Wanted {
  const { text, sound, loose } = keysOf(tokens);
  // The second finds a Chinese name that was typed in pinyin, and the third "blink one eighty two".
  return {
    text,
    sound,
    tokens,
    loose: [...new Set([loose, blur(tokens.join('')), text.replaceAll(' ', '')])].filter(Boolean),
  };
}

export function matchOf(wanted: Wanted, { text, sound, loose }: Keys): number | undefined {
  if (text === wanted.text) return MATCH.sameText;
  if (haveOtherNumbers(wanted.text, text)) return undefined;
  if (sound === wanted.sound) return MATCH.sameSound;
  if (text.includes(wanted.text)) return MATCH.holdsText;
  // One syllable is a part of too many names.
  if (wanted.tokens.length > 1 && sound.includes(wanted.sound)) return MATCH.holdsSound;
  // Metaphone drops the vowels of "III", so a band would pass for its third album.
  if (/ \d+ $/.test(wanted.text) && numbersIn(text).length === 0) return undefined;
  return wanted.loose.includes(loose) ? MATCH.loose : undefined;
}

/** How many of a name's syllables may be off. */
export function slipsIn(syllables: number): number {
  return Math.max(1, Math.floor(syllables / 3));
}

/** A Chinese name with a few syllables a little off, as a recogniser writes those that it does not know. */
export function isNear(wanted: Wanted, { text, sound, loose }: Keys): boolean {
  if (numbersIn(wanted.text).join() !== numbersIn(text).join()) return false;
  const [ours, theirs] = [wanted.sound.split(' '), sound.split(' ')];
  const slips = ours.filter((syllable, at) => syllable !== theirs[at]).length;
  if (ours.length !== theirs.length || slips > slipsIn(wanted.tokens.length)) return false;
  return distance(ours.join(''), loose) <= loose.length / 4;
}

export function textKey(tokens: string[]): string {
  return spaced(withDigits(tokens));
}

function spaced(tokens: string[]): string {
  return ` ${tokens.join(' ')} `;
}

function numbersIn(text: string): string[] {
  return text.match(/\d+/g) ?? [];
}

/** 四 and 十 sound alike, but episode 4 is not episode 10. A name with no number may be a homophone of one. */
function haveOtherNumbers(wanted: string, name: string): boolean {
  const [ours, theirs] = [numbersIn(wanted), numbersIn(name)];
  return theirs.length > 0 && ours.join('') !== theirs.join('') && !ours.every((number) => theirs.includes(number));
}

function keysOf(tokens: string[]): Keys {
  const sounds = soundsOf(tokens);
  const loose = tokens.some(hasHan) ? sounds.join('') : metaphoneOf(tokens.join(''));
  return { text: textKey(tokens), sound: spaced(sounds), loose };
}

/** Metaphone drops digits and vowels, so a short code would match half the library. */
function metaphoneOf(word: string): string {
  const [code] = /^[a-z]+$/.test(word) ? doubleMetaphone(word) : [''];
  return code.length >= 4 ? code : word;
}
