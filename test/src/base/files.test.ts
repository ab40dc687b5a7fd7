import { lstatSync, readdirSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { writeDurably } from '../../../src/base/files.ts';
import { withLimit } from '../../support/limits.ts';
import { needs, tempDir } from '../../support/system.ts';

test('a write that only partly fits fails, and leaves the old file and nothing else', async (context) => {
  needs(context, 'prlimit');
  const dir = tempDir();
  const file = join(dir, 'state');
  writeDurably(file, 'old');
  const write = () => writeDurably(file, Buffer.alloc(2 << 20));
  await expect(withLimit('fsize', 1 << 20, write)).rejects.toThrow('EFBIG');
  expect([readdirSync(dir), readFileSync(file, 'utf8')]).toEqual([['state'], 'old']);
});

test('a file that is a link to another disk stays one, and only its owner can read it', () => {
  const [real, link] = [join(tempDir(), 'real'), join(tempDir(), 'link')];
  writeDurably(real, 'old');
  symlinkSync(real, link);
  writeDurably(link, 'new');
  expect([lstatSync(link).isSymbolicLink(), readFileSync(real, 'utf8'), statSync(real).mode & 0o777]).toEqual([
    true,
    'new',
    0o600,
  ]);
});
