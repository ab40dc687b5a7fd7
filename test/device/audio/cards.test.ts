import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { inputOf, listCards, outputOf } from '../../../device/audio/cards.ts';
import { tempDir } from '../../support/system.ts';

/** A Pi with HDMI, a jack, a USB microphone and a USB speakerphone. */
function piCards() {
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
  return listCards(root);
}

test('a USB card is preferred', () => {
  const all = piCards();
  expect([outputOf(undefined, all), inputOf('auto', all)]).toEqual(['plug:"dmix:CARD=USB"', 'plughw:CARD=Device']);
});

test.for([
  { id: 'DAC', driver: 'RPi-simple' },
  { id: 'DAC', driver: 'USB-Audio' },
])('a card that only plays, %o, beats a USB microphone with a headphone socket', (dac) => {
  const all = [...piCards(), { ...dac, name: 'DAC', plays: true, records: false }];
  expect(outputOf(undefined, all)).toBe('plug:"dmix:CARD=DAC"');
});

test('the jack is preferred to HDMI', () => {
  expect(outputOf(undefined, piCards().slice(0, 3))).toBe('sysdefault:CARD=Headphones');
});

test('a card is found by a word of its name', () => {
  const all = piCards();
  expect([outputOf('HDMI', all), inputOf('jabra', all)]).toEqual(['sysdefault:CARD=vc4hdmi', 'plughw:CARD=USB']);
});

test("a name that is no card's is passed to ALSA", () => {
  expect(outputOf('hw:3', piCards())).toBe('hw:3');
});

test("with no cards, the system's default is used", () => {
  const none = piCards().slice(0, 0);
  expect([outputOf(undefined, none), inputOf('auto', none)]).toEqual([undefined, 'default']);
});
