import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Sentences, sentencesOf } from '../../../../platform/providers/chat/sentences.ts';
import { awkwardText, cutting, forAll, textOf } from '../../../support/property.ts';

const lettersIn = (text) => text.replace(/[^\p{L}\p{N}]/gu, '');

function streamed(pieces) {
  const sentences = new Sentences();
  return [...pieces.flatMap((piece) => sentences.add(piece)), ...sentences.finish()];
}

/** What a model may write, and what of it is said. */
const part = fc.oneof(
  fc
    .constantFrom(
      'Hello there. ',
      'It costs 3.5 dollars! ',
      'Dr. Li came?\n',
      '你好。',
      '“真的？”',
      '𠮷野家，',
      'and so ',
      'a < b ',
    )
    .map((text) => [text, text]),
  fc.constantFrom(
    ['**bold** ', 'bold'],
    ['\n- item\n', 'item'],
    ['\n12. step\n', 'step'],
    ['see [the map](https://a.example/x.y?z=1) ', 'see the map'],
    ['at https://a.example/x.y?z=1 ', 'at'],
    ['🎉 ', ''],
    ['\n{"name": "a. b", "x": 1}\n', ''],
  ),
  fc
    .tuple(
      fc.constantFrom(
        ['<think>', '</think>'],
        ['<thinking>', '</thinking>'],
        ['<tool_call>', '</tool_call>'],
        ['```', '```'],
      ),
      textOf(['secret. ', '秘密。', '\n', '<', '</', '<thought>', '`x'], { maxLength: 5 }),
    )
    .map(([[open, close], inside]) => [`${open}${inside}${close}`, '']),
);

test('however the stream is cut, what is meant for the listener is said once and in order, and nothing else', () =>
  forAll(
    fc.tuple(fc.array(part), cutting),
    ([parts, cut]) => {
      const [text, said] = [0, 1].map((side) => parts.map((each) => each[side]).join(''));
      expect(lettersIn(streamed(cut(text)).join(''))).toBe(lettersIn(said));
      expect(lettersIn(sentencesOf(text).join(''))).toBe(lettersIn(said));
    },
    300,
  ));

test('a sentence is short, on one line and of whole characters, whatever the model repeats', () =>
  forAll(
    fc.tuple(awkwardText, textOf('𠮷a夜 ', { minLength: 1, maxLength: 3 }), cutting),
    ([start, run, cut]) => {
      const text = start + run.repeat(600);
      const isWrong = (sentence) =>
        sentence.length > 500 || !sentence.isWellFormed() || /\n/.test(sentence) || !lettersIn(sentence);
      expect([...sentencesOf(text), ...streamed(cut(text))].filter(isWrong)).toEqual([]);
    },
    30,
  ));

test('a long run of words loses no letter where it is cut', () =>
  forAll(
    fc.tuple(fc.nat(3), textOf('𠮷a夜 ', { minLength: 1, maxLength: 3 })),
    ([shift, run]) => {
      const text = 'a'.repeat(shift) + run.repeat(600);
      expect(lettersIn(sentencesOf(text).join(' '))).toBe(lettersIn(text));
    },
    30,
  ));
