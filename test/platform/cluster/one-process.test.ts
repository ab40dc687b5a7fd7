import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT } from '../../support/binaries.ts';

/** The sources of a bundle's file and of all that it imports at once. */
function sourcesLoadedBy(file, seen = new Set()) {
  if (seen.has(file)) return [];
  seen.add(file);
  const imported = [...readFileSync(file, 'utf8').matchAll(/(?:from|import)\s*"(\.[^"]+\.js)"/g)];
  const { sources } = JSON.parse(readFileSync(`${file}.map`, 'utf8'));
  return [...sources, ...imported.flatMap(([, path]) => sourcesLoadedBy(join(dirname(file), path), seen))];
}

test("a platform of one process loads neither PostgreSQL's client nor that of NATS", () => {
  const command = `${ROOT}dist/linx-platform.js`;
  const [serve] = /linx-platform\/serve-\w+\.js/.exec(readFileSync(command, 'utf8'));
  const loaded = [command, `${ROOT}dist/${serve}`].flatMap((file) => sourcesLoadedBy(file));
  const has = (part) => loaded.some((source) => source.includes(part));
  expect(['platform/compose.ts', 'node_modules/pg/', '@nats-io'].map(has)).toEqual([true, false, false]);
});
