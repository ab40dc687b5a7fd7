import { BlockList } from 'node:net';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseApiBase, parseBaseUrl } from '../../../platform/base/base-url.ts';
import { isPublicAddress } from '../../../platform/http/public-addresses.ts';
import { awkwardText, forAll, textOf, unlessRefused } from '../../support/property.ts';

const base = fc
  .tuple(
    fc.constantFrom('http://a.example', 'https://a.example:8443', 'http://[::1]:81'),
    textOf(['/v1', '/linx', '/a%20b'], { maxLength: 3 }),
  )
  .map((parts) => parts.join(''));
const slashes = textOf('/', { maxLength: 3 });

test("a base loses its last slashes, and an API's base also the route that was pasted with it", () =>
  forAll(
    fc.tuple(base, fc.constantFrom('', '/chat/completions', '/audio/speech', '/audio/transcriptions'), slashes),
    ([url, route, end]) => expect([parseBaseUrl(url + end), parseApiBase(url + route + end)]).toEqual([url, url]),
  ));

test('a base is refused, or is one that a path can be added to', () =>
  forAll(
    fc.tuple(base, slashes, awkwardText),
    (parts) => {
      const url = unlessRefused(() => parseBaseUrl(parts.join('')));
      if (url === undefined) return;
      const { href, pathname } = new URL(`${url}/mcp`);
      expect([href, pathname.endsWith('/mcp'), parseBaseUrl(url)]).toEqual([`${url}/mcp`, true, url]);
    },
    300,
  ));

test('a name, a password, a query or a fragment is refused, not dropped in silence', () =>
  forAll(fc.tuple(base, fc.constantFrom('ann@', 'ann:pw@', ':pw@', '?a=1', '#a')), ([url, part]) =>
    expect(() => parseBaseUrl(part.endsWith('@') ? url.replace('//', `//${part}`) : url + part)).toThrow(
      'only the scheme',
    ),
  ));

// These addresses are only judged as text. Nothing is looked up or dialled.
const SPECIAL = [
  '0.0.0.0/8',
  '10.0.0.0/8',
  '100.64.0.0/10',
  '127.0.0.0/8',
  '169.254.0.0/16',
  '172.16.0.0/12',
  '192.0.0.0/24',
  '192.0.2.0/24',
  '192.31.196.0/24',
  '192.52.193.0/24',
  '192.88.99.0/24',
  '192.168.0.0/16',
  '192.175.48.0/24',
  '198.18.0.0/15',
  '198.51.100.0/24',
  '203.0.113.0/24',
  '224.0.0.0/3',
].map((range) => range.split('/'));
const special = new BlockList();
for (const [start, bits] of SPECIAL) special.addSubnet(start, Number(bits));

/** Four bytes: any, or at either edge of a special range. */
const ipv4 = fc
  .oneof(
    fc.nat(2 ** 32 - 1),
    fc
      .tuple(fc.constantFrom(...SPECIAL), fc.nat(1), fc.integer({ min: -2, max: 1 }))
      .map(
        ([[start, bits], end, step]) => Buffer.from(start.split('.')).readUInt32BE() + end * 2 ** (32 - bits) + step,
      ),
  )
  .map((number) => [24, 16, 8, 0].map((shift) => (number >>> shift) & 255));

test('an IPv4 address is public unless it is in a special range, and no IPv6 wrapping makes a private one public', () =>
  forAll(
    ipv4,
    (bytes) => {
      const dotted = bytes.join('.');
      const hex = Buffer.from(bytes).toString('hex').replace(/^..../, '$&:');
      const isPublic = !special.check(dotted);
      expect([dotted, `::ffff:${dotted}`, `::ffff:${hex}`].map(isPublicAddress)).toEqual([
        isPublic,
        isPublic,
        isPublic,
      ]);
      const wrapped = [
        `::${hex}`,
        `::ffff:0:${hex}`,
        `64:ff9b::${hex}`,
        `64:ff9b:1::${hex}`,
        `2002:${hex}::1`,
        `2001:0:${hex}::1`,
      ];
      expect(wrapped.filter(isPublicAddress)).toEqual([]);
    },
    500,
  ));

test('an IPv6 address is public only in the global range', () =>
  forAll(
    fc.tuple(fc.nat(0xffff), fc.nat(0xffff)),
    ([first, last]) => {
      // These hold the special ranges that lie inside it.
      fc.pre(![0x2001, 0x2002, 0x2620, 0x3fff].includes(first));
      expect(isPublicAddress(`${first.toString(16)}:1::${last.toString(16)}`)).toBe(first >= 0x2000 && first < 0x4000);
    },
    300,
  ));
