// Watch mode. It rebuilds the platform and the console when a source file changes, and restarts the platform.
// Its arguments go to `linx-platform serve`.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { rm } from 'node:fs/promises';
import { context } from 'esbuild';
import { CONSOLE_OPTIONS, commandOptions, root } from './bundles.js';

/** A folder of its own, so that a half-written migration never meets real data. */
const DATA_DIR = `${root}.cache/dev-data`;
const SERVE = [`${root}dist/linx-platform.js`, 'serve', '--data-dir', DATA_DIR, ...process.argv.slice(2)];

/** @type {import('node:child_process').ChildProcess | undefined} */
let platform;

/** @returns {Promise<void>} */
async function stopPlatform() {
  if (platform?.kill()) await once(platform, 'exit');
}

/** @returns {Promise<void>} */
async function restartPlatform() {
  await stopPlatform();
  platform = spawn(process.execPath, ['--enable-source-maps', ...SERVE], { stdio: 'inherit' });
}

/**
 * @param {import('esbuild').BuildOptions} options
 * @param {() => void | Promise<void>} onBuilt Not called when the build has errors, which esbuild prints.
 * @returns {Promise<void>}
 */
async function watch(options, onBuilt) {
  /** @type {import('esbuild').Plugin} */
  const notify = {
    name: 'notify',
    setup: ({ onEnd }) => onEnd(({ errors }) => (errors.length ? undefined : onBuilt())),
  };
  const builder = await context({ ...options, plugins: [...(options.plugins ?? []), notify] });
  await builder.watch();
}

for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => stopPlatform().then(() => process.exit()));

// Without its stamp, dist/ is built afresh by the next `npm start` or `npm test`.
await rm(`${root}dist/.built`, { force: true });
await watch(commandOptions('linx-platform'), restartPlatform);
await watch({ ...CONSOLE_OPTIONS, minify: false, sourcemap: 'inline' }, () =>
  console.error('The console is built. Reload its page.'),
);
