import { existsSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import manifest from '../../package.json' with { type: 'json' };
import { UserError } from '../../src/base/errors.ts';
import { isNoticeFile } from '../notices/licence.js';
import { BUNDLED_FILE, ownerOf } from '../notices/owners.js';
import { NOTICES_FILE, noticesOf } from '../notices/text.js';
import { debOf, type Entry } from './deb.ts';

export const ARCHITECTURES = { arm64: 'arm64', amd64: 'x64' } as const;
export type Architecture = keyof typeof ARCHITECTURES;
export type Half = 'device' | 'platform';

const NODE_MAJOR = Number.parseInt(process.versions.node, 10);

const HALVES = {
  device: {
    summary: 'voice speaker for the Linx MCP platform',
    depends: ['nodejs (>= 20.19)', 'mpv', 'alsa-utils', 'espeak-ng', 'libspeexdsp1', 'pulseaudio-utils'],
    // Installing PulseAudio would remove a desktop's PipeWire.
    recommends: 'gpiod, pulseaudio | pipewire-audio',
    suggests: 'snapclient',
    built: /^(linx-device|linx-wake|arecord)\b/,
    libraries: ['node-record-lpcm16', 'koffi'],
    groups: 'audio gpio',
    configs: ['/boot/firmware/linx.env'],
    welcome: 'The speaker says its pairing code. "sudo linx-device status" shows it too.',
  },
  platform: {
    summary: 'self-hosted Linx MCP platform',
    // SQLite's binding was compiled for this Node.
    depends: [`nodejs (>= ${NODE_MAJOR === 20 ? '20.19' : NODE_MAJOR})`, `nodejs (<< ${NODE_MAJOR + 1})`, 'espeak-ng'],
    recommends: 'ca-certificates',
    suggests: 'snapserver, ffmpeg, libopus0',
    built: /^(linx-platform|linx-speech|linx-embedding|linx-board-audio|console)\b/,
    libraries: ['better-sqlite3', 'koffi'],
    groups: '',
    configs: [],
    welcome: 'The link that creates the admin is in "sudo journalctl -u linx-platform".',
  },
};

/** What a library needs only to install or build itself. */
const UNUSED_LIBRARIES = ['prebuild-install', 'adm-zip', 'global-agent'];

export interface Build {
  half: Half;
  architecture: Architecture;
  version: string;
  folder: string;
}

/** Run in the repository's root, after the build. Gives the package's path. */
export async function writePackage({ half, architecture, version, folder }: Build): Promise<string> {
  const { summary, depends, recommends, suggests, built, libraries, groups, configs, welcome } = HALVES[half];
  const [name, conffile] = [`linx-${half}`, `/etc/linxbox/${half}.env`];
  const words: Record<string, string> = {
    NAME: name,
    CONFFILE: conffile,
    CONFIGS: [...configs, conffile].join(' '),
    GROUPS: groups,
    WELCOME: welcome,
  };
  const filled = (file: string): string =>
    readFileSync(`scripts/package/debian/${file}`, 'utf8').replace(/@([A-Z]+)@/g, (_, key) => words[key] ?? '');
  const program = [
    ...filesIn('dist').filter((path) => built.test(path.slice('dist/'.length)) && !path.endsWith('.map')),
    ...withDependencies([...libraries, 'onnxruntime-node'])
      .flatMap(filesIn)
      .filter((path) => isNeeded(path, architecture)),
  ];
  const copied = (path: string, source: string): Entry => ({ path, content: readFileSync(source) });
  const { type, imports } = manifest;
  const files = [
    { path: `usr/bin/${name}`, content: filled('command'), mode: 0o755 },
    { path: conffile.slice(1), content: filled(`${half}.env`), mode: 0o640 },
    { path: `usr/lib/${name}/package.json`, content: JSON.stringify({ name, version, type, imports }) },
    copied(`usr/lib/systemd/system/${name}.service`, `systemd/${name}.service`),
    ...[...new Set(program)].map((path) => copied(`usr/lib/${name}/${path}`, path)),
    ...['CHANGELOG.md', ...filesIn('docs'), ...filesIn('examples')].map((path) =>
      copied(`usr/share/doc/${name}/${path}`, path),
    ),
    { path: `usr/share/doc/${name}/${NOTICES_FILE}`, content: noticesOf(packagesIn(program)) },
  ];
  const scripts = ['preinst', 'postinst', 'prerm', 'postrm'].map((path) => ({
    path,
    content: filled(path),
    mode: 0o755,
  }));
  const fields = {
    Package: name,
    Version: version,
    Architecture: architecture,
    Maintainer: 'Linxbox',
    Section: 'sound',
    Priority: 'optional',
    Depends: [...depends, 'systemd', 'init-system-helpers', 'passwd', 'libstdc++6'].join(', '),
    Recommends: recommends,
    // Not recommended, since Debian starts each as a service of its own.
    Suggests: suggests,
    Description: summary,
  };
  const file = join(folder, `${name}_${version}_${architecture}.deb`);
  mkdirSync(folder, { recursive: true });
  writeFileSync(file, await debOf(fields, [...scripts, { path: 'conffiles', content: `${conffile}\n` }], files));
  return file;
}

function filesIn(folder: string): string[] {
  return readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .map((path) => `${folder}/${path.replaceAll('\\', '/')}`)
    .filter((path) => statSync(path).isFile())
    .sort();
}

/** The folders of the packages that these files were bundled or copied from. */
function packagesIn(files: string[]): string[] {
  const bundled: Record<string, string[]> = JSON.parse(readFileSync(BUNDLED_FILE, 'utf8'));
  return files.flatMap((path) => bundled[path] ?? ownerOf(path, '.') ?? []);
}

/** The folders of these libraries, and of all that they load. */
function withDependencies(names: string[], from: string = ''): string[] {
  return names
    .filter((name) => !UNUSED_LIBRARIES.includes(name))
    .flatMap((name) => {
      const parents = from.split(/(?=node_modules\/)/).map((_, at, all) => all.slice(0, all.length - at).join(''));
      const folder = [...parents, ''].map((parent) => `${parent}node_modules/${name}`).find(existsSync);
      if (!folder) throw new UserError(`${name} is not installed. Run "npm ci", with optional packages.`);
      const { dependencies = {} } = JSON.parse(readFileSync(`${folder}/package.json`, 'utf8'));
      return [folder, ...withDependencies(Object.keys(dependencies), `${folder}/`)];
    });
}

function isNeeded(path: string, architecture: Architecture): boolean {
  if (path.includes('onnxruntime-node/bin/')) return path.includes(`/linux/${ARCHITECTURES[architecture]}/`);
  if (/koffi\/(build|doc|lib|src|vendor)\//.test(path))
    return path.endsWith(`/linux_${ARCHITECTURES[architecture]}/koffi.node`);
  if (/better-sqlite3\/(build|deps|src)\//.test(path)) return path.endsWith('build/Release/better_sqlite3.node');
  return /(\.c?js|package\.json)$/i.test(path) || isNoticeFile(path);
}
