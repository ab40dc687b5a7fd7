import { gainOf, NO_TAGS, type Tags, tidy } from './tags.ts';

const FRAMES_PER_SECOND = 75;
const MAX_TRACKS = 999;

export interface CueTrack {
  tags: Tags;
  /** Seconds into its file. */
  start: number;
}

export interface CueFile {
  name: string;
  tracks: CueTrack[];
}

/** The files that a cue sheet names, each with the audio tracks that begin in it. */
export function parseCueSheet(text: string): CueFile[] {
  const disc = new Map<string, string>();
  const files: { name: string; tracks: { fields: Map<string, string>; start: number }[] }[] = [];
  let fields = disc;
  let count = 0;
  for (const line of text.split(/[\r\n]+/)) {
    const [, written = '', rest = ''] = /^(?:REM\s+)?(\w+)\s+(.*)$/i.exec(line.trim()) ?? [];
    const command = written.toUpperCase();
    if (command === 'FILE') files.push({ name: /^"(.*)"/.exec(rest)?.[1] ?? rest.replace(/\s\w+$/, ''), tracks: [] });
    else if (command === 'TRACK') fields = new Map([[command, rest]]);
    else if (command !== 'INDEX') fields.set(command, rest.replace(/^"(.*)"$/, '$1'));
    else {
      // Index 0 is the pause before a track, which stays with the track before.
      const [, minutes, seconds, frames] = /^0*1\s+(\d{1,4}):(\d\d?)[:.](\d\d?)/.exec(rest) ?? [];
      const start = Number(minutes) * 60 + Number(seconds) + Number(frames) / FRAMES_PER_SECOND;
      const tracks = files.at(-1)?.tracks;
      const isNext = start > (tracks?.at(-1)?.start ?? -1) && /audio/i.test(fields.get('TRACK') ?? '');
      if (isNext && ++count <= MAX_TRACKS) tracks?.push({ fields, start });
    }
  }
  return files.map(({ name, tracks }) => ({
    name,
    tracks: tracks.map(({ fields, start }) => ({ tags: tagsOf(fields, disc), start })),
  }));
}

function tagsOf(track: Map<string, string>, disc: Map<string, string>): Tags {
  const text = (from: Map<string, string>, command: string): string => tidy(from.get(command) ?? '');
  const number = (from: Map<string, string>, command: string): number | undefined => {
    const value = Number.parseFloat(from.get(command) ?? '');
    return Number.isNaN(value) ? undefined : value;
  };
  return {
    ...NO_TAGS,
    title: text(track, 'TITLE'),
    artist: text(track, 'PERFORMER') || text(disc, 'PERFORMER'),
    albumArtist: text(disc, 'PERFORMER'),
    album: text(disc, 'TITLE'),
    genre: text(disc, 'GENRE'),
    year: Math.trunc(number(disc, 'DATE') ?? 0) || undefined,
    disc: number(disc, 'DISCNUMBER'),
    number: number(track, 'TRACK'),
    trackGain: gainOf(number(track, 'REPLAYGAIN_TRACK_GAIN'), number(track, 'REPLAYGAIN_TRACK_PEAK')),
    albumGain: gainOf(number(disc, 'REPLAYGAIN_ALBUM_GAIN'), number(disc, 'REPLAYGAIN_ALBUM_PEAK')),
  };
}
