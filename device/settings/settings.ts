import { join } from 'node:path';
import { UserError } from '../../src/base/errors.ts';
import { logLevelSetting } from '../../src/cli/command.ts';
import * as setting from '../../src/cli/setting.ts';
import { LANGUAGES } from '../../src/language/languages.ts';
import { isTimeZone } from '../../src/linx/alarms.ts';
import { DEVICE_ID, DEVICE_ID_RULE } from '../../src/linx/protocol.ts';
import { isHeader } from '../../src/mcp/wire/headers.ts';
import { readServersFile } from './servers-file.ts';
import { voiceSettings } from './voice.ts';

/** Where a device keeps its state. With the data folder, one env file serves `linxbox` and the commands for it. */
export const placeSettings = {
  stateDir: setting.optional('dir', "the device's state and control socket (default: <data-dir>/device)", setting.path),
  dataDir: setting.withDefault('dir', 'where the default state and models are', setting.path, setting.DEFAULT_DATA_DIR),
};

export function stateDirOf({ stateDir, dataDir }: setting.Settings<typeof placeSettings>): string {
  return stateDir ?? join(dataDir, 'device');
}

export const serversSetting = setting.optional(
  'file',
  'an mcpServers file of local MCP servers to offer',
  readServersFile,
);

/** What a device is like, wherever its server is. */
export const speakerSettings = {
  deviceId: setting.optional(
    'id',
    'this device (default: its MAC address, or with mock audio a stored random id)',
    setting.matching(DEVICE_ID, DEVICE_ID_RULE),
  ),
  audio: setting.withDefault('player', 'mpv, or mock for no sound', setting.oneOf(['mpv', 'mock']), 'mpv'),
  speaker: setting.optional('card', 'a card by name, or an ALSA device (default: the best, and USB first)', String),
  mockTrackSeconds: setting.withDefault('n', 'how long the mock plays a track', setting.numberIn(0, 86_400), '30'),
  events: setting.toggle('print events on stdout, one JSON object a line'),
  header: setting.secret(setting.repeated('header', '"Name: value" to send to the server; repeatable', parseHeader)),
  language: setting.optional('language', `${LANGUAGES.join(' or ')} (default: the locale's)`, setting.oneOf(LANGUAGES)),
  timeZone: setting.optional('zone', "for alarms, such as Asia/Shanghai (default: the system's)", parseTimeZone),
  servers: serversSetting,
  ...voiceSettings,
};

export const deviceSettings = {
  url: setting.optional(
    'url',
    "the server's MCP event stream (default: the platform that it pairs with)",
    setting.httpUrl('http://192.168.1.20:8790/mcp'),
  ),
  token: setting.secret(
    setting.optional('token', 'the device token (default: the one that it gets by pairing)', setting.bareToken),
  ),
  ...placeSettings,
  ...speakerSettings,
  logLevel: logLevelSetting('info'),
};

export type DeviceSettings = setting.Settings<typeof deviceSettings>;

export const jsonSetting = setting.toggle('print JSON');

function parseTimeZone(text: string): string {
  if (!isTimeZone(text)) throw new UserError('use a name such as Asia/Shanghai or Europe/London');
  return new Intl.DateTimeFormat('en', { timeZone: text }).resolvedOptions().timeZone;
}

function parseHeader(text: string): [string, string] {
  const [, name = '', value = ''] = /^([^:]*?)\s*:\s*(.*)$/.exec(text) ?? [];
  if (!isHeader(name, value)) throw new UserError('write it as "Name: value", in ASCII');
  if (/^x-linx-(device|session)-id$/i.test(name)) {
    throw new UserError('the device sends that header itself. --device-id sets its id');
  }
  return [name, value];
}
