// Installs and builds whatever is missing or stale. It runs before any package exists, so it uses only Node.
// With --installed (npm's `prepare` step), npm has just installed the packages itself.
import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

const INSTALL_STAMP = 'node_modules/.linxbox-installed';
const BUILD_STAMP = 'dist/.built';
const SOURCES = ['src', 'device', 'platform', 'scripts'];

/** @param {string[]} files @returns {string} */
function digest(files) {
  const hash = createHash('sha256');
  for (const file of files) hash.update(file).update(readFileSync(file));
  return hash.digest('hex');
}

/** @param {string} stamp @param {string} wanted @returns {boolean} */
function isCurrent(stamp, wanted) {
  return existsSync(stamp) && readFileSync(stamp, 'utf8') === wanted;
}

/** @param {string} command @param {string[]} args @returns {void} */
function run(command, args) {
  // Stdin may hold the user's first turns, and stdout belongs to the command that follows.
  const { status } = spawnSync(command, args, {
    stdio: ['ignore', 2, 2],
    shell: command === 'npm' && process.platform === 'win32',
  });
  if (status === 0) return;
  console.error(`"${command} ${args.join(' ')}" failed. See the messages above, and docs/troubleshooting.md.`);
  process.exit(1);
}

const [major = 0, minor = 0] = process.versions.node.split('.').map(Number);
if (major < 20 || (major === 20 && minor < 19)) {
  console.error(`Linxbox needs Node 20.19 or newer, and this is ${process.version}. Get it from https://nodejs.org.`);
  process.exit(1);
}
process.chdir(fileURLToPath(new URL('..', import.meta.url)));

// npm prepares a git URL in a temporary clone, and with --global it links that clone over the install in progress.
const { npm_config_global: isGlobal, npm_config_install_links: copies, _PACOTE_NO_PREPARE_: isGitUrl } = process.env;
if (isGitUrl && isGlobal === 'true' && copies !== 'true') {
  console.error('npm can install a git URL globally only with: npm install -g --install-links <URL>');
  process.exit(1);
}

// SQLite's binding is compiled for one Node ABI, so a new Node needs a new install.
const packages = `${digest(['package-lock.json'])} abi ${process.versions.modules}`;
const justInstalled = process.argv.includes('--installed') && existsSync('node_modules/esbuild');
if (!justInstalled && !isCurrent(INSTALL_STAMP, packages)) {
  console.error('Installing packages. This happens once, and takes a few minutes where SQLite must be compiled.');
  // Or onnxruntime-node would download CUDA support, which is not used.
  process.env.ONNXRUNTIME_NODE_INSTALL = 'skip';
  // `npm install -g <git URL>` leaves its --global in the environment of this step.
  run('npm', ['ci', '--include=dev', '--global=false', '--no-audit', '--no-fund']);
}
if (!isCurrent(INSTALL_STAMP, packages)) writeFileSync(INSTALL_STAMP, packages);

const sources = SOURCES.flatMap((dir) => readdirSync(dir, { recursive: true }).map((file) => `${dir}/${file}`));
const built = digest([
  'package.json',
  'package-lock.json',
  ...sources.filter((file) => /\.(c?js|tsx?|css|html|svg|json)$/.test(file)).sort(),
]);
if (!isCurrent(BUILD_STAMP, built)) {
  run(process.execPath, ['scripts/build.js']);
  writeFileSync(BUILD_STAMP, built);
}
