import type { IAudioMetadata, IRatio } from 'music-metadata';
import { oneLine } from '../../../../src/base/text.ts';
import { VARIOUS_ARTISTS } from '../albums.ts';
import { boundedTags } from './bounded-tags.ts';

const MAX_TAG = 300;
const MAX_ARTISTS = 100;
/** Opus counts its gains in 256ths of a dB, towards a level that is this much lower than ReplayGain's. */
const R128_OFFSET_DB = 5;
/** What taggers write for "unknown". */
const PLACEHOLDER = /^[<[]?(unknown( (artist|album|title))?|未知(艺术家|歌手|专辑|唱片集|标题))[>\]]?$/i;

/** What a file or a cue sheet says of a track. A text that it does not give is empty. */
export interface Tags {
  title: string;
  /** As it is credited. `artists` are those that it names one by one. */
  artist: string;
  artists: string[];
  albumArtist: string;
  album: string;
  genre: string;
  year?: number;
  disc?: number;
  number?: number;
  trackGain?: number;
  albumGain?: number;
  isPodcast?: boolean;
  /** A cue sheet that is kept in a tag. */
  sheet?: string;
}

export const NO_TAGS: Tags = { title: '', artist: '', artists: [], albumArtist: '', album: '', genre: '' };

/** Throws only if the file cannot be read. One whose tags are broken may still play. */
export async function readTags(file: string, tagEncoding: string | undefined): Promise<Tags> {
  const found = await boundedTags(file);
  if (!found || found.format.tagTypes.length === 0) return NO_TAGS;
  const { common, format } = found;
  // WAV's INFO tags ("exif" here) name no encoding, and today's tools write UTF-8 in them.
  const undeclared = format.tagTypes.includes('exif') ? 'utf-8' : undefined;
  const isId3 = format.tagTypes.some((type) => type.startsWith('ID3'));
  const encoding = isId3 || undeclared ? (tagEncoding ?? undeclared) : undefined;
  const text = (tag: unknown): string => (typeof tag !== 'string' ? '' : tidy(encoding ? reread(tag, encoding) : tag));
  const credit = (frames: RegExp, one: string | undefined, all: string[] = []): string => {
    const [first, names] = [text(one), all.slice(0, MAX_ARTISTS).map(text).filter(Boolean)];
    const isWhole = names.every((name) => first.toLowerCase().includes(name.toLowerCase()));
    return text(withSlashes(found, frames, one)) || (isWhole ? first : tidy([...new Set(names)].join(', ')));
  };
  const r128 = (id: RegExp): number | undefined => {
    const gain = Number.parseInt(nativeTexts(found, id)[0] ?? '', 10);
    return Number.isNaN(gain) ? undefined : gainOf(gain / 256 + R128_OFFSET_DB);
  };
  const replayGain = (gain: IRatio | undefined, peak: IRatio | undefined): number | undefined =>
    gainOf(gain?.dB, peak?.ratio);
  const isSplit = withSlashes(found, /^TPE?1$/, common.artist) !== undefined;
  return {
    title: text(common.title),
    artist: credit(/^TPE?1$/, common.artist, common.artists),
    artists: isSplit ? [] : (common.artists ?? []).slice(0, MAX_ARTISTS).map(text).filter(Boolean),
    albumArtist:
      credit(/^TPE?2$/, common.albumartist, common.albumartists) || (common.compilation ? VARIOUS_ARTISTS : ''),
    album: text(common.album),
    genre: text(common.genre?.[0]),
    year: common.year || undefined,
    disc: common.disk?.no ?? undefined,
    number: common.track?.no ?? undefined,
    trackGain: replayGain(common.replaygain_track_gain, common.replaygain_track_peak) ?? r128(/^R128_TRACK_GAIN$/i),
    albumGain: replayGain(common.replaygain_album_gain, common.replaygain_album_peak) ?? r128(/^R128_ALBUM_GAIN$/i),
    isPodcast: common.podcast,
    sheet: nativeTexts(found, /^cuesheet$/i)[0],
  };
}

/** Lowered so that the peak does not clip. With no peak, that may be at full scale. */
export function gainOf(decibels: number | undefined, peak?: number): number | undefined {
  if (decibels === undefined || !Number.isFinite(decibels)) return undefined;
  const room = peak && peak > 0 ? -20 * Math.log10(peak) : 0;
  return Math.round(100 * Math.max(-60, Math.min(decibels, room, 20))) / 100;
}

export function tidy(text: string): string {
  const line = oneLine(text, MAX_TAG);
  return PLACEHOLDER.test(line) ? '' : line;
}

/** Before version 2.4, ID3 puts a slash between artists, so music-metadata has cut AC/DC in two. This joins it again. */
function withSlashes({ native }: IAudioMetadata, frames: RegExp, first: string | undefined): string | undefined {
  const parts = (native['ID3v2.3'] ?? native['ID3v2.2'] ?? []).filter(({ id }) => frames.test(id));
  const names = parts.slice(0, MAX_ARTISTS).map(({ value }) => String(value));
  return names.length > 1 && first !== undefined && names.includes(first) ? [...new Set(names)].join('/') : undefined;
}

function nativeTexts({ native }: IAudioMetadata, id: RegExp): string[] {
  return Object.values(native).flatMap((tags) =>
    tags.flatMap((tag) => (id.test(tag.id) && typeof tag.value === 'string' ? tag.value : [])),
  );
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
