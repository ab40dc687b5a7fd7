import { join, parse } from 'node:path';
import { oneLine } from '../../../../src/base/text.ts';
import { foldersOf, partIn, splitDisc } from '../discs.ts';
import { extensionOf } from '../formats.ts';
import { type KeyedTrack, type SearchField, storedKeys } from '../search-keys.ts';
import { idOf, PER_DISC, type Track } from '../track.ts';
import { chaptersOf } from './chapters.ts';
import { type CueTrack, parseCueSheet } from './cue-sheet.ts';
import { readTags, type Tags, tidy } from './tags.ts';

/** "01 Title", "1. Title" and "1-01 Title", but not "7 Rings" or "1979". */
const NUMBERED = /^(?:\d-(?=\d\d))?(?:0\d{1,3}(?=\D)|\d{1,3}(?=\s*[-_、)]|\.\D)|\d\d(?=\s))[\s\-_.、)]*(.+)$/;
const LEADING_NUMBER = /^(?:(\d)-(?=\d\d(?![-\d])))?(\d{1,4})(?!\d)/;
/** What stands between artists. "&", a comma and a bare slash are more often part of one name. */
const BETWEEN_ARTISTS =
  /[;；、]| \/ |(?<=\p{Script=Han})[/&,，]|(?<=[^/]{4})\/(?=[^/]{4})| \(?(?:feat\.?|ft\.|featuring) /iu;
/** A whole genre, or a whole folder's name. */
const SPOKEN_KIND =
  /^(audio[ _-]?books?|books & spoken|podcasts?|spoken( word)?|speech|h(ö|oe)r(buch|bücher|spiele?)|有[声聲].{0,2}|播客|[评評][书書]|相[声聲]|广播剧)$/i;
const CHINESE_EPISODE = /第[\d零〇一二两三四五六七八九十百千]+[集回章期讲]/;
const EPISODE = /\b(?:chapter|episode|kapitel)[ _]?(\d+)/i;

export interface Described extends KeyedTrack {
  /** The tracks into which a cue sheet, or its own chapters, divide it. */
  parts?: KeyedTrack[];
}

/** Describes a file by its tags or, where they are missing or broken, by its cue sheet, its name and its folders. */
export async function describeFile(
  root: string,
  path: string,
  tagEncoding: string | undefined,
  sheet?: CueTrack[],
): Promise<Described> {
  const own = await readTags(join(root, path), tagEncoding);
  const [first, ...more] = sheet ?? (await partsWithin(join(root, path), own));
  if (!first) return described(path, own);
  if (more.length === 0) return described(path, preferring(own, first.tags));
  const whole = described(path, own);
  // The file's own title and gain are the whole disc's.
  const ofDisc = {
    ...own,
    title: '',
    disc: splitDisc(parse(path).name).disc ?? own.disc,
    album: own.album || whole.track.title,
    albumGain: own.albumGain ?? own.trackGain,
    trackGain: undefined,
  };
  const parts = [first, ...more].map(({ tags, start }, at) => {
    const { track, keys } = described(
      path,
      preferring(tags, { ...ofDisc, title: `${whole.track.title} ${tags.number}` }),
    );
    return { keys, track: { ...track, id: idOf(`${path}\n${at + 1}`), start, end: more[at]?.start } };
  });
  return { ...whole, parts };
}

async function partsWithin(file: string, { sheet }: Tags): Promise<CueTrack[]> {
  if (sheet) return parseCueSheet(sheet).flatMap(({ tracks }) => tracks);
  const chapters = extensionOf(file) === '.m4b' ? await chaptersOf(file) : [];
  return chapters.length > 1 ? chapters : [];
}

function preferring(first: Tags, second: Tags): Tags {
  const given = Object.entries(first).filter(([, value]) => value !== undefined && value !== '');
  return { ...second, ...Object.fromEntries(given), artists: first.artist ? first.artists : second.artists };
}

function described(path: string, tags: Tags): KeyedTrack {
  const { name, base } = parse(path);
  const { folders, disc: folderDisc } = foldersOf(path);
  const [, nameDisc, nameNumber = 0] = LEADING_NUMBER.exec(name) ?? [];
  const rest = (NUMBERED.exec(name)?.[1] ?? name).replaceAll('_', ' ');
  const [, before, after] = /^(.+?)\s+[-–—]\s+(.+)$/.exec(rest) ?? [];
  // Artist/Album/file. A single folder is as likely to be "Downloads" as either, unless it is in discs.
  const [folderArtist = '', folderAlbum = ''] =
    folders.length >= 2 ? folders.slice(-2) : folderDisc === undefined ? [] : ['', ...folders];
  const album = splitDisc(tags.album);
  const artist = tags.artist || tags.albumArtist || tidy(before ?? folderArtist);
  const artists = tags.artists.length > 1 ? [...new Set(tags.artists)] : artistsIn(artist);
  // Rippers often number every disc as the first.
  const discs = [album.disc, tags.disc, Number(nameDisc), folderDisc, partIn(folders.at(-1) ?? '', tags.album)];
  const disc = discs.find((each = 0) => each > 1) ?? 1;
  const number = tags.number ?? Number(nameNumber);
  const title = tags.title || tidy(after ?? rest) || oneLine(name, 300) || oneLine(base, 300);
  const chapter = EPISODE.exec(`${title} ${name}`)?.[1];
  // A song may be called "Chapter 24", but is not then an album's 24th.
  const isEpisode =
    CHINESE_EPISODE.test(title + name) || (chapter && (!tags.album || Math.abs(Number(chapter) - number) <= 2));
  const isSpoken =
    tags.isPodcast ||
    extensionOf(path) === '.m4b' ||
    [tags.genre, ...folders.slice(0, 2)].some((kind) => SPOKEN_KIND.test(kind)) ||
    Boolean(!tags.genre && isEpisode);

  const track: Track = {
    id: idOf(path),
    path,
    title,
    artist,
    album: album.name || tidy(folderAlbum),
    genre: tags.genre,
    position: within(disc, 999) * PER_DISC + within(number, PER_DISC - 1),
    artists: artists.length > 1 ? artists : undefined,
    albumArtist: tags.albumArtist || undefined,
    year: tags.year,
    trackGain: tags.trackGain,
    albumGain: tags.albumGain,
    isSpoken: isSpoken || undefined,
  };
  const names: [SearchField, string][] = [
    ['title', track.title],
    ...[artist, tags.albumArtist, ...artists].map((each): [SearchField, string] => ['artist', each]),
    ['album', track.album],
    ['genre', track.genre],
    ...folders.map((folder): [SearchField, string] => ['folder', folder]),
    ['file', name],
  ];
  return { track, keys: storedKeys(names) };
}

function artistsIn(credit: string): string[] {
  const names = credit.split(BETWEEN_ARTISTS).map((name) => name.replace(/^([^(]*)\)$/, '$1').trim());
  return [...new Set(names)].filter(Boolean);
}

function within(number: number, most: number): number {
  return Math.max(0, Math.min(Math.trunc(number) || 0, most));
}
