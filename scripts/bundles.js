// What esbuild is told about each bundle. The build and the watch mode share it.
import { readFile } from 'node:fs/promises';
import { fileURLToPath } from 'node:url';

export const root = fileURLToPath(new URL('..', import.meta.url));
export const COMMANDS = {
  'linx-device': 'device/main.ts',
  'linx-platform': 'platform/main.ts',
  linxbox: 'scripts/linxbox/main.ts',
  'linx-package': 'scripts/package/main.ts',
  'linx-wake': 'device/voice/wake/wake-main.ts',
  'linx-speech': 'platform/providers/speech/helper-main.ts',
  'linx-embedding': 'platform/providers/embedding/helper-main.ts',
  'linx-board-audio': 'platform/providers/board-audio/helper-main.ts',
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

/**
 * music-metadata builds its tables of tag names anew for each file, which takes a third of a scan. They never change, so
 * this has all files share one set.
 * @type {import('esbuild').Plugin}
 */
const sharedTagTables = {
  name: 'shared-tag-tables',
  setup({ onLoad }) {
    onLoad({ filter: /music-metadata.*MetadataCollector\.js$/ }, async ({ path }) => {
      const [before, after, ...more] = (await readFile(path, 'utf8')).split('new CombinedTagMapper()');
      if (after === undefined || more.length > 0) throw new Error('music-metadata has changed: see sharedTagTables');
      return { contents: `let tagTables;\n${before}(tagTables ??= new CombinedTagMapper())${after}` };
    });
  },
};

/**
 * Leaves out two parts of libraries that no command uses, but that tree shaking must keep: zod's translations, and the
 * MCP SDK's schema compiler, whose place `noSchemaCompiler` takes. They would cost a device over 1 MB of memory.
 * @type {import('esbuild').Plugin}
 */
const withoutUnusedParts = {
  name: 'without-unused-parts',
  setup({ onLoad }) {
    onLoad({ filter: /zod.v4.locales.index\.js$/ }, () => ({ contents: 'export {};' }));
    onLoad({ filter: /sdk.dist.esm.validation.ajv-provider\.js$/ }, () => ({
      contents: 'export const AjvJsonSchemaValidator = undefined;',
    }));
  },
};

/**
 * Each command is built alone, so that no chunk of the device's holds the platform's libraries.
 * @param {keyof typeof COMMANDS} name
 * @returns {import('esbuild').BuildOptions}
 */
export function commandOptions(name) {
  return {
    absWorkingDir: root,
    entryPoints: { [name]: COMMANDS[name] },
    outdir: 'dist',
    chunkNames: `${name}/[name]-[hash]`,
    bundle: true,
    splitting: true,
    format: 'esm',
    platform: 'node',
    target: 'node20.19',
    minifyWhitespace: true,
    minifySyntax: true,
    // Node prints the line that a crash happened on.
    lineLimit: 200,
    // Node reads them only with --enable-source-maps. They point into the checkout, so they are not packaged.
    sourcemap: 'linked',
    sourcesContent: false,
    define: { __filename: 'import.meta.filename' },
    plugins: [rawText, sharedTagTables, withoutUnusedParts],
    external: ['better-sqlite3', 'node-record-lpcm16', 'onnxruntime-node', 'pg-native'],
    // Bundled CommonJS packages still call require() for Node's own modules.
    banner: {
      js: "import { createRequire as makeRequire } from 'node:module'; const require = makeRequire(import.meta.url);",
    },
    logLevel: 'warning',
  };
}

/** @type {import('esbuild').BuildOptions} */
export const CONSOLE_OPTIONS = {
  absWorkingDir: root,
  entryPoints: ['main.tsx', 'index.html', 'icon.svg', 'icon.png', 'manifest.webmanifest'].map(
    (file) => `platform/console/web/${file}`,
  ),
  outdir: 'dist/console',
  loader: { '.html': 'copy', '.svg': 'copy', '.png': 'copy', '.webmanifest': 'copy' },
  // The playground's speaker is large, and is fetched only when it is opened.
  splitting: true,
  chunkNames: 'chunks/[hash]',
  bundle: true,
  minify: true,
  format: 'esm',
  charset: 'utf8',
  target: ['chrome111', 'firefox121', 'safari16.4'],
  logLevel: 'warning',
};
