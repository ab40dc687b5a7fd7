import { withDigits } from '../../../src/language/numerals.ts';

const NUMBER = '\\d{1,3}|one|two|three|four|five|six|seven|eight|nine|ten|[ivx]{1,4}|[一二三四五六七八九十]{1,3}';
const DISC = `(?:(?<![a-z])(?:cd|dis[ck]|disque)|光?[碟盘])[ ._-]?(${NUMBER})(?![a-z\\d])(?: ?(?:of|/) ?\\d+)?|第(${NUMBER})[张張碟]`;
/** "CD2", "Disc 2 - Live", "The Wall (Disc 2)" and "The Wall - CD 2". */
const WITH_DISC = new RegExp(`^(.*?)[([（【]?(?:${DISC})(?:[)\\]）】]|$| ?[-–:：(\\[（])`, 'i');

/** A folder's or an album's name without the disc that it names. The name is empty if the disc was all. */
export function splitDisc(text: string): { name: string; disc?: number } {
  const [, before = '', first, second] = WITH_DISC.exec(text) ?? [];
  const number = (first ?? second)?.toLowerCase();
  if (!number) return { name: text };
  const disc = Number(withDigits(/\p{Script=Han}/u.test(number) ? [...number] : [number])[0]);
  return Number.isNaN(disc) ? { name: text } : { name: before.replace(/[ ,:._–-]{1,4}$/, ''), disc };
}

/** A file's folders, as if its album were not in discs. */
export function foldersOf(path: string): { folders: string[]; disc?: number } {
  const folders = path.split('/').slice(0, -1);
  const { name, disc } = splitDisc(folders.pop() ?? '');
  // "The Wall/The Wall CD1" has the album once.
  return { folders: name && (disc === undefined || name !== folders.at(-1)) ? [...folders, name] : folders, disc };
}

const PART = /(?:\b(?:cd|dis[ck]|part|pt|teil|act|vol|volume)[ ._-]{0,2}|第)(\d{1,2})(?!\d)/i;

/** The part of a tagged album that a folder holds, as in `Hobbit/Part 2`. Undefined if that is in the album's own name. */
export function partIn(folder: string, album: string): number | undefined {
  const number = album && !PART.test(album) && PART.exec(folder)?.[1];
  return number ? Number(number) : undefined;
}
