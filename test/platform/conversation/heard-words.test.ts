import { expect, test } from 'vitest';
import { endingOf, SENSE } from '../../../platform/conversation/heard-words.ts';

test.for([
  ['', 'empty'],
  ['Stop.', 'whole'],
  ['Set a timer for 10 minutes.', 'whole'],
  ['What time is it?', 'whole'],
  ['音量调到30。', 'whole'],
  ['Set a timer for 10 minutes,', 'open'],
  ['Set a timer.', 'open'],
  ['Wake me up at 7.', 'open'],
  ['Play Yesterday.', 'open'],
  ['Tell me about the moon.', 'open'],
  ['What is this for?', 'open'],
  ['Set a timer for', 'unfinished'],
  ['Remind me to.', 'unfinished'],
  ['Tell me about...', 'unfinished'],
  ['把音量调到。', 'unfinished'],
])('%j is %s', ([words, ending]) => {
  expect(endingOf(words, 'en')).toBe(ending);
});

test.for([
  ['pause', true],
  ['what song is this', true],
  ['force', false],
  ['yes', false],
  ['be yourself again', false],
  ['cancel all my alarms', false],
  ['delete the playlist jazz', false],
  ['open the garage door', false],
  ['announce that dinner is ready', false],
])('%j may take the place of likelier words: %s', ([words, may]) => {
  expect(SENSE.isHarmlessCommand(words)).toBe(may);
});

test('an answer to a question is never heard again as a command', () => {
  expect(['No.', 'Yes.', '不用'].map(SENSE.isUnderstood)).toEqual([true, true, true]);
});
