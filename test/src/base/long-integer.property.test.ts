import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readJson } from '../../../src/base/json.ts';
import { writeJson } from '../../../src/base/long-integer.ts';
import { forAll } from '../../support/property.ts';

test('any integer is written as it was read, beside any other JSON', async () => {
  const integers = fc.bigInt({ min: -(10n ** 30n), max: 10n ** 30n });
  await forAll(fc.tuple(integers, fc.jsonValue({ maxDepth: 3 })), ([integer, other]) => {
    const text = `{"id":${integer},"quoted":"\\" ${integer}","all":[${integer},${JSON.stringify(other)}]}`;
    expect(writeJson(readJson(text))).toBe(text);
  });
});

test('a number that loses no digits, or is no integer, stays a number', () => {
  expect(readJson('[10000000000000000, 0.12345678901234567890, 1234567890123456789e-3]')).toEqual([
    1e16, 0.12345678901234568, 1234567890123456.8,
  ]);
});

test('plain JSON.stringify gives the digits as a string', () => {
  expect(JSON.stringify(readJson('{"id": 1234567890123456789}'))).toBe('{"id":"1234567890123456789"}');
});
