import { writeFileSync } from 'node:fs';
import { validateHeaderName, validateHeaderValue } from 'node:http';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { checkSettings } from '../../../device/commands/check/settings.ts';
import { pipeSettings } from '../../../device/commands/pipe-settings.ts';
import { deviceSettings } from '../../../device/settings/settings.ts';
import { envName, flagName, resolveSettings } from '../../../src/cli/resolve.ts';
import { anyCase, awkwardText, blanks, forAll, json, textOf, unlessRefused } from '../../support/property.ts';
import { settingsOf } from '../../support/settings.ts';
import { tempDir } from '../../support/system.ts';

const meaning = (key, value, text = fc.constant(String(value))) => text.map((written) => ({ key, value, written }));
const setting = fc.oneof(
  fc.nat(864_000).chain((tenths) => meaning('mockTrackSeconds', tenths / 10)),
  fc.constantFrom('mpv', 'mock').chain((audio) => meaning('audio', audio, anyCase(audio))),
  fc.constantFrom('true', 'yes', 'on', '1').chain((word) => meaning('events', true, anyCase(word))),
  fc.constantFrom('false', 'no', 'off', '0').chain((word) => meaning('events', false, anyCase(word))),
  fc.nat(27).chain((n) =>
    meaning(
      'button',
      `GPIO${n}`,
      fc.constantFrom('', 'gpio ', 'GPIO').chain((word) => anyCase(word + n)),
    ),
  ),
  meaning('timeZone', 'Asia/Shanghai', anyCase('Asia/Shanghai')),
  textOf('aZ09_-#$"', { minLength: 1 }).chain((token) => meaning('token', token)),
);

test('a value means the same as a flag, in the environment and in a file, and the first of those wins', () => {
  const file = join(tempDir(), 'linx.env');
  return forAll(fc.tuple(setting, fc.nat(2), blanks, blanks), ([{ key, value, written }, place, before, after]) => {
    // Those before its place are blank, and those after it would be refused.
    const [flag, variable, line] = [0, 1, 2].map(
      (at) => before + (at < place ? '' : at === place ? written : '? ?') + after,
    );
    writeFileSync(file, `${envName(key)}='${line}'`);
    const { settings, given } = resolveSettings(
      deviceSettings,
      { [key]: [flag], config: [file] },
      { [envName(key)]: variable },
    );
    expect([settings[key], [...given]]).toEqual([value, [key]]);
  });
});

test('any text for any setting is taken, or refused by the name of its flag, and a secret is not repeated', () => {
  const all = [deviceSettings, checkSettings, pipeSettings].flatMap((table) => Object.entries(table));
  const start = fc.constantFrom('', 'http://', 'ws://', 'a: ', '1', 'tool {');
  return forAll(
    fc.tuple(fc.constantFrom(...all), start, awkwardText),
    ([[key, setting], start, rest]) => {
      const read = () => settingsOf({ [key]: setting }, { [key]: `${start}${rest}${setting.secret ? 'hunter2' : ''}` });
      if (unlessRefused(read)) return;
      expect(read).toThrow(`${flagName(key)} ${setting.secret ? 'is not valid' : 'cannot be'}`);
      expect(read).not.toThrow('hunter2');
    },
    400,
  );
});

test('headers come back as written, whether repeated or a line each', () => {
  const header = fc.tuple(
    textOf('aZ9-_', { minLength: 1 }),
    fc.string().map((value) => value.trim()),
  );
  return forAll(fc.tuple(fc.array(header), blanks, fc.constantFrom('\n', '\r\n', '\n\n')), ([headers, gap, end]) => {
    const lines = headers.map(([name, value]) => ['', name, ':', value, ''].join(gap));
    for (const header of [lines, lines.join(end)])
      expect(settingsOf(deviceSettings, { header }).header).toEqual(headers);
  });
});

test('a header that is taken is one that Node will send', () =>
  forAll(
    fc.tuple(fc.oneof(fc.constant('X-Key'), awkwardText), awkwardText),
    (parts) => {
      for (const [name, value] of unlessRefused(() => settingsOf(deviceSettings, { header: parts.join(':') }))
        ?.header ?? [])
        expect(() => [validateHeaderName(name), validateHeaderValue(name, value)]).not.toThrow();
    },
    300,
  ));

test('--call gives back its tool and its arguments', () =>
  forAll(fc.tuple(textOf('a_播放', { minLength: 1 }), blanks, json, awkwardText), ([name, gap, value, text]) =>
    expect(settingsOf(checkSettings, { call: name + gap + JSON.stringify({ value, text }) }).call).toEqual([
      [name, { value, text }],
    ]),
  ));
