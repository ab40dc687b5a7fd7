import {
  ListPromptsResultSchema,
  ListResourcesResultSchema,
  ListResourceTemplatesResultSchema,
  ListToolsResultSchema,
} from '@modelcontextprotocol/sdk/types.js';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { pageOf } from '../../../../platform/entries/mcp/serve.ts';
import { sanitise } from '../../../../platform/gateway/connections/sanitise.ts';
import { forNextGateway, HOPS_META, hopsOf } from '../../../../platform/gateway/core/hops.ts';
import { isObject } from '../../../../src/base/json.ts';
import { LISTS } from '../../../../src/mcp/client/paging.ts';
import { awkwardText, damaged, forAll, json } from '../../../support/property.ts';

const itemsOf = (count) => new Map(Array.from({ length: count }, (_, at) => [`t${at}`, { name: `t${at}` }]));

test('following the cursors gives every item once, in order, and no empty page', () =>
  forAll(
    fc.oneof(fc.constantFrom(1, 999, 1000, 1001, 2000), fc.integer({ min: 1, max: 3500 })),
    (count) => {
      const items = itemsOf(count);
      const pages = [];
      do pages.push(pageOf('tools', items, pages.at(-1)?.nextCursor, 0));
      while (pages.at(-1).nextCursor);
      expect(pages.flatMap(({ tools }) => tools.map(({ name }) => name)).join()).toBe([...items.keys()].join());
      expect(pages).toHaveLength(Math.ceil(count / 1000));
    },
    20,
  ));

test('a cursor that is no count is refused as an invalid parameter', () =>
  forAll(
    fc
      .oneof(json, awkwardText, fc.constantFrom('-1', '1.5', '1e3', ' 1', '1\n', '１'))
      .filter(
        (cursor) => cursor && !(typeof cursor === 'string' && [...cursor].every((sign) => sign >= '0' && sign <= '9')),
      ),
    (cursor) => expect(() => pageOf('tools', itemsOf(3), cursor, 0)).toThrow(expect.objectContaining({ code: -32602 })),
  ));

test('whatever count an item claims, it passes three gateways at most, and loses nothing on the way', () =>
  forAll(fc.tuple(fc.oneof(json, fc.double(), fc.integer({ min: -2, max: 4 })), json), ([claimed, other]) => {
    let items = [{ name: 'a', _meta: { [HOPS_META]: claimed, other } }];
    const left = Math.max(0, Math.ceil(3 - hopsOf(items[0])));
    for (let passed = 0; passed < left; passed++) {
      items = forNextGateway(items);
      expect(items).toEqual([{ name: 'a', _meta: { [HOPS_META]: expect.any(Number), other } }]);
    }
    expect([left <= 3, forNextGateway(items)]).toEqual([true, []]);
  }));

const shared = {
  name: 'a',
  title: 'A',
  description: 'Does',
  icons: [{ src: 'a.png', sizes: ['1x1'] }],
  _meta: { a: 1 },
};
const schema = { type: 'object', properties: { a: { type: 'string' } }, required: ['a'] };
const annotations = { audience: ['user'], priority: 1 };

test.for([
  ['tools', ListToolsResultSchema, { inputSchema: schema, outputSchema: schema, annotations: { readOnlyHint: true } }],
  ['prompts', ListPromptsResultSchema, { arguments: [{ name: 'a', required: true }, { name: 'b' }] }],
  ['resources', ListResourcesResultSchema, { uri: 'n://a', mimeType: 'text/plain', size: 1, annotations }],
  ['resourceTemplates', ListResourceTemplatesResultSchema, { uriTemplate: 'n://{a}', annotations }],
])(
  'one of the %s with a wrong field is repaired so that a client takes it, and keeps its other fields',
  ([list, result, own]) => {
    const whole = { ...shared, ...own };
    const { key } = LISTS[list];
    return forAll(
      damaged(whole).filter((item) => isObject(item) && item[key] === whole[key]),
      (given) => {
        const item = JSON.parse(JSON.stringify(given));
        expect(sanitise(list, whole[key], item)).toBe(true);
        expect(result.safeParse({ [list]: [item] }).error).toBeUndefined();
        expect(item).toMatchObject(
          Object.fromEntries(Object.entries(whole).filter(([field, value]) => given[field] === value)),
        );
      },
    );
  },
);
