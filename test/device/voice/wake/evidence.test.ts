import { expect, test } from 'vitest';
import { evidenceOf, scoreOf } from '../../../../device/voice/wake/evidence.ts';
import { minScoreOf } from '../../../../device/voice/wake/wake-engine.ts';

const wakes = (heard, prior, isOnset = true) => scoreOf(evidenceOf(heard, prior, isOnset)) >= minScoreOf(5);
const [COMMON_WORD, NAME, GREETING] = [
  { whole: -5, first: -5 },
  { whole: -12.5, first: -12.5 },
  { whole: -25, first: -7 },
];

test.for([COMMON_WORD, NAME, GREETING])(
  'a phrase with the prior %j wakes when certain, and never by its prior',
  (prior) => {
    expect([wakes({ whole: -0.2, first: -0.1 }, prior), wakes(prior, prior)]).toEqual([true, false]);
  },
);

test('a clear greeting is not enough, and a clear name after an unclear greeting is', () => {
  expect([wakes({ whole: -15, first: 0 }, GREETING), wakes({ whole: -15, first: -6 }, GREETING)]).toEqual([
    false,
    true,
  ]);
});

test('a doubtful phrase wakes after a break, and not in the middle of talk', () => {
  expect([true, false].map((isOnset) => wakes({ whole: -6, first: -6 }, NAME, isOnset))).toEqual([true, false]);
});
