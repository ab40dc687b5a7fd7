import { expect, test } from 'vitest';
import { QuietGate } from '../../../../device/voice/vad/quiet-gate.ts';

function quietOf(...runs) {
  const gate = new QuietGate();
  return runs.map(([level, count]) => Array.from({ length: count }, () => gate.isQuiet(level)));
}

test.for([0, 20, 3000])('a steady noise at %s needs no model, and a voice as loud as it does', (level) => {
  const [noise, voice] = quietOf([level, 100], [Math.max(10, level * 1.4), 20]);
  expect([noise.at(-1), voice.includes(true)]).toEqual([true, false]);
});

test("the pause after a word is still the model's to judge", () => {
  expect(quietOf([20, 100], [500, 10], [20, 12]).at(-1)).not.toContain(true);
});
