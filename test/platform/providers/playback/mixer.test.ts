import { expect, test } from 'vitest';
import { Mixer } from '../../../../platform/providers/playback/mixer.ts';

const sound = (samples) => Buffer.from(new Int16Array(samples).fill(10_000).buffer);
const silentIn = (frame) => frame.filter((sample) => sample === 0).length;

test('speech that is decoded late gets no silence in its middle', () => {
  const mixer = new Mixer();
  mixer.speech.write(sound(700), () => {});
  expect(silentIn(mixer.take(480))).toBe(0);
  expect(mixer.take(480)).toBeUndefined();
  mixer.speech.write(sound(300), () => {});
  expect(silentIn(mixer.take(480))).toBe(0);
  mixer.speech.write(sound(0), () => {}, 0);
  expect(silentIn(mixer.take(480))).toBe(440);
  expect(mixer.take(480)).toBeUndefined();
});
