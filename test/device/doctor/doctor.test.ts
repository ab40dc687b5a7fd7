import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { inputOf, listCards, outputOf } from '../../../device/audio/cards.ts';
import { run } from '../../support/binaries.ts';
import { startEar } from '../../support/ear.ts';
import { closedPort } from '../../support/http.ts';
import { startPlatform } from '../../support/platform.ts';
import { needs, tempDir } from '../../support/system.ts';
import { hum } from '../../support/voice.ts';

const byCheck = ({ findings }) => Object.fromEntries(findings.map(({ check, status }) => [check, status]));

test("through the API, a speaker's tone is heard, and a silent microphone is told from one that hears", async (context) => {
  needs(context, 'arecord', 'espeak-ng');
  const ear = await startEar(context);
  const ann = await (await startPlatform()).addUser('ann');
  await ann.speaker('pi', { audio: 'mpv' });
  const examined = ann.ok('POST', '/v1/devices/pi/doctor');
  await ear.hears(660);
  const fine = Object.fromEntries(
    ['node', 'mpv', 'cards', 'tone', 'espeak', 'clock', 'platform', 'token'].map((name) => [name, 'ok']),
  );
  expect(byCheck(await examined)).toEqual({ ...fine, microphone: 'failed', models: 'failed' });
  void ear.rig.speak(hum(30));
  expect(byCheck(await ann.ok('POST', '/v1/devices/pi/doctor')).microphone).toBe('ok');
});

test('with no device running, each failure has its fix', async () => {
  const doctor = async (url) => {
    const { code, stdout } = await run('linx-device', ['doctor', '--url', url, '--audio', 'mock', '--json']);
    return [
      code,
      ...JSON.parse(stdout).findings.flatMap(({ check, status, mend }) =>
        status === 'failed' ? `${check}: ${mend}` : [],
      ),
    ];
  };
  expect(await doctor(`http://127.0.0.1:${await closedPort()}/mcp`)).toEqual([
    1,
    expect.stringMatching(/^platform: check the network/),
  ]);
  expect(await doctor((await startPlatform()).mcpUrl)).toEqual([1, expect.stringMatching(/^token: pair it/)]);
});

test('a USB card is preferred, and a card is found by a word of its name', () => {
  const root = tempDir();
  const cards = [
    ['vc4hdmi', 'vc4-hdmi', 'vc4-hdmi', 'p'],
    ['Headphones', 'bcm2835_headpho', 'bcm2835 Headphones', 'p'],
    ['Device', 'USB-Audio', 'USB PnP Sound Device', 'c'],
    ['USB', 'USB-Audio', 'Jabra SPEAK 410 USB', 'pc'],
  ];
  writeFileSync(
    join(root, 'cards'),
    cards
      .map(
        ([id, driver, name], n) =>
          ` ${n} [${id.padEnd(15)}]: ${driver} - ${name}\n                      ${name} at usb-1\n`,
      )
      .join(''),
  );
  for (const [n, [, , , streams]] of cards.entries())
    for (const stream of streams) mkdirSync(join(root, `card${n}/pcm0${stream}`), { recursive: true });
  for (const name of ['PULSE_SERVER', 'XDG_RUNTIME_DIR']) vi.stubEnv(name, '');
  const all = listCards(root);
  expect([
    outputOf(undefined, all),
    outputOf(undefined, all.slice(0, 3)),
    outputOf('HDMI', all),
    outputOf('hw:3', all),
    outputOf(undefined, []),
  ]).toEqual(['plug:"dmix:CARD=USB"', 'sysdefault:CARD=Headphones', 'sysdefault:CARD=vc4hdmi', 'hw:3', undefined]);
  expect([inputOf('auto', all), inputOf('jabra', all), inputOf('auto', [])]).toEqual([
    'plughw:CARD=Device',
    'plughw:CARD=USB',
    'default',
  ]);
});
