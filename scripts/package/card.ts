import {
  copyFileSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { parseDocument } from 'yaml';
import { DEFAULT_WAKE_MODEL, deviceModels } from '../../device/settings/voice.ts';
import { messageOf, UserError } from '../../src/base/errors.ts';
import { readText } from '../../src/base/files.ts';
import { isObject, type JsonObject } from '../../src/base/json.ts';
import type { Language } from '../../src/language/languages.ts';
import { loadedFilesOf } from '../../src/speech/installed.ts';
import { withInstallCommand } from './user-data.ts';

export const CARD_MODELS: string[] = deviceModels({ wakeModel: DEFAULT_WAKE_MODEL });

export interface Card {
  /** The boot partition. */
  boot: string;
  deb: string;
  modelsDir: string | undefined;
  language: Language | undefined;
  url: URL | undefined;
  mirror: URL | undefined;
}

/** Gives the new `user-data`. It writes nothing, so a wrong folder is refused before any slow work. */
export function inspectCard(boot: string): string {
  if (!['config.txt', 'cmdline.txt'].every((name) => existsSync(join(boot, name))))
    throw new UserError(
      `${boot} is not a Pi's boot partition: it has no config.txt and cmdline.txt. Name the drive called bootfs.`,
    );
  if (!existsSync(join(boot, 'kernel8.img')))
    throw new UserError('This card has no 64-bit kernel. Write Raspberry Pi OS Lite (64-bit).');
  if (!existsSync(join(boot, 'meta-data')))
    throw new UserError('This card has no cloud-init files. Write Raspberry Pi OS Trixie, from October 2025 or later.');
  const file = join(boot, 'user-data');
  try {
    return withInstallCommand(existsSync(file) ? readText(file) : '');
  } catch (error) {
    throw new UserError(`${file} is left as it is: ${messageOf(error)}.`);
  }
}

/**
 * What Imager has not set on the card, in sentences. Imager 1 takes a user and a Wi-Fi network, but leaves Trixie's
 * files as commented samples.
 */
export function missingSettings(boot: string): string[] {
  const read = (name: string): JsonObject => {
    const value = existsSync(join(boot, name))
      ? parseDocument(readText(join(boot, name)), { version: '1.1', uniqueKeys: false }).toJS()
      : undefined;
    return isObject(value) ? value : {};
  };
  const [{ user, users }, config] = [read('user-data'), read('network-config')];
  const { wifis } = isObject(config.network) ? config.network : config;
  const hasUser = [user, users].flat().some((each) => each && each !== 'default');
  const missing = [
    ...(hasUser ? [] : ['No user is set, so you will not be able to log in.']),
    ...(isObject(wifis) && Object.keys(wifis).length > 0 ? [] : ['No Wi-Fi is set, so only Ethernet will work.']),
  ];
  return missing.length > 0
    ? [...missing, 'To set that, write the card again with Raspberry Pi Imager 2. Version 1 cannot.']
    : [];
}

/** `user-data` is written last, so a card that filled up still boots as Imager left it. */
export function prepareCard({ boot, deb, modelsDir, language, url, mirror }: Card): void {
  const [userData, folder] = [inspectCard(boot), join(boot, 'linxbox')];
  if (!/^linx-device_.*_arm64\.deb$/.test(basename(deb)) || !existsSync(deb))
    throw new UserError(`--deb must name the linx-device_…_arm64.deb that "npm run package" builds, not ${deb}.`);
  const copy = (from: string, to: string): void => {
    mkdirSync(dirname(join(folder, to)), { recursive: true });
    copyFileSync(from, join(folder, `${to}.partial`));
    renameSync(join(folder, `${to}.partial`), join(folder, to));
  };
  try {
    copy('scripts/package/card/install.sh', 'install.sh');
    copy(deb, basename(deb));
    for (const old of readdirSync(folder))
      if (/^linx-device_.*\.deb$/.test(old) && old !== basename(deb)) rmSync(join(folder, old));
    for (const name of modelsDir ? CARD_MODELS.flatMap(loadedFilesOf) : [])
      copy(join(modelsDir ?? '', name), join('models', name));
    if (mirror) writeFileSync(join(folder, 'mirror.txt'), `${mirror}\r\n`);
    writeSettings(join(boot, 'linx.env'), { LINX_LANGUAGE: language, LINX_URL: url?.href });
    writeFileSync(join(boot, 'user-data'), userData);
  } catch (error) {
    throw new UserError(
      `The card could not be written: ${messageOf(error)}. Check that it is writable, and has 150 MB free.`,
    );
  }
}

/** One that is there keeps its other lines. */
function writeSettings(file: string, given: Record<string, string | undefined>): void {
  let text = existsSync(file)
    ? readText(file)
    : readFileSync('scripts/package/debian/device.env', 'utf8').replaceAll('\n', '\r\n');
  for (const [name, value] of Object.entries(given)) {
    if (value === undefined) continue;
    const line = [`^\\s*(export\\s+)?${name}\\s*=[^\r\n]*(?![^]*^\\s*${name}\\s*=)`, `^#${name}=[^\r\n]*`]
      .map((source) => new RegExp(source.replaceAll('\\s', '[ \\t]'), 'im'))
      .find((pattern) => pattern.test(text));
    text = line ? text.replace(line, () => `${name}=${value}`) : `${text.trimEnd()}\r\n${name}=${value}\r\n`;
  }
  writeFileSync(file, text);
}
