import { expect, test } from 'vitest';
import { endOfSpeech, withoutLongPauses } from '../../../src/listening/end-of-speech.ts';

/** S is the user, s a far voice, and a dot silence. */
const framesOf = (text) => [...text].map((mark) => ({ isSpeech: mark !== '.', level: { S: 1000, s: 20 }[mark] ?? 1 }));

test.for([
  ['..SSSS...', undefined],
  ['..SSSS....', 10],
  ['..SSS...SSS......', 15],
  ['.........', 'never'],
  ['.S.......', 'never'],
  ['.......SSSS....', 15],
  ['SSSSssssssss', 8],
  ['ssss....', 8],
  ['S'.repeat(40), 30],
])('%s ends at %s', ([text, end]) => {
  const progress = endOfSpeech(framesOf(text), { timeout: 8, silenceAfter: () => 4, maxLength: 30 });
  expect(progress === 'never' ? progress : progress.end).toBe(end);
});

const WITH_PAUSES = framesOf(`SSS${'.'.repeat(100)}SSS${'.'.repeat(100)}`);

test('a long pause is shortened', () => {
  expect(withoutLongPauses(WITH_PAUSES).length).toBeLessThan(50);
});

test('shortening pauses loses no speech', () => {
  expect(withoutLongPauses(WITH_PAUSES).filter(({ isSpeech }) => isSpeech)).toHaveLength(6);
});
