import { Duplex } from 'node:stream';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Sender, WebSocketServer } from 'ws';
import { LinkError } from '../../../../src/mcp/wire/errors.ts';
import { MAX_MESSAGE_BYTES } from '../../../../src/mcp/wire/messages.ts';
import { SocketTransport } from '../../../../src/mcp/wire/socket.ts';
import { isMessage, notifications } from '../../../support/messages.ts';
import { awkwardText, cutting, forAll, mutated } from '../../../support/property.ts';

const [CONTINUATION, TEXT, BINARY, CLOSE, PING] = [0, 1, 2, 8, 9];
const UPGRADE = {
  method: 'GET',
  headers: { upgrade: 'websocket', 'sec-websocket-version': '13', 'sec-websocket-key': `${'A'.repeat(22)}==` },
};
const server = new WebSocketServer({ noServer: true, clientTracking: false, maxPayload: MAX_MESSAGE_BYTES });

/** What a transport makes of a connection that carries exactly these pieces, and then ends. */
async function read(pieces) {
  const wire = new Duplex({ read() {}, write: (_bytes, _encoding, done) => done() });
  const transport = new SocketTransport(await new Promise((take) => server.handleUpgrade(UPGRADE, wire, '', take)));
  const messages = [];
  transport.onmessage = (message) => messages.push(message);
  const closed = new Promise((resolve) => (transport.onclose = resolve));
  for (const piece of [...pieces, null]) wire.push(piece);
  await closed;
  return { messages, failure: transport.failure };
}

function frame(opcode, bytes, fin = true) {
  const generateMask = (mask) => mask.write('mask');
  const options = { opcode, fin, mask: true, maskBuffer: Buffer.alloc(4), generateMask, readOnly: true };
  return Buffer.concat(Sender.frame(Buffer.from(bytes), options));
}

/** Messages in whole frames or in fragments with pings among them, after a line that is no message. */
const traffic = fc
  .tuple(notifications, awkwardText, fc.constantFrom(TEXT, BINARY), fc.option(cutting, { freq: 2 }))
  .map(([messages, stray, opcode, cut]) => {
    const frames = [`log ${stray}`, ...messages.map((message) => JSON.stringify(message))].flatMap((text) =>
      (cut?.(Buffer.from(text)) ?? [text]).flatMap((part, at, { length }) => [
        frame(at === 0 ? opcode : CONTINUATION, part, at === length - 1),
        ...(at === 0 ? [frame(PING, 'a')] : []),
      ]),
    );
    return { messages, bytes: Buffer.concat([...frames, frame(CLOSE, '\x0c\x00bye')]) };
  });

test('fragments, pings, stray lines and cuts change no message', () =>
  forAll(
    fc.tuple(traffic, cutting),
    async ([{ messages, bytes }, cut]) => {
      const got = await read(cut(bytes));
      expect([got.messages, got.failure.message]).toEqual([messages, 'bye']);
    },
    200,
  ));

test('spoilt frames give only messages, and end the link with a cause', () =>
  forAll(
    fc.tuple(mutated(traffic.map(({ bytes }) => bytes)), cutting),
    async ([bytes, cut]) => {
      const { messages, failure } = await read(cut(bytes));
      expect(messages.filter((message) => !isMessage(message))).toEqual([]);
      expect(failure).toBeInstanceOf(LinkError);
      expect(failure.message).not.toBe('');
    },
    300,
  ));
