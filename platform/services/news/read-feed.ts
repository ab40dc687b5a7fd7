import { pipeline, type Readable } from 'node:stream';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { DecodeStream, getEncoding } from 'encoding-sniffer';
import { startOf } from '../../../src/base/text.ts';
import { type Content, ContentPicker, type Item, type ItemReader, notAFeed } from './content.ts';
import { JsonReader } from './json-reader.ts';
import { XmlReader } from './xml-reader.ts';

const HEAD_BYTES = 256;
const PIECE_CHARS = 8192;
/** How long one feed is read before it yields to the event loop. */
const TURN_MS = 2;

/** Reads an RSS, Atom or JSON feed as it comes in. `url` is where it comes from. */
export async function readFeed(body: Readable, contentType: string, url: string): Promise<Content> {
  const { head, whole } = await withHead(body);
  const charset = /charset="?([\w-]+)/i.exec(contentType)?.[1];
  // The sniffer is shown only the XML declaration, or it would believe a `<meta>` in an item's HTML.
  const declaration = head.subarray(
    head.findIndex((byte) => byte > 0x20 || byte === 0),
    head.indexOf('>') + 2,
  );
  const userEncoding = getEncoding(declaration, { transportLayerEncodingLabel: charset, defaultEncoding: 'utf-8' });
  const decoder = new DecodeStream({ userEncoding });
  const picker = new ContentPicker(url);
  let turnEnd = 0;
  const giveWay = async (): Promise<void> => {
    await nextTurn();
    turnEnd = performance.now() + TURN_MS;
  };
  const pick = async (items: Item[]): Promise<void> => {
    if (performance.now() > turnEnd) await giveWay();
    for (const item of items) {
      picker.add(item);
      if (performance.now() > turnEnd) await giveWay();
    }
  };

  let reader: ItemReader | undefined;
  // The loop itself throws what goes wrong in the pipeline.
  for await (const text of pipeline(whole, decoder, () => {})) {
    for (const piece of piecesOf(text)) {
      reader ??= readerFor(piece);
      await pick(reader?.write(piece) ?? []);
    }
  }
  if (!reader) throw notAFeed('it is empty');
  await pick(reader.end());
  return picker.content();
}

/** A stream's first bytes, and the stream again with them. */
async function withHead(body: Readable): Promise<{ head: Buffer; whole: AsyncIterable<Buffer> }> {
  const chunks: AsyncIterableIterator<Buffer> = body[Symbol.asyncIterator]();
  let head = Buffer.alloc(0);
  while (head.length < HEAD_BYTES) {
    const { done, value } = await chunks.next();
    if (done) break;
    head = Buffer.concat([head, value]);
  }
  async function* whole(): AsyncGenerator<Buffer> {
    yield head;
    yield* chunks;
  }
  return { head, whole: whole() };
}

function* piecesOf(text: string): Generator<string> {
  for (let rest = text; rest; ) {
    const piece = startOf(rest, PIECE_CHARS);
    rest = rest.slice(piece.length);
    yield piece;
  }
}

/** Servers often give the wrong content type, so the first character decides. */
function readerFor(text: string): ItemReader | undefined {
  const first = text.trimStart()[0];
  if (!first) return undefined;
  return first === '{' ? new JsonReader() : new XmlReader();
}
