import { writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { deviceSettings } from '../../../device/settings/settings.ts';
import { platformSettings } from '../../../platform/base/settings.ts';
import { resolveSettings } from '../../../src/cli/resolve.ts';
import { settingsOf } from '../../support/settings.ts';
import { tempDir } from '../../support/system.ts';

function fromFile(content, flags = {}, env = {}, table = platformSettings) {
  const file = join(tempDir(), 'linx.env');
  writeFileSync(file, content);
  return resolveSettings(table, { config: [file], ...flags }, env);
}

test('flags beat the environment, which beats the file', () => {
  const file = 'LINX_PORT=1\nLINX_HOST=file\nLINX_RESCAN_MINUTES=3';
  const { settings } = fromFile(file, { port: ['3'] }, { LINX_PORT: '2', LINX_HOST: 'env' });
  expect(settings).toMatchObject({ port: 3, host: 'env', rescanMinutes: 3, callsPerMinute: 600 });
});

test.for([
  ['clean', 'LINX_PORT=81\nLINX_MUSIC_DIR=/音乐/C# major\nLINX_LOG_LEVEL=warn\n'],
  ['a BOM and CRLF', '\ufeffLINX_PORT=81\r\nLINX_MUSIC_DIR=/音乐/C# major\r\nLINX_LOG_LEVEL=warn\r\n'],
  [
    'spaces, blank lines and comments',
    '\n # mine\n LINX_PORT = 81  # web\n\n\tLINX_MUSIC_DIR=/音乐/C# major \nLINX_LOG_LEVEL= warn',
  ],
  ['letter case, quotes and export', 'linx_port="81"\nexport LINX_MUSIC_DIR=\'/音乐/C# major\'\nLinx_Log_Level=WARN'],
])('an env file reads the same with %s', ([, content]) => {
  const { settings, unused } = fromFile(content);
  expect(settings).toMatchObject({ port: 81, musicDir: '/音乐/C# major', logLevel: 'warn' });
  expect(unused).toEqual([]);
});

test.for([
  ['LINX_PORT 81', /line 1 is not NAME=value/],
  ['\nLINX_HOST=“a”', /line 2: the quotes around LINX_HOST/],
  [Buffer.from('\ufeffLINX_PORT=81', 'utf16le'), /save it as UTF-8/],
  ['LINX_DATA_DIR=/x #my data', /line 1: put a space after the #/],
  ['LINX_DATA_DIR="$HOME/linx"', /line 1: variables are not expanded/],
  ['LINX_PORT=http', /LINX_PORT \(.*linx.env, line 1\) cannot be "http": use a whole number from 0 to 65535/],
])('unclear env file %# is refused with its cause', ([content, message]) => {
  expect(() => fromFile(content)).toThrow(message);
});

test('a misspelt name in the file is pointed out', () => {
  expect(fromFile('LINX_PROT=81').unused).toEqual([expect.stringMatching(/^LINX_PROT .* is no setting/)]);
});

test('single quotes keep $ and # as they are', () => {
  expect(fromFile("LINX_MUSIC_DIR='/$music #1'").settings.musicDir).toBe('/$music #1');
});

test('~ is the home folder', () => {
  expect(fromFile('LINX_MUSIC_DIR=~/Music').settings.musicDir).toBe(join(homedir(), 'Music'));
});

const readBadSettings = () =>
  settingsOf(deviceSettings, { url: 'pi', token: 'Bearer hunter2', audio: 'alsa', header: 'X-Linx-Device-Id: a' });

test('every bad setting is named at once with its fix', () => {
  expect(readBadSettings).toThrow(
    /--url cannot be "pi": use an http.*\n--token is not valid: give it alone.*\n--audio cannot be "alsa": use one of mpv, mock.*\n--header is not valid/,
  );
});

test('a bad secret is not repeated in the error', () => {
  expect(readBadSettings).not.toThrow('hunter2');
});

test('of several values, the bad one is named, with its own line', () => {
  const phrases = ['Hello Marigold', 'Hi', 'Hello Linxbox'];
  expect(() => settingsOf(deviceSettings, { wakePhrase: phrases })).toThrow('--wake-phrase cannot be "Hi"');
  expect(() => settingsOf(deviceSettings, { wakePhrase: phrases.join('\n') })).toThrow('cannot be "Hi"');
  const file = phrases.map((phrase) => `LINX_WAKE_PHRASE=${phrase}\n`).join('');
  expect(() => fromFile(file, {}, {}, deviceSettings)).toThrow('line 2) cannot be "Hi"');
  expect(() => fromFile('LINX_PORT=x\nLINX_PORT=y\nLINX_PORT=')).toThrow('line 2) cannot be "y"');
});

test.for([
  ['host', 'http://0.0.0.0'],
  ['host', '0.0.0.0:8790'],
  ['publicUrl', 'example.com'],
  ['publicUrl', 'https://example.com/?a=1'],
  ['trustProxy', 'nginx'],
  ['trustProxy', '10.0.0.0/33'],
  ['tagEncoding', 'chinese-ish'],
  ['callsPerMinute', '-1'],
  ['musicDir', 'package.json'],
])('the platform refuses %s = %s', ([key, value]) => {
  expect(() => settingsOf(platformSettings, { [key]: value })).toThrow(`cannot be "${value}"`);
});
