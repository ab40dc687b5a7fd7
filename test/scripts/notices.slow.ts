import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';
import { expect, test } from 'vitest';
import { ownersByOutput } from '../../scripts/notices/owners.js';
import { noticesOf } from '../../scripts/notices/text.js';
import { writePackage } from '../../scripts/package/packages.ts';
import { writeFile } from '../support/audio.ts';
import { ROOT } from '../support/binaries.ts';
import { needs, tempDir } from '../support/system.ts';

const read = (...path) => readFileSync(join(...path), 'utf8');
const packagesIn = (notices) => [...notices.matchAll(/^Package: (.+)$/gm)].map(([, title]) => title);
const namesIn = (notices) => packagesIn(notices).map((title) => title.split(' ')[0]);

/** Writes a package at `path`, and gives its folder. */
function install(root, path, manifest, files = {}) {
  const name = path.split('node_modules/').at(-1);
  const all = {
    'package.json': JSON.stringify({ name, version: '1.0.0', ...manifest }),
    'index.js': 'console.log(1);',
    ...files,
  };
  for (const [file, text] of Object.entries(all)) writeFile(root, `node_modules/${path}/${file}`, text);
  return join(root, 'node_modules', path);
}

const noticeOf = (manifest, files) => noticesOf([install(tempDir(), 'lib', manifest, files)]);

test('a bundle is traced to its scoped and nested packages, and to none that left no code in it', async () => {
  const [root, license] = [tempDir(), 'MIT'];
  const imports = "import 'inner'; import 'twice'; import './dist/node_modules/copied/index.js'; console.log(1);";
  install(root, '@scope/outer', { license }, { 'index.js': imports, 'dist/node_modules/copied/index.js': 'alert();' });
  install(root, '@scope/outer/node_modules/inner', { license, version: '2.0.0' });
  install(root, '@scope/outer/node_modules/twice', { license });
  for (const name of ['twice', 'inner', 'never-imported']) install(root, name, { license });
  install(root, 'shaken-out', { license }, { 'index.js': 'export const unused = 1;' });
  install(root, 'not-for-browsers', { license, browser: { './index.js': false } });
  const names = ['twice', 'inner', '@scope/outer', 'shaken-out', 'not-for-browsers'];
  writeFile(root, 'main.js', names.map((name) => `import '${name}';`).join('\n'));

  const options = { entryPoints: ['main.js'], outdir: 'out', bundle: true, metafile: true, write: false };
  const { metafile } = await build({ ...options, absWorkingDir: root });
  const folders = ownersByOutput([metafile], root)['out/main.js'].map((folder) => join(root, folder));
  const notices = noticesOf(folders);
  expect(packagesIn(notices)).toEqual(['@scope/outer 1.0.0', 'inner 1.0.0', 'inner 2.0.0', 'twice 1.0.0']);
  expect(noticesOf(folders.toReversed())).toBe(notices);
  expect(notices).not.toContain(root);
});

test('every kind of licence file is given whole, and no code, test data or dependency', () => {
  const kept = [
    'COPYING.LESSER',
    'CopyrightNotice.txt',
    'LICENSES/Apache-2.0.txt',
    'Licence.md',
    'THIRD_PARTY.md',
    'bundle.js.LICENSE.txt',
    'dist/node_modules/copied/LICENSE',
    'lib/vendor/LICENSE',
    'notice',
  ];
  const dependencies = ['', 'cli/'].flatMap((at) =>
    ['LICENSE', 'package.json'].map((file) => `${at}node_modules/other/${file}`),
  );
  const left = ['README.md', 'icons/copyright.js', 'license.d.ts', 'test/LICENSE', ...dependencies];
  const files = Object.fromEntries([...kept, ...left].map((path) => [path, `# License\r\n  of ${path}\r\n`]));
  const [, body] = noticeOf({ license: 'MIT' }, files).split(/=\n\n/);
  expect(body).toBe(kept.map((path) => `--- ${path} ---\n\n# License\n  of ${path}\n`).join('\n'));
});

