import fc from 'fast-check';
import { expect, test } from 'vitest';
import { calculate } from '../../../../platform/services/calculator/arithmetic.ts';
import { convertUnits } from '../../../../platform/services/calculator/units.ts';
import { expectTalk, house } from '../../../support/house.ts';
import { forAll } from '../../../support/property.ts';

test.for([
  ['en', 'what is 2 plus 3 times 4', 14],
  ['en', 'twenty-five divided by two point five', 10],
  ['en', 'square root of two thousand and twenty five', 45],
  ['en', 'what is 15% of 1,200', 180],
  ['en', 'subtract 4 from ten', 6],
  ['en', 'minus three times 2', -6],
  ['en', '2 to the power of 10', 1024],
  ['en', 'half of 9', 4.5],
  ['en', '11/2', 5.5],
  ['en', '3 x 4', 12],
  ['en', '5 million divided by 2', 2_500_000],
  ['en', 'what is 7', undefined],
  ['en', 'I have 3 cats, so what is 2 plus 2', undefined],
  ['zh', '一百二乘以两', 240],
  ['zh', '三万五除以七', 5000],
  ['zh', '帮我算一算3的平方减去根号4', 7],
  ['zh', '45与53的差', -8],
  ['zh', '二百的百分之十五', 30],
  ['zh', '二十二点五加零点五', 23],
])('%s "%s" is %s', ([language, question, value]) => {
  expect(calculate(question, language)).toBe(value);
});

test.for([
  ['en', 'how many feet are in a mile', 5280],
  ['en', 'minus 40 celsius in fahrenheit', -40],
  ['en', 'five feet ten inches in cm', 177.8],
  ['en', 'how many ounces in half a cup', 4],
  ['en', '100 km/h in mph', 62.137],
  ['zh', '一千克是多少两', 20],
  ['zh', '半斤等于多少克', 250],
  ['zh', '五公里是多少千米', 5],
  ['zh', '华氏212度是多少摄氏度', 100],
])('%s "%s" converts to %s', ([language, question, value]) => {
  expect(convertUnits(question, language).value).toBeCloseTo(value);
});

test('answers and refusals are sentences', async () => {
  await expectTalk(
    await house(),
    `what's 12 times 7 → That is 84.
    三加五等于几 → 等于8。
    what is 0.1 plus 0.2 → That is 0.3.
    how many grams in an ounce → 1 ounce is 28.35 grams.
    what is 1 divided by 0 → That has no answer that I can give.
    how many miles in a kilo → Those two units measure different things.`,
  );
});

test('any jumble of numbers and signs gives a number or nothing', async () => {
  const piece = fc.constantFrom(
    ...'1 0.5 99999999999 + - * / ^ ! ( ) % . √ root squared factorial 的 平方 次方 万 两 分之'.split(' '),
  );
  await forAll(fc.tuple(fc.array(piece, { maxLength: 40 }), fc.constantFrom('en', 'zh')), ([pieces, language]) => {
    expect(typeof calculate(pieces.join(language === 'en' ? ' ' : ''), language)).toMatch(/number|undefined/);
  });
});
