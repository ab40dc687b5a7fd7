// Wyoming is the protocol of Home Assistant's speech servers. On a TCP connection, each event is a line of JSON, then
// `data_length` more bytes of JSON, then `payload_length` bytes of audio.
import { connect } from 'node:net';
import { addAbortSignal } from 'node:stream';
import { z } from 'zod';
import { type JsonObject, parseJson } from '../../../../src/base/json.ts';
import { printable, shorten } from '../../../../src/base/text.ts';

export interface WyomingEvent {
  type: string;
  data: JsonObject;
  payload?: Uint8Array;
}

const MAX_LINE_BYTES = 64 << 10;
const MAX_PART_BYTES = 2 << 20;
const NOT_WYOMING = 'its answer is not the Wyoming protocol';

const length = z.int().min(0).max(MAX_PART_BYTES).nullish();
const fields = z.record(z.string(), z.unknown());
const header = z.object({ type: z.string(), data: fields.nullish(), data_length: length, payload_length: length });

/** Sends these events on a new connection, and gives those that come back. It ends only by throwing, or when it is left. */
export async function* exchange(url: string, events: WyomingEvent[], signal: AbortSignal): AsyncIterable<WyomingEvent> {
  const { hostname, port } = new URL(url);
  const socket = addAbortSignal(signal, connect({ host: hostname.replace(/^\[|\]$/g, ''), port: Number(port) }));
  socket.write(Buffer.concat(events.flatMap(bytesOf)));
  let unread: Buffer = Buffer.alloc(0);
  // Leaving this loop closes the socket.
  for await (const chunk of socket) {
    unread = Buffer.concat([unread, chunk]);
    for (let next = firstEventIn(unread); next; next = firstEventIn(unread)) {
      const { event, size } = next;
      unread = unread.subarray(size);
      if (event.type === 'error') throw new Error(`it says: ${shorten(printable(String(event.data.text)), 300)}`);
      yield event;
    }
  }
  throw new Error('it closed the connection with no answer');
}

function bytesOf({ type, data, payload = new Uint8Array(0) }: WyomingEvent): Uint8Array[] {
  return [Buffer.from(`${JSON.stringify({ type, data, payload_length: payload.length })}\n`), payload];
}

/** Undefined until all of it has come. */
function firstEventIn(bytes: Buffer): { event: WyomingEvent; size: number } | undefined {
  const dataAt = bytes.indexOf('\n') + 1;
  if ((dataAt || bytes.length) > MAX_LINE_BYTES) throw new Error(NOT_WYOMING);
  if (dataAt === 0) return undefined;
  const { data: head } = header.safeParse(parseJson(bytes.toString('utf8', 0, dataAt)));
  if (!head) throw new Error(NOT_WYOMING);
  const payloadAt = dataAt + (head.data_length ?? 0);
  const size = payloadAt + (head.payload_length ?? 0);
  if (bytes.length < size) return undefined;
  const { data: more } = fields.safeParse(parseJson(bytes.toString('utf8', dataAt, payloadAt) || '{}'));
  if (!more) throw new Error(NOT_WYOMING);
  return {
    event: { type: head.type, data: { ...head.data, ...more }, payload: bytes.subarray(payloadAt, size) },
    size,
  };
}
