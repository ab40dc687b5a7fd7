import fc from 'fast-check';
import { expect, test } from 'vitest';
import { describeFile } from '../../../../platform/services/music/tags.ts';
import { writeFile } from '../../../support/audio.ts';
import { awkwardText, forAll } from '../../../support/property.ts';
import { tempDir } from '../../../support/system.ts';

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
      position: (disc ?? 1) * 1000 + number,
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
