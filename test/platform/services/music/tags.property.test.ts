import { readFileSync } from 'node:fs';
import { extname, join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { describeFile } from '../../../../platform/services/music/scan/describe.ts';
import { encodeTone, writeFile } from '../../../support/audio.ts';
import { craftedMusic } from '../../../support/crafted-files.ts';
import { awkwardText, forAll, mutated } from '../../../support/property.ts';
import { needs, tempDir } from '../../../support/system.ts';

async function untagged(root, path) {
  writeFile(root, path, 'no tags');
  return (await describeFile(root, path, undefined)).track;
}

const name = fc.constantFrom(
  '夜上海',
  'Ben E. King',
  'Jay-Z',
  "Don't Stop",
  'Help!',
  'Déjà Vu',
  'Route 66',
  '𠮷',
  '(Live)',
);

test("a file's folders and name give back what they were made of", () => {
  const root = tempDir();
  const parts = fc.record({
    artist: name,
    album: name,
    title: name,
    disc: fc.option(fc.integer({ min: 1, max: 9 })),
    number: fc.integer({ min: 1, max: 99 }),
    gap: fc.constantFrom(' ', '. ', ' - ', '_', '、', ') '),
    singer: fc.option(name),
    folder: fc.constantFrom('', 'CD1/', 'Disc 2/'),
  });
  return forAll(parts, async ({ artist, album, title, disc, number, gap, singer, folder }) => {
    const file = `${disc ? `${disc}-` : ''}${String(number).padStart(2, '0')}${gap}${singer ? `${singer} - ` : ''}${title}`;
    expect(await untagged(root, `${artist}/${album}/${folder}${file}.wav`)).toMatchObject({
      title,
      album,
      artist: singer ?? artist,
      position: (disc > 1 ? disc : Number(/\d+/.exec(folder)?.[0] ?? 1)) * 10_000 + number,
    });
  });
});

test('any file has a title, and names that are safe to print', () => {
  const root = tempDir();
  const part = awkwardText.map((text) => text.replace(/[/\0]/g, '')).filter((text) => /^[^.]/.test(text));
  return forAll(
    fc.array(part, { minLength: 1, maxLength: 3 }),
    async (parts) => {
      const { title, artist, album } = await untagged(root, `${parts.join('/')}.wav`);
      expect(title).not.toBe('');
      expect(title + artist + album).not.toMatch(/[\p{Cc}\p{Cs}]/u);
    },
    200,
  );
});

/** `files` holds pairs of a name and its bytes. */
function expectSpoiltToBeDescribed(root, files) {
  const spoilt = fc
    .constantFrom(...files)
    .chain(([name, bytes]) => fc.tuple(fc.constant(`a${extname(name)}`), mutated(fc.constant(bytes))));
  return forAll(
    spoilt,
    async ([path, bytes]) => {
      writeFile(root, path, bytes);
      const { title, artist, album, genre, position } = (await describeFile(root, path, undefined)).track;
      expect(title).not.toBe('');
      expect(title + artist + album + genre).not.toMatch(/[\p{Cc}\p{Cs}]/u);
      expect(position).toSatisfy(Number.isSafeInteger);
    },
    200,
  );
}

test('a tagged file with any bytes changed still has a title and a place', (context) => {
  needs(context, 'ffmpeg');
  const root = tempDir();
  const tags = { title: '夜上海', artist: '周璇', album: 'Café', genre: 'Jazz', track: '3/9', disc: '1' };
  const files = ['mp3', 'flac', 'm4a', 'ogg', 'opus', 'wav'].map((extension) => {
    const file = join(root, `whole.${extension}`);
    // Short and unpadded, so that most changes hit a header.
    encodeTone(file, { seconds: 0.002, tags, args: ['-metadata_header_padding', '0', '-bitexact'] });
    return [file, readFileSync(file)];
  });
  return expectSpoiltToBeDescribed(root, files);
});

test('so has a crafted one', () =>
  expectSpoiltToBeDescribed(
    tempDir(),
    Object.entries(craftedMusic()).filter(([, { length }]) => length < 200),
  ));
