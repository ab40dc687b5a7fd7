import { expect, test } from 'vitest';
import { Sentences, sentencesOf } from '../../../../platform/providers/chat/sentences.ts';

test.for([
  ['<think>x. y</think>你好', ['你好']],
  ['你好。今天晴！“真的？”对', ['你好。', '今天晴！', '“真的？”', '对']],
  ['Dr. Li paid 3.5 dollars, e.g. today. Really?! Yes', ['Dr. Li paid 3.5 dollars, e.g. today.', 'Really?!', 'Yes']],
  ['# Plan\n1. **Boil** it\n- add `salt`, 2 * 3 pinches 🎉\n---\n', ['Plan', 'Boil it', 'add salt, 2 * 3 pinches']],
  ['See [the map](https://a.example/?q=1) or https://b.example/x?y=1. 见www.c.example吧', ['See the map or.', '见吧']],
  ['Here:\n```js\nx(). y\n```\nDone <tool_call>{"a": 1}</tool_call>', ['Here:', 'Done']],
  ['{"name": "a", "text": "One. Two"}\n{\n  "a": [1]\n}', []],
  ['<tool_response> Sunny. </tool_response>', ['Sunny.']],
  ['Done {"a":1} ok.', ['Done ok.']],
  ['thinking on</think>Hi', ['Hi']],
  ['Hi <think>never closed', ['Hi']],
  ['1 < 2, and snake_case stays', ['1 < 2, and snake_case stays']],
])('%j is said as %j, however it is split', ([text, said]) => {
  expect(sentencesOf(text)).toEqual(said);
  for (const size of [1, 2, 3, 7]) {
    const sentences = new Sentences();
    const pieces = text.match(new RegExp(`[^]{1,${size}}`, 'gu'));
    const heard = [...pieces.flatMap((piece) => sentences.add(piece)), ...sentences.finish()];
    expect(heard.join('')).toBe(said.join(''));
  }
});

test('a stuck model that repeats one mark says nothing', () => {
  expect(sentencesOf(`${'!'.repeat(20_000)}`)).toEqual([]);
});

test('a text with no end is cut', () => {
  expect(new Sentences().add('word '.repeat(250)).map(({ length }) => length)).toEqual([499, 499]);
});

function afterPause(text) {
  const sentences = new Sentences();
  return [...sentences.add(text), ...sentences.pause()];
}

test('a pause ends a sentence that looks whole', () => {
  expect(afterPause('One moment.')).toEqual(['One moment.']);
});

test.for(['It is 3.', 'See https://a.', 'And'])('a pause does not end %j', (text) => {
  expect(afterPause(text)).toEqual([]);
});
