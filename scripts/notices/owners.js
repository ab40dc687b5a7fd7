// Finds which installed packages a file, or a bundle, comes from.
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';

/**
 * For each file of dist/, the folders of the packages in it. The Debian packages ship only some of those files. The
 * name keeps it out of the npm package.
 */
export const BUNDLED_FILE = 'dist/linx-package.bundled.json';

/**
 * The folder of the innermost package that holds the file. A copy that a package keeps among its own files, with no
 * package.json, counts as part of that package.
 * @param {string} file From `root`, with forward slashes.
 * @param {string} root
 * @returns {string | undefined}
 */
export function packageAround(file, root) {
  const folders = [...file.matchAll(/(?<=^|\/)node_modules\/(@[^/]+\/)?[^/]+/g)].map(({ 0: match, index }) =>
    file.slice(0, index + match.length),
  );
  return folders.findLast((folder) => existsSync(resolve(root, folder, 'package.json')));
}

/**
 * The folder of the package that a shipped file belongs to.
 * @param {string} file From `root`, with forward slashes.
 * @param {string} root
 * @returns {string | undefined} Nothing for the project's own files.
 */
export function ownerOf(file, root) {
  const owner = packageAround(file, root);
  if (!owner && file.includes('node_modules/'))
    throw new Error(`${file} would be shipped, but no package.json says whose it is.`);
  return owner;
}

/**
 * For each file that esbuild wrote, the folders of the packages that have code in it.
 * @param {import('esbuild').Metafile[]} metafiles
 * @param {string} root esbuild's working folder.
 * @returns {Record<string, string[]>}
 */
export function ownersByOutput(metafiles, root) {
  const outputs = metafiles.flatMap((metafile) => Object.entries(metafile.outputs));
  return Object.fromEntries(
    outputs.map(([output, { inputs }]) => {
      const owners = Object.entries(inputs)
        // A module that a package turns off for browsers leaves only an empty stub.
        .filter(([file, { bytesInOutput }]) => bytesInOutput > 0 && !file.startsWith('(disabled):'))
        .flatMap(([file]) => ownerOf(file, root) ?? []);
      return [output, [...new Set(owners)]];
    }),
  );
}
