import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { inputOf, listCards, outputOf } from '../../../device/audio/cards.ts';
import { forAll, textOf } from '../../support/property.ts';
import { tempDir } from '../../support/system.ts';

const cardsWith = (driver) =>
  fc.uniqueArray(
    fc.record({
      id: textOf('aB3_', { minLength: 1, maxLength: 15, size: 'max' }),
      driver,
      name: textOf(['USB', ' - ', ' ', '[1]', ':', '声卡']).map((name) => name.trim()),
      plays: fc.boolean(),
      records: fc.boolean(),
    }),
    { maxLength: 4, selector: ({ id }) => id.toLowerCase() },
  );

test("cards come back from the kernel's list of them", () =>
  forAll(
    fc.tuple(cardsWith(fc.constantFrom('USB-Audio', 'bcm2835_headpho', 'USB US-122L', '')), fc.nat(12)),
    ([cards, first]) => {
      const root = tempDir();
      const lines = cards.map(({ id, driver, name, plays, records }, at) => {
        const folder = join(root, `card${first + at}`);
        for (const stream of [plays && 'pcm0p', records && 'pcm10c'])
          mkdirSync(join(folder, stream || ''), { recursive: true });
        return `${String(first + at).padStart(2)} [${id.padEnd(15)}]: ${driver} - ${name}\n${' '.repeat(22)}${name} at usb-1\n`;
      });
      writeFileSync(join(root, 'cards'), lines.join('') || '--- no soundcards ---\n');
      expect(listCards(root)).toEqual(cards);
    },
    50,
  ));

test('of the cards that can do the job, the one named is chosen, or else one of the best kind', () => {
  const BEST_FIRST = ['USB-Audio', 'RPi-simple', 'bcm2835_headpho', 'vc4-hdmi'];
  for (const name of ['PULSE_SERVER', 'XDG_RUNTIME_DIR']) vi.stubEnv(name, '');
  return forAll(cardsWith(fc.constantFrom(...BEST_FIRST)), (cards) => {
    const jobs = { plays: (wanted) => outputOf(wanted, cards), records: (wanted) => inputOf(wanted ?? 'auto', cards) };
    for (const [job, deviceFor] of Object.entries(jobs)) {
      const able = cards.filter((card) => card[job]);
      const chosen = (wanted) => able.find(({ id }) => id === /CARD=(\w+)/.exec(deviceFor(wanted))?.[1]);
      // A USB card or HAT that also records may be a microphone with an empty socket.
      const onlyPlay = able.filter(({ driver, records }) => !records && BEST_FIRST.indexOf(driver) < 2);
      const best = onlyPlay.length > 0 ? onlyPlay : able;
      expect(chosen()?.driver).toBe(BEST_FIRST.find((kind) => best.some(({ driver }) => driver === kind)));
      expect(able.map(({ id }) => chosen(id.toUpperCase()))).toEqual(able);
    }
  });
});
