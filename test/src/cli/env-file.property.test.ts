import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readEnvFile } from '../../../src/cli/env-file.ts';
import { anyCase, awkwardText, blanks, forAll, mutated, textOf, unlessRefused } from '../../support/property.ts';
import { tempDir } from '../../support/system.ts';

function reader() {
  const file = join(tempDir(), 'linx.env');
  return (content) => {
    writeFileSync(file, content);
    return readEnvFile(file);
  };
}

const without = (signs) =>
  awkwardText.map((text) => [...text].filter((sign) => !`\r\n${signs}`.includes(sign)).join(''));
/** A value, and a way to write it. */
const written = fc.oneof(
  fc
    .tuple(textOf('aZ09/夜', { minLength: 1 }), textOf(['a', '=', ':', 'C#', ' b', "'", '"', '\\']))
    .map((parts) => [parts.join(''), parts.join('')]),
  without("'").map((value) => [value, `'${value}'`]),
  without('"$').map((value) => [value, `"${value}"`]),
  fc.constant(['', '']),
);
const comment = without('').map((text) => `# ${text}`);
const assignment = fc.constantFrom('LINX_PORT', 'LINX_MUSIC_DIR').chain((name) =>
  fc
    .tuple(
      written,
      blanks,
      fc.constantFrom('', 'export '),
      anyCase(name),
      blanks,
      blanks,
      fc.oneof(
        blanks,
        comment.map((text) => ` ${text}`),
      ),
    )
    .map(([[value, form], indent, keyword, spelt, before, after, end]) => ({
      entry: { name, value },
      text: `${indent}${keyword}${spelt}${before}=${after}${form}${end}`,
    })),
);
const lines = fc.array(fc.oneof({ weight: 3, arbitrary: assignment }, fc.record({ text: fc.oneof(blanks, comment) })), {
  maxLength: 5,
});

test('a BOM, line ends, spaces, quotes, comments, export and letter case change no value', () => {
  const read = reader();
  return forAll(
    fc.tuple(lines, fc.constantFrom('', '\ufeff'), fc.constantFrom('\n', '\r\n', '\r')),
    ([lines, bom, end]) =>
      expect(read(bom + lines.map(({ text }) => text).join(end))).toEqual(
        lines.flatMap(({ entry }, at) => (entry ? { ...entry, line: at + 1 } : [])),
      ),
    300,
  );
});

test('any other file is refused, or has no line dropped in silence', () => {
  const read = reader();
  const line = fc.tuple(fc.constantFrom('', 'A=', 'A="', 'export '), without('')).map((parts) => parts.join(''));
  return forAll(
    fc.array(line, { maxLength: 3 }),
    (lines) => {
      const entries = unlessRefused(() => read(lines.join('\n')));
      if (entries) expect(entries).toHaveLength(lines.filter((text) => /^\s*[^\s#]/.test(text)).length);
    },
    200,
  );
});

test('a file with any bytes changed is refused, or gives plain names and values of one line', () => {
  const read = reader();
  return forAll(
    mutated(lines.map((lines) => lines.map(({ text }) => text).join('\n'))),
    (bytes) => {
      for (const { name, value } of unlessRefused(() => read(bytes)) ?? [])
        expect(`${name}=${value}`).toMatch(/^[A-Z\d_]+=[^\r\n]*$/);
    },
    300,
  );
});
