// Bundles the commands, their helpers and the console into dist/. One file loads much faster from an SD card than
// thousands of modules. The licence notices of what was bundled go beside them.
import { copyFile, rm, writeFile } from 'node:fs/promises';
import { resolve } from 'node:path';
import { build } from 'esbuild';
import { COMMANDS, CONSOLE_OPTIONS, commandOptions, root } from './bundles.js';
import { BUNDLED_FILE, ownersByOutput } from './notices/owners.js';
import { NOTICES_FILE, noticesOf } from './notices/text.js';

await rm(`${root}dist`, { recursive: true, force: true });

const names = /** @type {(keyof typeof COMMANDS)[]} */ (Object.keys(COMMANDS));
const builds = await Promise.all(
  [...names.map(commandOptions), CONSOLE_OPTIONS].map((options) => build({ ...options, metafile: true })),
);

// node-record-lpcm16 loads a recorder by its path.
await copyFile(`${root}device/voice/capture/arecord.cjs`, `${root}dist/arecord.cjs`);

const bundled = ownersByOutput(
  builds.map(({ metafile }) => metafile),
  root,
);
// linx-package runs only in a checkout, and is never shipped.
const shipped = Object.entries(bundled)
  .filter(([output]) => !output.startsWith('dist/linx-package'))
  .flatMap(([, folders]) => folders.map((folder) => resolve(root, folder)));
await writeFile(`${root}dist/${NOTICES_FILE}`, noticesOf(shipped));
await writeFile(`${root}${BUNDLED_FILE}`, JSON.stringify(bundled));
