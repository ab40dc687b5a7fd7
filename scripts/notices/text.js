// Lays out the notices of other people's packages as one text file.
import { licenceOf } from './licence.js';

export const NOTICES_FILE = 'THIRD-PARTY-NOTICES.txt';

const RULE = '='.repeat(80);
const PREFACE = `Third-party notices

This copy of Linxbox contains code from the packages below. Each is under its own
licence, which applies to that package only.`;

/**
 * The same packages give the same text, in whatever order and wherever they are installed.
 * @param {string[]} folders
 * @returns {string}
 */
export function noticesOf(folders) {
  const entries = [...new Set(folders)].map(licenceOf).map(entryOf);
  // One version can be installed in several places.
  return `${[PREFACE, ...[...new Set(entries)].sort()].join('\n\n')}\n`;
}

/** @param {import('./licence.js').Licence} licence @returns {string} */
function entryOf({ name, version, id, author, repository, texts }) {
  const head = [
    RULE,
    `Package: ${name} ${version}`,
    `Licence: ${id ?? 'as given below'}`,
    author && `Author: ${author}`,
    repository && `Repository: ${repository}`,
    RULE,
  ];
  const body = texts.map(({ source, text }) => `--- ${source} ---\n\n${text}`);
  if (body.length === 0) body.push('The package ships no licence text.');
  return [head.filter(Boolean).join('\n'), ...body].join('\n\n');
}
