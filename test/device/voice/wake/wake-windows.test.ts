import { expect, test } from 'vitest';
import { WakeWindows } from '../../../../device/voice/wake/wake-windows.ts';

function windowsFor(text, isSlow = false) {
  const [windows, taken] = [new WakeWindows([4]), []];
  for (const [at, mark] of [...text].entries()) {
    windows.add(at, { isSpeech: mark !== '.', level: { S: 1000, s: 200 }[mark] ?? 1 });
    if (!isSlow || at === text.length - 1)
      for (let next = windows.take(); next; next = windows.take()) taken.push(next);
  }
  return taken;
}

test('silence and clicks cost no checks', () => {
  expect(windowsFor(`${'.'.repeat(100)}SSS${'.'.repeat(100)}`)).toEqual([]);
});

test('a phrase alone is checked as soon as it ends', () => {
  expect(windowsFor(`${'.'.repeat(20)}${'S'.repeat(30)}${'.'.repeat(99)}`)).toMatchObject([
    { from: 4, to: 56, isClosed: true, isOnset: true },
  ]);
});

const MINUTE_OF_TALK = 'S'.repeat(1875);

test('unbroken talk is checked less than once a second', () => {
  expect(windowsFor(MINUTE_OF_TALK).length / 60).toBeCloseTo(0.65, 1);
});

test('a slow machine drops the checks that it is late for', () => {
  expect(windowsFor(MINUTE_OF_TALK, true).length).toBeLessThan(5);
});

test('no window reaches from earlier talk, across a gap, into the phrase', () => {
  const windows = windowsFor(`${'S'.repeat(10)}${'.'.repeat(25)}${'S'.repeat(30)}${'.'.repeat(99)}`);
  expect(windows.filter(({ to }) => to > 35).map(({ from }) => from)).toEqual([19]);
});

test('a voice that rises over a television opens a window where it begins', () => {
  const windows = windowsFor(`${'s'.repeat(110)}${'S'.repeat(30)}${'s'.repeat(99)}`);
  expect(windows.filter(({ isOnset }) => isOnset).map(({ from }) => from)).toEqual([-16, 94]);
});
