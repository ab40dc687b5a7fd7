import { extname } from 'node:path';

/** The extensions that are music, by the type that they are served as. */
const AUDIO: Record<string, string> = {
  'audio/mpeg': 'mp3 mp2 mp1 mpga',
  'audio/flac': 'flac',
  'audio/mp4': 'm4a m4b m4r mp4 alac',
  'audio/aac': 'aac adts',
  'audio/ogg': 'ogg oga opus spx',
  'audio/wav': 'wav wave bwf',
  'audio/x-w64': 'w64',
  'audio/aiff': 'aif aiff aifc',
  'audio/x-ms-wma': 'wma asf',
  'audio/ape': 'ape',
  'audio/wavpack': 'wv',
  'audio/musepack': 'mpc',
  'audio/x-tta': 'tta',
  'audio/x-tak': 'tak',
  'audio/dsf': 'dsf',
  'audio/dsd': 'dff',
  'audio/matroska': 'mka',
  'audio/webm': 'webm weba',
  'audio/x-caf': 'caf',
  'audio/ac3': 'ac3',
  'audio/eac3': 'eac3 ec3',
  'audio/vnd.dts': 'dts',
  'audio/amr': 'amr',
  'audio/basic': 'au',
};
const PICTURES: Record<string, string> = {
  'image/jpeg': 'jpg jpeg',
  'image/png': 'png',
  'image/webp': 'webp',
  'image/gif': 'gif',
};
const [AUDIO_TYPES, PICTURE_TYPES] = [byExtension(AUDIO), byExtension(PICTURES)];

/** What rippers, shops and players leave beside music. Nobody misses these. */
const COMPANIONS =
  /^\.(bmp|tiff?|txt|md|log|nfo|pdf|epub|opf|lrc|srt|md5|sfv|ffp|sha\d*|accurip|toc|db|ini|url|lnk|html?|xml|json|ya?ml|torrent|wvc)$/;
const PROTECTED = /^\.(m4p|aa|aax|aaxc|ncm|qmc\w*|mflac\d?|mgg\d?|kgma?|kwm|xm)$/;

export function audioTypeOf(path: string): string | undefined {
  return AUDIO_TYPES.get(extensionOf(path));
}

export function pictureTypeOf(path: string): string | undefined {
  return PICTURE_TYPES.get(extensionOf(path));
}

export function isPictureType(type: string): boolean {
  return Object.hasOwn(PICTURES, type);
}

export function isCueSheet(path: string): boolean {
  return extensionOf(path) === '.cue';
}

export function isPlaylistFile(path: string): boolean {
  return /^\.(m3u8?|pls)$/.test(extensionOf(path));
}

/** Why a file of no known kind is left out. Undefined if it is not worth telling. */
export function reasonToLeaveOut(path: string): string | undefined {
  const extension = extensionOf(path);
  if (pictureTypeOf(path) || COMPANIONS.test(extension)) return undefined;
  if (PROTECTED.test(extension)) return 'it is in a format that only its own app plays';
  return extension ? `${extension} is not a known audio format` : 'its name has no extension';
}

export function extensionOf(path: string): string {
  return extname(path).toLowerCase();
}

function byExtension(table: Record<string, string>): Map<string, string> {
  return new Map(Object.entries(table).flatMap(([type, all]) => all.split(' ').map((each) => [`.${each}`, type])));
}
