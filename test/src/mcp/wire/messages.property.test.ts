import { JSONRPCMessageSchema } from '@modelcontextprotocol/sdk/types.js';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readMessage, repliesTo } from '../../../../src/mcp/wire/messages.ts';
import { awkwardText, damaged, forAll, json } from '../../../support/property.ts';

const [jsonrpc, id] = [fc.constant('2.0'), fc.oneof(fc.maxSafeInteger(), awkwardText)];
const body = fc.record({ value: json, _meta: fc.record({ progressToken: id }) }, { requiredKeys: [] });
const call = fc.record({ jsonrpc, id, method: awkwardText, params: body }, { requiredKeys: ['jsonrpc', 'method'] });
const reply = fc.oneof(
  fc.record({ jsonrpc, id, result: body }),
  fc.record({ jsonrpc, id, error: fc.record({ code: fc.integer(), message: awkwardText, data: json }) }),
);
const offTheWire = (value) => JSON.parse(JSON.stringify(value));

test('a message that is right is left as it is', () =>
  forAll(fc.oneof(call, reply), (message) => expect(readMessage(offTheWire(message))).toEqual(offTheWire(message))));

test('a spoilt reply that still has its id is one that the SDK takes, so that its call ends', () =>
  forAll(
    reply.chain(damaged).map(offTheWire),
    (given) => {
      const hasId = typeof given?.id === 'string' || Number.isSafeInteger(given?.id);
      const message = readMessage(given);
      expect(message && repliesTo(JSONRPCMessageSchema.parse(message))).toBe(hasId ? given.id : undefined);
    },
    300,
  ));

test('a spoilt call keeps its method, and is never taken for a result', () =>
  forAll(call.chain(damaged).map(offTheWire), (given) => {
    const message = readMessage(given);
    expect([message?.method, message?.result]).toEqual([
      typeof given?.method === 'string' ? given.method : undefined,
      undefined,
    ]);
  }));
