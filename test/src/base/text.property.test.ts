import fc from 'fast-check';
import { expect, test } from 'vitest';
import { isHttpUrl, printable, shorten } from '../../../src/base/text.ts';
import { awkwardText, forAll } from '../../support/property.ts';

test('printable drops the control characters but line feeds and tabs, and nothing else', () => {
  const isControl = (code) => (code < 32 && code !== 9 && code !== 10) || (code >= 127 && code < 160);
  return forAll(awkwardText, (text) =>
    expect(printable(text)).toBe([...text].filter((sign) => !isControl(sign.codePointAt(0))).join('')),
  );
});

test('shorten keeps a text that fits, and otherwise as many whole characters as fit', () =>
  forAll(
    fc.tuple(awkwardText, fc.integer({ min: 1, max: 12 })),
    ([text, length]) => {
      const signs = [...text];
      while (signs.join('').length >= length) signs.pop();
      expect(shorten(text, length)).toBe(text.length <= length ? text : `${signs.join('')}…`);
    },
    300,
  ));

test('every web URL is an http(s) URL, and whatever passes for one parses as one', async () => {
  await forAll(fc.webUrl({ withQueryParameters: true }), (url) => expect(isHttpUrl(url)).toBe(true), 30);
  const start = fc.constantFrom('', 'http://', 'HTTPS://', 'http://a/', 'http:', 'file://', 'view:http://a/');
  await forAll(
    fc.tuple(start, awkwardText),
    (parts) => {
      if (isHttpUrl(parts.join(''))) expect(new URL(parts.join('')).protocol).toMatch(/^https?:$/);
    },
    300,
  );
});
