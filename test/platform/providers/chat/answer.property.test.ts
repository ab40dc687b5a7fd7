import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Answer } from '../../../../platform/providers/chat/answer.ts';
import { isObject } from '../../../../src/base/json.ts';
import { awkwardText, cutting, damaged, forAll, json } from '../../../support/property.ts';

function answerTo(deltas) {
  const answer = new Answer();
  const heard = deltas.map((delta) => answer.add(delta)).join('');
  return { heard, ...answer.finish() };
}

const calls = fc.array(
  fc.record({
    name: fc.constantFrom('play', 'play_music', 'stop'),
    args: fc.dictionary(fc.constantFrom('a', 'b'), json).map((args) => JSON.parse(JSON.stringify(args))),
  }),
  { maxLength: 4 },
);

/** How servers stream one call, given its place, its name and the pieces of its arguments. */
const DIALECTS = {
  'an id first, then pieces by index': (index, name, pieces) => [
    { index, id: `c${index}`, function: { name, arguments: '' } },
    ...pieces.map((piece) => ({ index, function: { arguments: piece } })),
  ],
  'the id and name in every piece': (index, name, pieces) =>
    pieces.map((piece) => ({ index, id: `c${index}`, function: { name, arguments: piece } })),
  'the name in two pieces': (index, name, pieces) => [
    { index, id: `c${index}`, function: { name: name.slice(0, 2) } },
    { index, id: '', function: { name: name.slice(2), arguments: pieces.join('') } },
  ],
  'every index 0': (index, name, pieces) => [
    { index: 0, id: `c${index}`, function: { name, arguments: pieces.join('') } },
  ],
  'one id for all': (index, name, pieces) => [{ index, id: 'c', function: { name, arguments: pieces.join('') } }],
  'no id or index': (_index, name, pieces) => [{ function: { name, arguments: JSON.parse(pieces.join('')) } }],
};

test.for(Object.keys(DIALECTS))('an answer with %s is put together as it was meant', (dialect) =>
  forAll(
    fc.tuple(awkwardText, awkwardText, calls, cutting),
    ([text, thought, meant, cut]) => {
      const parts = meant.flatMap(({ name, args }, index) => DIALECTS[dialect](index, name, cut(JSON.stringify(args))));
      const { heard, calls, message } = answerTo([
        ...cut(thought).map((piece) => ({ content: null, reasoning_content: piece })),
        ...cut(text).map((content) => ({ content, reasoning_content: null })),
        ...parts.map((part) => ({ tool_calls: [part] })),
      ]);
      expect([heard, message.content, message.reasoning_content ?? '']).toEqual([text, text, thought]);
      expect(calls.map(({ name, args }) => ({ name, args }))).toEqual(meant);
      expect(new Set(calls.map(({ id }) => id)).size).toBe(meant.length);
    },
    50,
  ),
);

test('whatever a server sends, the message for the next request is one that servers take', () => {
  const delta = {
    role: 'assistant',
    content: 'a',
    tool_calls: [{ index: 0, id: 'c', type: 'function', function: { name: 'f', arguments: '{"a":1}' } }],
  };
  return forAll(
    fc.array(damaged(delta).filter(isObject), { maxLength: 4 }),
    (deltas) => {
      const { calls, message } = answerTo(deltas);
      expect(message).toMatchObject({ role: 'assistant', content: expect.any(String) });
      expect(
        (message.tool_calls ?? []).map(({ id, type, function: { name, arguments: text } }) => [
          id,
          type,
          name,
          JSON.parse(text),
        ]),
      ).toEqual(calls.map(({ id, name, args }) => [id, 'function', name, args ?? {}]));
      expect(new Set(calls.filter(({ id, name }) => id && name).map(({ id }) => id)).size).toBe(calls.length);
    },
    200,
  );
});
