import fc from 'fast-check';
import { expect, test } from 'vitest';
import { ApiError } from '../../../../platform/base/errors.ts';
import { givenTemplate, readTemplate, template, withoutKeys } from '../../../../platform/registry/store/template.ts';
import { anyCase, blanks, damaged, forAll } from '../../../support/property.ts';

const read = (given) => readTemplate(givenTemplate.parse(given));
const padded = (text) => fc.tuple(blanks, anyCase(text), blanks).map((parts) => parts.join(''));

test('a shared template shows its names, and none of its values', () => {
  const entries = fc.dictionary(
    fc.constantFrom('key', 'X-Key', 'Authorization', 'constructor'),
    fc.constantFrom('SECRET', 'a SECRET', 7654321),
  );
  const sharing = fc.constantFrom({ type: 1 }, { shared_key: true }, { type: 1, shared_key: false });
  return forAll(fc.tuple(sharing, entries, entries), ([shared, params, header]) => {
    const shown = withoutKeys(read({ sse: { ...shared, url: 'https://a.example/SECRET?k=SECRET', params, header } }));
    expect(JSON.stringify(shown)).not.toMatch(/SECRET|7654321|a\.example/);
    expect([shown.sse.params, shown.sse.header].map(Object.keys)).toEqual([params, header].map(Object.keys));
  });
});

test('a header that is to be reset is blank, however either is spelt, and the others stay', () =>
  forAll(fc.tuple(padded('x-key'), padded('x-key')), ([name, reset]) => {
    const { sse } = withoutKeys(
      read({ sse: { header: { [name]: 'SECRET', Accept: 'a' }, reset_header_default_value: [reset] } }),
    );
    expect(sse.header).toEqual({ [name.trim()]: '', Accept: 'a' });
  }));

test("a header of the platform's own is refused, however it is spelt", () =>
  forAll(fc.constantFrom('host', 'content-length', 'mcp-session-id').chain(padded), (name) =>
    expect(givenTemplate.safeParse({ sse: { header: { [name]: 'a' } } }).error?.message).toContain('the platform sets'),
  ));

test('a damaged template is refused, or is read as one that can be stored, sent and read again', () => {
  const sse = {
    type: 1,
    transport_type: 1,
    url: 'https://a.example/',
    params: { a: 1 },
    header: { B: 'b' },
    shared_key: true,
    reset_header_default_value: ['B'],
  };
  return forAll(
    damaged({ types: ['sse'], sse }),
    (given) => {
      const { data } = givenTemplate.safeParse(given);
      if (!data) return;
      let whole: unknown;
      try {
        whole = readTemplate(data);
      } catch (error) {
        expect(error).toBeInstanceOf(ApiError);
        return;
      }
      const stored = JSON.parse(JSON.stringify(whole));
      expect([template.parse(stored), read(stored)]).toEqual([stored, stored]);
      const sent = Object.entries(stored.sse.header).map(([name, value]) => [name, String(value).trim()]);
      expect([...new Headers(sent).keys()]).toHaveLength(sent.length);
    },
    300,
  );
});
