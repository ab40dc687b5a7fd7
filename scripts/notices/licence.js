// Reads what one installed package says about its licence.
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join, posix } from 'node:path';
import { packageAround } from './owners.js';

/**
 * @typedef {object} Licence
 * @property {string} name
 * @property {string} version
 * @property {string | undefined} id As package.json declares it.
 * @property {string | undefined} author
 * @property {string | undefined} repository
 * @property {{ source: string, text: string }[]} texts
 */

const NOTICE_NAME = /licen[cs]e|notice|copying|copyright|patents|^authors\b|third.?party/i;
const CODE = /\.([cm]?[jt]sx?|map|json|css|svg|png|wasm|node|sh|py|ya?ml)$/i;
const TEST_DATA = /(^|\/)(tests?|__tests__|(__)?fixtures(__)?)\//;

/**
 * True for LICENSE.md, CopyrightNotice.txt, bundle.js.LICENSE.txt and LICENSES/MIT.txt. False for icons/copyright.js.
 * @param {string} path With forward slashes.
 * @returns {boolean}
 */
export function isNoticeFile(path) {
  return (NOTICE_NAME.test(posix.basename(path)) || /(^|\/)licen[cs]es\/[^/]+$/i.test(path)) && !CODE.test(path);
}

/**
 * Throws if the package gives no licence at all.
 * @param {string} folder
 * @returns {Licence}
 */
export function licenceOf(folder) {
  const manifest = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
  const { name, version, author, repository, homepage } = manifest;
  const id = declaredIn(manifest);
  const namedFile = /^SEE LICEN[CS]E IN (?:\.\/)?(.+)/i.exec(id ?? '')?.[1];
  // Files in subfolders cover what the package itself took from others. A package inside it has its own entry.
  const files = readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .map((path) => path.replaceAll('\\', '/'))
    .filter((path) => isNoticeFile(path) || path === namedFile)
    .filter((path) => !TEST_DATA.test(path) && !packageAround(path, folder))
    .filter((path) => statSync(join(folder, path)).isFile())
    .sort();
  const hasOwnFile = files.some((path) => path === namedFile || /^([\w-]*licen[cs]e|copying)/i.test(path));
  const fromReadme = hasOwnFile ? [] : readmeSections(folder);
  if (!hasOwnFile && fromReadme.length === 0 && (!id || namedFile))
    throw new Error(
      `${name} ${version} would be shipped, but gives no licence: none in its package.json, no licence file, and no ` +
        'licence section in its README. Use another package, or a version that has one.',
    );
  return {
    name,
    version,
    id,
    author: author?.name ?? (typeof author === 'string' ? author : undefined),
    repository: repository?.url ?? repository ?? homepage,
    texts: [...fromReadme, ...files.map((source) => ({ source, text: textOf(join(folder, source)) }))],
  };
}

/**
 * Old packages give an object, or a list to choose from. npm's "UNLICENSED" means that none is granted.
 * @param {{ license?: Declared, licenses?: Declared[] }} manifest
 * @returns {string | undefined}
 * @typedef {string | { type: string }} Declared
 */
function declaredIn({ license, licenses = [] }) {
  const ids = [license ?? licenses].flat().map((given) => (typeof given === 'string' ? given : given.type));
  return ids.filter((id) => id !== 'UNLICENSED').join(' OR ') || undefined;
}

/**
 * What stands under a heading about the licence, up to the next heading that is not below it.
 * @param {string} folder
 * @returns {Licence['texts']}
 */
function readmeSections(folder) {
  return readdirSync(folder)
    .filter((file) => /^readme(\.(md|markdown|txt))?$/i.test(file))
    .flatMap((file) => {
      const readme = textOf(join(folder, file))
        // Underlined headings become the other kind.
        .replace(/^(.+)\n={3,}$/gm, '# $1')
        .replace(/^(.+)\n-{3,}$/gm, '## $1');
      const heading = /^(#+).*(\blicen[cs](e|ing)|许可|协议).*$/im.exec(readme);
      if (!heading) return [];
      const below = readme.slice(heading.index + heading[0].length);
      const text = below.split(new RegExp(`^#{1,${heading[1]?.length}} `, 'm'))[0]?.trim();
      return text ? [{ source: `${file}, licence section`, text }] : [];
    });
}

/** @param {string} file @returns {string} */
function textOf(file) {
  return readFileSync(file, 'utf8')
    .replace(/^\ufeff/, '')
    .replace(/\r\n?/g, '\n')
    .trimEnd();
}
