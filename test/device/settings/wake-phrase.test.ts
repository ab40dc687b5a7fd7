import { expect, test } from 'vitest';
import { namesAny, parseWakePhrase } from '../../../device/settings/wake-phrase.ts';

test.for([
  ['  hey,   JARVIS! ', 'Hey Jarvis'],
  ['你好， 小智。', '你好小智'],
  ['ｏｋａｙ ｃｏｍｐｕｔｅｒ', 'Okay Computer'],
  ['OFF', 'off'],
])('the wake phrase %j is %j', ([typed, phrase]) => {
  expect(parseWakePhrase(typed)).toBe(phrase);
});

test.for([
  ['hey', /2 to 8 syllables/],
  ['小智', /3 to 8 syllables/],
  ['hello '.repeat(5), /2 to 8 syllables/],
  ['hello r2d2', /numbers spelt out/],
  ['привет друг', /English or Chinese/],
])('the wake phrase %j is refused', ([typed, cause]) => {
  expect(() => parseWakePhrase(typed)).toThrow(cause);
});

test("a reply that holds the speaker's name is known as such", () => {
  const names = (text) => namesAny(text, ['Hello Linxbox', '你好小灵']);
  expect(['Say "hello, LINXBOX".', "Hi, I'm Linx box", '我是小灵。', 'Hello there', '你好'].map(names)).toEqual([
    true,
    true,
    true,
    false,
    false,
  ]);
});

test.for(['Jarvis', 'Hey Maya', 'Hi Leo', 'Hey Mia', 'Hey Zoe'])('%s is long enough', (phrase) => {
  expect(parseWakePhrase(phrase)).toBe(phrase);
});