test.for([
  '# lib\nUsage\n## License\n\nBy Ann.\n### Fonts\nBy Bo.\n## Thanks\nTo all.',
  'lib\n===\nUsage\n\nCopyright and licence\n---\nBy Ann.\n### Fonts\nBy Bo.\n\nThanks\n------\nTo all.',
])('a package with no licence file is given by its package.json and its README: %j', (readme) => {
  const manifest = { license: 'ISC', author: { name: 'Ann' }, repository: { url: 'https://example.com/lib' } };
  const notice = noticeOf(manifest, { 'Readme.md': readme });
  expect(notice).toContain('Package: lib 1.0.0\nLicence: ISC\nAuthor: Ann\nRepository: https://example.com/lib\n');
  expect(notice.split('--- Readme.md, licence section ---\n\n')[1]).toBe('By Ann.\n### Fonts\nBy Bo.\n');
});

test.for([
  [{ license: 'MIT' }, {}, 'The package ships no licence text.'],
  [{ license: { type: 'MIT' } }, {}, 'Licence: MIT\n'],
  [{ licenses: [{ type: 'MIT' }, { type: 'ISC' }] }, {}, 'Licence: MIT OR ISC\n'],
  [{ license: 'SEE LICENSE IN terms.txt' }, { 'terms.txt': 'Use it.' }, 'Use it.'],
  [{}, { 'MIT-LICENSE': 'Use it.' }, 'Use it.'],
  [{}, { 'README.md': '# License\nUse it.' }, 'Use it.'],
])('%j with the files %j is enough', ([manifest, files, expected]) => {
  expect(noticeOf(manifest, files)).toContain(expected);
});

test.for([
  [{}, {}],
  [{ license: 'UNLICENSED' }, {}],
  [{ license: 'SEE LICENSE IN missing.txt' }, {}],
  [{}, { 'README.md': '# License\n# Usage\nCall it.', AUTHORS: 'Ann', 'vendor/LICENSE': "Another's." }],
])('%j with the files %j is refused', ([manifest, files]) => {
  expect(() => noticeOf(manifest, files)).toThrow('lib 1.0.0 would be shipped, but gives no licence');
});

test('the build gives the notices of the commands, the console and the API page, and of no tool', () => {
  const notices = read(ROOT, 'dist/THIRD-PARTY-NOTICES.txt');
  for (const file of [
    'fastify/LICENSE',
    'preact/LICENSE',
    'swagger-ui-dist/NOTICE',
    'swagger-ui-dist/swagger-ui-bundle.js.LICENSE.txt',
    'opencc-js/THIRD_PARTY_LICENSES.md',
    'undici/lib/web/fetch/LICENSE',
  ])
    expect(notices.includes(read(ROOT, 'node_modules', file).trim()), file).toBe(true);
  for (const name of ['vitest', 'typescript', 'esbuild', 'better-sqlite3'])
    expect(namesIn(notices)).not.toContain(name);
  expect(notices.includes(ROOT)).toBe(false);
});

test.for([
  { half: 'device', bundled: 'play-sound', copied: 'node-record-lpcm16', absent: ['preact', 'better-sqlite3'] },
  { half: 'platform', bundled: 'preact', copied: 'better-sqlite3', absent: ['play-sound', 'node-record-lpcm16'] },
])(
  'the Debian package of the $half has the notices of what it ships, and of nothing else',
  { timeout: 120_000 },
  async ({ half, bundled, copied, absent }, context) => {
    needs(context, 'dpkg-deb');
    const root = tempDir();
    const deb = await writePackage({ half, architecture: 'amd64', version: '1', folder: tempDir() });
    execFileSync('dpkg-deb', ['-x', deb, root]);
    const [doc, modules] = [`${root}/usr/share/doc/linx-${half}`, `${root}/usr/lib/linx-${half}/node_modules`];
    const notices = read(doc, 'THIRD-PARTY-NOTICES.txt');

    const copies = readdirSync(modules, { recursive: true })
      .filter((path) => /(^|node_modules\/)(@[^/]+\/)?[^/]+\/package\.json$/.test(path))
      .map((path) => JSON.parse(read(modules, path)))
      .map(({ name, version }) => `${name} ${version}`);
    expect(packagesIn(notices)).toEqual(expect.arrayContaining(copies));
    expect(namesIn(notices)).toEqual(expect.arrayContaining([bundled, copied, 'onnxruntime-node']));
    for (const name of [...absent, 'prebuild-install', 'tar-stream']) expect(namesIn(notices)).not.toContain(name);
    expect(notices).toContain(read(modules, copied, 'LICENSE').trim());
    expect(existsSync(join(doc, 'CHANGELOG.md'))).toBe(true);
  },
);
