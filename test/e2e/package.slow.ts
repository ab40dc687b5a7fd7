import { execFileSync, spawnSync } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT } from '../support/binaries.ts';
import { tempDir } from '../support/system.ts';

/** A folder with the npm package in `package/`. */
function unpacked() {
  const dir = tempDir();
  const packed = execFileSync('npm', ['pack', '--silent', '--pack-destination', dir], { cwd: ROOT, encoding: 'utf8' });
  execFileSync('tar', ['xzf', packed.trim()], { cwd: dir });
  return dir;
}

test('the npm package has the notices of what it bundles, and not of what only builds the Debian packages', () => {
  const dist = join(unpacked(), 'package/dist');
  const notices = readFileSync(join(dist, 'THIRD-PARTY-NOTICES.txt'), 'utf8');
  expect(notices).toMatch(/Copyright \(c\) \d+ Colin McDonnell/);
  expect(notices).not.toContain('Package: tar-stream ');
  expect(readdirSync(dist).filter((name) => name.startsWith('linx-package'))).toEqual([]);
});

test('the packed commands run outside the checkout, with no package but SQLite', () => {
  const dir = unpacked();
  mkdirSync(join(dir, 'node_modules'));
  symlinkSync(join(ROOT, 'node_modules/better-sqlite3'), join(dir, 'node_modules/better-sqlite3'));

  const args = ['--port', '0', '--audio', 'mock', '--language', 'en', '--data-dir', join(dir, 'data')];
  const linxbox = spawnSync(join(dir, 'package/dist/linxbox.js'), args, {
    cwd: dir,
    input: '播放夜上海\nstop\n',
    encoding: 'utf8',
  });
  expect(linxbox).toMatchObject({
    status: 0,
    stdout: expect.stringContaining('▶ Playing: 夜上海\n■ Stopped: 夜上海\n'),
  });
});
