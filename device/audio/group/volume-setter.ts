import { Transform, type TransformCallback } from 'node:stream';
import { isObject, type JsonObject, parseJson } from '../../../src/base/json.ts';

// From Snapcast's doc/binary_protocol.md. A message's header begins with its type, and ends with its payload's size.
const HEADER_BYTES = 26;
const SIZE_AT = 22;
const SERVER_SETTINGS = 3;
const MAX_PAYLOAD_BYTES = 1 << 20;

/**
 * Passes a Snapcast server's messages on, with our volume in place of the server's. A client has no other control, and
 * ducking must neither wait for the platform nor reach other rooms.
 */
export class VolumeSetter extends Transform {
  #volume: number;
  #settings: JsonObject | undefined;
  #held: Buffer = Buffer.alloc(0);
  #hasEnded = false;

  constructor(volume: number) {
    super();
    this.#volume = volume;
  }

  setVolume(level: number): void {
    if (level === this.#volume) return;
    this.#volume = level;
    const header = Buffer.alloc(HEADER_BYTES);
    header.writeUInt16LE(SERVER_SETTINGS);
    if (this.#settings && !this.#hasEnded) this.#pushSettings(header);
  }

  override _transform(chunk: Buffer, _encoding: BufferEncoding, done: TransformCallback): void {
    this.#held = Buffer.concat([this.#held, chunk]);
    while (this.#held.length >= HEADER_BYTES) {
      const size = this.#held.readUInt32LE(SIZE_AT);
      if (size > MAX_PAYLOAD_BYTES) {
        done(new Error('a Snapcast message is too large'));
        return;
      }
      if (this.#held.length < HEADER_BYTES + size) break;
      const message = this.#held.subarray(0, HEADER_BYTES + size);
      this.#held = this.#held.subarray(message.length);
      if (message.readUInt16LE() !== SERVER_SETTINGS) this.push(message);
      else {
        const settings = parseJson(message.toString('utf8', HEADER_BYTES + 4));
        this.#settings = isObject(settings) ? settings : {};
        this.#pushSettings(message.subarray(0, HEADER_BYTES));
      }
    }
    done();
  }

  override _flush(done: TransformCallback): void {
    this.#hasEnded = true;
    done();
  }

  /** The payload is JSON, after its own size. */
  #pushSettings(header: Buffer): void {
    const json = Buffer.from(JSON.stringify({ ...this.#settings, volume: Math.round(this.#volume), muted: false }));
    const message = Buffer.concat([header, Buffer.alloc(4), json]);
    message.writeUInt32LE(json.length + 4, SIZE_AT);
    message.writeUInt32LE(json.length, HEADER_BYTES);
    this.push(message);
  }
}
