import { resolve } from 'node:path';
import { Command } from 'commander';
import { VERSION } from '../../src/base/version.ts';
import { runProgram, withSettings } from '../../src/cli/command.ts';
import * as setting from '../../src/cli/setting.ts';
import { LANGUAGES } from '../../src/language/languages.ts';
import { pull } from '../../src/speech/pull.ts';
import { CARD_MODELS, inspectCard, missingSettings, prepareCard } from './card.ts';
import { ARCHITECTURES, type Architecture, writePackage } from './packages.ts';

/** npm runs scripts in the project's folder, not where the user stands. */
function typedPath(text: string): string {
  return setting.pathFrom(process.env.INIT_CWD ?? '.', text);
}

/** Its default is in the project. */
function folder(help: string, fallback: string): setting.Setting<string> {
  return setting.withDefault('dir', help, typedPath, resolve(fallback));
}

/** The time makes each build newer than the last, so that a Pi installs it. */
const version = `${VERSION}+${new Date().toISOString().replace(/\D/g, '').slice(0, 14)}`;
const out = folder('where the packages go', 'packages');
const program = new Command('npm run');

withSettings(program.command('package').description('build the Debian packages'), { out }, async ({ settings }) => {
  for (const architecture of Object.keys(ARCHITECTURES) as Architecture[]) {
    const build = { architecture, version, folder: settings.out };
    console.log(await writePackage({ ...build, half: 'device' }));
    if (process.platform === 'linux' && process.arch === ARCHITECTURES[architecture])
      console.log(await writePackage({ ...build, half: 'platform' }));
  }
});

withSettings(
  program
    .command('card <boot-folder>')
    .description('prepare a card that has Raspberry Pi OS Lite (Trixie, 64-bit) on it'),
  {
    language: setting.optional('language', 'zh or en', setting.oneOf(LANGUAGES)),
    url: setting.optional(
      'url',
      "the platform's /mcp (default: found by mDNS)",
      setting.httpUrl('http://192.168.1.20:8790/mcp'),
    ),
    mirror: setting.optional('url', 'a mirror of Debian', setting.httpUrl('https://mirrors.example.com/debian')),
    deb: setting.optional('file', 'a device package that is already built', typedPath),
    modelsDir: folder("where the device's models are fetched to", '.cache/models'),
    withoutModels: setting.toggle('leave the wake phrase out'),
    out,
  },
  async ({ settings }, [given = '']) => {
    const boot = typedPath(given.replace(/^([a-z]:)$/i, '$1/'));
    inspectCard(boot);
    const modelsDir = settings.withoutModels ? undefined : settings.modelsDir;
    if (modelsDir) await pull(CARD_MODELS, { modelsDir, dataDir: '' });
    const deb =
      settings.deb ?? (await writePackage({ half: 'device', architecture: 'arm64', version, folder: settings.out }));
    prepareCard({ ...settings, boot, deb, modelsDir });
    const missing = missingSettings(boot);
    console.log(missing.length > 0 ? `Linxbox is on the card. ${missing.join(' ')}` : 'The card is ready.');
    console.log('Eject it, and boot the Pi. When it has installed, it says a pairing code.');
  },
);

await runProgram(program);
