import fc from 'fast-check';
import { expect, test } from 'vitest';
import { isObject, isTooDeep, MAX_NESTING, parseJson } from '../../../src/base/json.ts';
import { forAll, json } from '../../support/property.ts';

test('a value comes back from its text, and an array that is cut short gives nothing', () =>
  forAll(fc.tuple(json, fc.nat()), ([value, cut]) => {
    const text = JSON.stringify([value]);
    expect([parseJson(text), parseJson(text.slice(0, cut % text.length))]).toEqual([[value], undefined]);
    expect(isObject(value)).toBe(text.startsWith('[{'));
  }));

test('a value is too deep when its text opens too many brackets at once', () =>
  forAll(
    fc.tuple(json, fc.array(fc.boolean(), { minLength: MAX_NESTING - 3, maxLength: MAX_NESTING + 1 })),
    ([core, layers]) => {
      const value = layers.reduce((inner, isArray) => (isArray ? [0, inner] : { a: null, inner }), core);
      let [open, most] = [0, 0];
      for (const sign of JSON.stringify(value).replace(/"(\\.|[^"\\])*"/g, '')) {
        open += '[{'.includes(sign) - ']}'.includes(sign);
        most = Math.max(most, open);
      }
      expect(isTooDeep(value)).toBe(most > MAX_NESTING);
    },
  ));
