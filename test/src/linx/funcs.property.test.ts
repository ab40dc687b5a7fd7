import fc from 'fast-check';
import { expect, test } from 'vitest';
import { isObject, parseJson } from '../../../src/base/json.ts';
import { funcArguments, funcsOf, funcsResult, refusalOf, wordsOf } from '../../../src/linx/funcs.ts';
import { awkwardText, damaged, forAll, json, mutated } from '../../support/property.ts';

const ARGUMENTS = {
  linx_play: { audio_url: 'http://127.0.0.1/a.mp3', title: 'A' },
  change_role: { role_prompt: 'pirate' },
  linx_volume: { level: 5 },
  linx_alarm: { id: 'a', at: 'PT5M', label: 'Up', repeat: ['sun', 'mon'] },
  linx_alarm_cancel: { id: 'a' },
  linx_configure: { language: 'zh', time_zone: 'Asia/Shanghai', wake_phrases: ['Hello Marigold'] },
};

test('a result gives back its funcs, and says its message but never its JSON', () =>
  forAll(
    fc.tuple(fc.array(fc.record({ name: awkwardText, arguments: json }), { maxLength: 3 }), awkwardText),
    ([funcs, message]) => {
      const result = funcsResult(funcs, message);
      expect([funcsOf(result), refusalOf(result), wordsOf(result)]).toEqual([funcs, undefined, message.trim()]);
    },
  ));

test('a spoilt result still gives a list and a text, and no funcs from its text', () => {
  const whole = funcsResult([{ name: 'linx_stop' }], 'Done');
  const bytes = mutated(fc.constant(JSON.stringify(whole))).map((bytes) => parseJson(bytes.toString()));
  return forAll(
    fc.oneof(damaged(whole), bytes).filter(isObject),
    (result) => {
      expect([funcsOf(result), wordsOf(result)]).toEqual([expect.any(Array), expect.any(String)]);
      expect(funcsOf({ ...result, structuredContent: undefined })).toEqual([]);
    },
    300,
  );
});

test('spoilt arguments are refused with a cause, or are read the same way twice', () =>
  forAll(
    fc.constantFrom(...Object.keys(ARGUMENTS)).chain((name) => fc.tuple(fc.constant(name), damaged(ARGUMENTS[name]))),
    ([name, given]) => {
      const { data, error } = funcArguments[name].safeParse(given);
      if (error) expect(error.issues[0].message).toMatch(/\w/);
      else expect(funcArguments[name].parse(data)).toEqual(data);
    },
    500,
  ));
