import { setImmediate as breathe } from 'node:timers/promises';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { SseClientTransport } from '../../../../src/mcp/client/sse.ts';
import { StreamableClientTransport } from '../../../../src/mcp/client/streamable.ts';
import { LinkError } from '../../../../src/mcp/wire/errors.ts';
import { eventOf, HEARTBEAT, startEvents } from '../../../../src/mcp/wire/event-stream.ts';
import { serve } from '../../../support/http.ts';
import { isMessage, notifications } from '../../../support/messages.ts';
import { cutting, forAll, mutated } from '../../../support/property.ts';

const ENDPOINT = 'event: endpoint\ndata: /messages\n\n';
const REPLY = { jsonrpc: '2.0', id: 1, result: {} };

/** For each client: how its stream may start, how it asks for one, and how it reads one to the end. */
const CLIENTS = {
  'HTTP+SSE': {
    Transport: SseClientTransport,
    openings: [ENDPOINT, `\ufeff${ENDPOINT}`],
    method: 'GET',
    async read(transport) {
      const closed = new Promise((resolve) => (transport.onclose = resolve));
      await transport.start();
      await closed;
    },
  },
  'Streamable HTTP': {
    Transport: StreamableClientTransport,
    openings: ['', '\ufeff'],
    method: 'POST',
    read: (transport) => transport.send({ jsonrpc: '2.0', id: 1, method: 'ping' }),
  },
};

/** Gives a function that has a server send these pieces, one at a time, and tells what the client made of them. */
async function reader({ Transport, method, read }) {
  let pieces = [];
  const { url, requests } = await serve(async (request, response) => {
    if (request.resume().method !== method) return response.writeHead(405).end();
    startEvents(response);
    for (const piece of pieces) {
      response.write(piece);
      // Once to send it, and once for the client to read it.
      await breathe();
      await breathe();
    }
    response.end();
  });
  return async (given) => {
    pieces = given;
    requests.length = 0;
    const [transport, messages] = [new Transport({ url: new URL(url), headers: () => ({}) }), []];
    transport.onmessage = (message) => messages.push(message);
    const error = await read(transport).catch((error) => error);
    await transport.close();
    return { messages, error };
  };
}

/** Our own way to write an event, and others that the standard allows. */
const SPELLINGS = [
  eventOf,
  (message) => `data:${JSON.stringify(message)}\n\n`,
  (message) => `${HEARTBEAT}id: 7\nunknown\n: note\n${eventOf(message)}\n`,
  (message) => `event: other\ndata: 1\n\n${JSON.stringify(message, null, 1).replace(/(^|\n)/g, '$1data: ')}\n\n`,
];
const streamOf = (openings) =>
  fc
    .tuple(
      notifications,
      fc.constantFrom(...SPELLINGS),
      fc.constantFrom(...openings),
      fc.constantFrom('\n', '\r\n', '\r'),
    )
    .map(([some, spell, opening, end]) => {
      const messages = [...some, REPLY];
      return { messages, text: (opening + messages.map(spell).join('') + HEARTBEAT).replaceAll('\n', end) };
    });

test.for(Object.keys(CLIENTS))('over %s, spelling, line ends and cuts change no message', async (name) => {
  const read = await reader(CLIENTS[name]);
  await forAll(fc.tuple(streamOf(CLIENTS[name].openings), cutting), async ([{ messages, text }, cut]) =>
    expect(await read(cut(Buffer.from(text)))).toEqual({ messages, error: undefined }),
  );
});

test.for(Object.keys(CLIENTS))('over %s, a spoilt stream gives only messages, and ends with a cause', async (name) => {
  const read = await reader(CLIENTS[name]);
  const spoilt = mutated(streamOf(CLIENTS[name].openings).map(({ text }) => text));
  await forAll(fc.tuple(spoilt, cutting), async ([bytes, cut]) => {
    const { messages, error } = await read(cut(bytes));
    expect(messages.filter((message) => !isMessage(message))).toEqual([]);
    if (error) expect(error).toBeInstanceOf(LinkError);
  });
});

test('over Streamable HTTP, a stream may start with a BOM', async () => {
  const read = await reader(CLIENTS['Streamable HTTP']);
  expect(await read([`\ufeffdata: ${JSON.stringify(REPLY)}\n\n`])).toEqual({ messages: [REPLY], error: undefined });
});
