// Bundles the commands, their helpers and the console into dist/. One file loads much faster from an SD card than
// thousands of modules. The licence notices of what was bundled go beside them.
import { copyFile, readFile, rm, writeFile } from 'node:fs/promises';
import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import { BUNDLED_FILE, ownersByOutput } from './notices/owners.js';
import { NOTICES_FILE, noticesOf } from './notices/text.js';

const root = fileURLToPath(new URL('..', import.meta.url));
const commands = {
  'linx-device': 'device/main.ts',
  'linx-platform': 'platform/main.ts',
  linxbox: 'scripts/linxbox/main.ts',
  'linx-package': 'scripts/package/main.ts',
  'linx-ears': 'device/voice/wake/wake-main.ts',
  'linx-speech': 'platform/providers/speech/helper-main.ts',
};

/** `import('file?raw')` gives the file's text, as it does in the tests. @type {import('esbuild').Plugin} */
const rawText = {
  name: 'raw-text',
  setup({ onLoad }) {
    onLoad({ filter: /swagger-ui/ }, async ({ path, suffix }) =>
      suffix === '?raw' ? { contents: await readFile(path), loader: 'text' } : undefined,
    );
  },
};

await rm(`${root}dist`, { recursive: true, force: true });

// Each command is built alone, so that no chunk of the device's holds the platform's libraries.
const commandBuilds = await Promise.all(
  Object.entries(commands).map(([name, entry]) =>
    build({
      absWorkingDir: root,
      entryPoints: { [name]: entry },
      outdir: 'dist',
      chunkNames: `${name}/[name]-[hash]`,
      bundle: true,
      splitting: true,
      format: 'esm',
      platform: 'node',
      target: 'node20.19',
      minifyWhitespace: true,
      // Node prints the line that a crash happened on.
      lineLimit: 200,
      define: { __filename: 'import.meta.filename' },
      plugins: [rawText],
      external: ['better-sqlite3', 'node-record-lpcm16', 'onnxruntime-node'],
      // Bundled CommonJS packages still call require() for Node's own modules.
      banner: {
        js: "import { createRequire as makeRequire } from 'node:module'; const require = makeRequire(import.meta.url);",
      },
      metafile: true,
      logLevel: 'warning',
    }),
  ),
);

const consoleBuild = await build({
  absWorkingDir: root,
  entryPoints: ['main.tsx', 'index.html', 'icon.svg'].map((file) => `platform/console/web/${file}`),
  outdir: 'dist/console',
  loader: { '.html': 'copy', '.svg': 'copy' },
  bundle: true,
  minify: true,
  format: 'esm',
  charset: 'utf8',
  target: ['chrome111', 'firefox121', 'safari16.4'],
  metafile: true,
  logLevel: 'warning',
});

// node-record-lpcm16 loads a recorder by its path.
await copyFile(`${root}device/voice/capture/arecord.cjs`, `${root}dist/arecord.cjs`);

const bundled = ownersByOutput(
  [...commandBuilds, consoleBuild].map(({ metafile }) => metafile),
  root,
);
// linx-package runs only in a checkout, and is never shipped.
const shipped = Object.entries(bundled)
  .filter(([output]) => !output.startsWith('dist/linx-package'))
  .flatMap(([, folders]) => folders.map((folder) => resolve(root, folder)));
await writeFile(`${root}dist/${NOTICES_FILE}`, noticesOf(shipped));
await writeFile(`${root}${BUNDLED_FILE}`, JSON.stringify(bundled));
