import { readdir, readFile, stat } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { splitDisc } from './discs.ts';
import { isPictureType, pictureTypeOf } from './formats.ts';
import { boundedTags } from './scan/bounded-tags.ts';

const MAX_BYTES = 16 << 20;
/** The best first. */
const NAMES = [/^cover\./i, /^folder\./i, /^front\./i, /^(?!.*back).*(cover|front|封面)/i, /^album(art)?\./i];

export interface Cover {
  type: string;
  bytes: Buffer;
}

/** The cover of the track at `path`: the picture in its tags, or else one in its folder, or above its disc's folder. */
export async function coverOf(root: string, path: string): Promise<Cover | undefined> {
  const file = join(root, path);
  const pictures = (await boundedTags(file, { withCovers: true }))?.common.picture ?? [];
  const usable = pictures.filter(({ format }) => isPictureType(format));
  const embedded = usable.find(({ type }) => /front/i.test(type ?? '')) ?? usable[0];
  if (embedded) return { type: embedded.format, bytes: Buffer.from(embedded.data) };
  const isInDisc = path.includes('/') && splitDisc(basename(dirname(file))).disc !== undefined;
  return (await pictureIn(dirname(file))) ?? (isInDisc ? pictureIn(dirname(dirname(file))) : undefined);
}

async function pictureIn(folder: string): Promise<Cover | undefined> {
  const all = (await readdir(folder)).filter((name) => pictureTypeOf(name) && !name.startsWith('.'));
  const [name = all.length === 1 ? all[0] : undefined] = NAMES.flatMap((best) => all.filter((each) => best.test(each)));
  const info = name === undefined ? undefined : await stat(join(folder, name));
  if (!name || !info?.isFile() || info.size > MAX_BYTES) return undefined;
  return { type: pictureTypeOf(name) ?? '', bytes: await readFile(join(folder, name)) };
}
