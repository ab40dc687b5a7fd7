import { join, parse } from 'node:path';
import type { ICommonTagsResult } from 'music-metadata';
import { oneLine } from '../../../src/base/text.ts';
import { boundedTags } from './bounded-tags.ts';
import type { SearchField } from './search-keys.ts';
import { type Track, trackId } from './track.ts';

const MAX_TAG = 300;
const MAX_ARTISTS = 100;
/** "01 Title", "1. Title" and "1-01 Title", but not "7 Rings" or "1979". */
const NUMBERED =
  /^(?:(?<disc>\d)-(?=\d\d))?(?<number>0\d{1,2}(?=\D)|\d{1,3}(?=\s*[-_、)]|\.\D)|\d\d(?=\s))[\s\-_.、)]*(?<rest>.+)$/;
const DISC_FOLDER = /^(cd|dis[ck])\s*\d+$/i;

export interface Described {
  track: Track;
  /** Every name by which the track can be asked for. */
  names: [SearchField, string][];
}

/** Describes a file by its tags or, where they are missing or broken, by its name and folders. */
export async function describeFile(root: string, path: string, tagEncoding: string | undefined): Promise<Described> {
  const { tags, text } = await readTags(join(root, path), tagEncoding);
  const { dir, name, base } = parse(path);
  const folders = dir.split('/').filter((folder) => folder && !DISC_FOLDER.test(folder));
  const { disc, number, rest = name } = NUMBERED.exec(name)?.groups ?? {};
  const [, before, after] = /^(.+?)\s+[-–—]\s+(.+)$/.exec(rest.replaceAll('_', ' ')) ?? [];
  // Artist/Album/file. A single folder is as likely to be "Downloads" as either.
  const [folderArtist, folderAlbum] = folders.length >= 2 ? folders.slice(-2) : [];

  const track: Track = {
    id: trackId(path),
    path,
    title: text(tags.title) || sanitise(after ?? rest.replaceAll('_', ' ')) || sanitise(name) || sanitise(base),
    artist: text(tags.artist) || text(tags.albumartist) || sanitise(before ?? folderArtist ?? ''),
    album: text(tags.album) || sanitise(folderAlbum ?? ''),
    genre: text(tags.genre?.[0]),
    position:
      Math.min(tags.disk?.no ?? Number(disc ?? 1), 999) * 1000 + Math.min(tags.track?.no ?? Number(number ?? 0), 999),
  };
  const names: Described['names'] = [
    ['title', track.title],
    ...[track.artist, text(tags.albumartist), ...(tags.artists ?? []).slice(0, MAX_ARTISTS).map(text)].map(
      (artist): [SearchField, string] => ['artist', artist],
    ),
    ['album', track.album],
    ['genre', track.genre],
    ...folders.map((folder): [SearchField, string] => ['folder', folder]),
    ['file', name],
  ];
  return { track, names };
}

interface Tags {
  tags: Partial<ICommonTagsResult>;
  /** Gives one of the tags as clean text. */
  text(tag: string | undefined): string;
}

/** Throws only if the file cannot be read. One whose tags are broken may still play. */
async function readTags(file: string, tagEncoding: string | undefined): Promise<Tags> {
  const found = await boundedTags(file);
  if (!found) return { tags: {}, text: () => '' };
  const { common, format } = found;
  // WAV's INFO tags ("exif" here) name no encoding, and today's tools write UTF-8 in them.
  const undeclared = format.tagTypes.includes('exif') ? 'utf-8' : undefined;
  const isId3 = format.tagTypes.some((type) => type.startsWith('ID3'));
  const encoding = isId3 || undeclared ? (tagEncoding ?? undeclared) : undefined;
  return { tags: common, text: (tag = '') => sanitise(encoding ? reread(tag, encoding) : tag) };
}

/**
 * Old taggers wrote GBK or Big5 bytes into fields that ID3 defines as Latin-1. Real Latin-1 ("Beyoncé") is left alone:
 * it seldom has two high bytes in a row.
 */
function reread(tag: string, encoding: string): string {
  if (/[\u0100-\uffff]/.test(tag) || !/[\x80-\xff]{2}/.test(tag)) return tag;
  // ID3v1 cuts a field at 30 bytes, even inside a character.
  return new TextDecoder(encoding).decode(Buffer.from(tag, 'latin1')).replace(/\ufffd$/, '');
}

function sanitise(text: string): string {
  return oneLine(text, MAX_TAG);
}
