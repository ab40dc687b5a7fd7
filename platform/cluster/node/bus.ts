import { createCipheriv, createDecipheriv, createHmac, randomBytes } from 'node:crypto';
import { connect, type NatsConnection, RequestError } from '@nats-io/transport-node';
import { messageOf, UserError } from '../../../src/base/errors.ts';

const CIPHER = 'aes-256-gcm';
/** A message begins with its sender's id and epoch, and its number. Together they are never repeated, and are its IV. */
const [ID_BYTES, EPOCH_BYTES, NUMBER_BYTES] = [8, 2, 6];
const HEAD_BYTES = ID_BYTES + EPOCH_BYTES + NUMBER_BYTES;
const TAG_BYTES = 16;
const [LAST_PIECE, MORE_PIECES] = [Buffer.of(0), Buffer.of(1)];
const EVERY_NODE = 'all';
const PROBE_MS = 1000;
const [REDIAL_MS, SURE_REDIAL_MS] = [250, 1000];
const FIXES: [RegExp, string][] = [
  [/auth/i, "Check its user's name and password"],
  [/tls|certificate/i, 'Use tls:// only for a server with a certificate that this machine trusts'],
];

export interface BusListener {
  /** A sender's epoch changes whenever it may have missed a message, or lost one of its own. */
  onText(from: string, epoch: number, text: string): void;
  onLink(isUp: boolean): void;
}

/**
 * Carries texts between nodes over core NATS: in their order, at most once, and of any length. Each is encrypted with
 * the platform's secret, so NATS and its other clients can neither read nor forge one.
 */
export class Bus {
  readonly id: string = randomBytes(ID_BYTES).toString('hex');
  isUp = true;
  readonly #nats: NatsConnection;
  readonly #key: Buffer;
  readonly #prefix: string;
  readonly #senders = new Map<string, { number: number; epoch: number; pieces: Buffer[] }>();
  #epoch = 0;
  #sent = 0;

  /** `urls` lead to servers of one NATS cluster. The first gives the credentials, which the client would ignore. */
  static async open(urls: readonly string[], key: Buffer): Promise<Bus> {
    const { protocol, username, password } = new URL(urls[0] ?? '');
    const [user, pass] = [username, password].map(decodeURIComponent);
    const nats = await connect({
      servers: urls.map((url) => new URL(url).host),
      ...(pass ? { user, pass } : user && { token: user }),
      ...(protocol === 'tls:' && { tls: {} }),
      name: 'linxbox',
      timeout: 2000,
      pingInterval: 2000,
      maxReconnectAttempts: -1,
      reconnectDelayHandler: reconnectDelays(),
      ignoreAuthErrorAbort: true,
      noAsyncTraces: true,
    }).catch((error) => {
      const cause = messageOf(error);
      const [, fix = 'Check that nats-server runs there, and its host'] =
        FIXES.find(([sign]) => sign.test(cause)) ?? [];
      throw new UserError(`--nats-url cannot be used (${cause}). ${fix}.`);
    });
    return new Bus(nats, key);
  }

  private constructor(nats: NatsConnection, key: Buffer) {
    this.#nats = nats;
    this.#key = key;
    this.#prefix = `linx.${createHmac('sha256', key).update('subjects').digest('hex').slice(0, 12)}`;
  }

  listen(listener: BusListener): void {
    for (const to of [EVERY_NODE, this.id])
      this.#nats.subscribe(`${this.#prefix}.${to}`, {
        callback: (error, message) => {
          if (!error) this.#receive(to, message.data, listener);
        },
      });
    void this.#follow(listener);
  }

  newEpoch(): void {
    this.#epoch = (this.#epoch + 1) % 256 ** EPOCH_BYTES;
  }

  /** With no `to`, it goes to every node, this one too. It is dropped while the link is down. */
  send(text: string, to: string = EVERY_NODE): void {
    if (!this.isUp) return;
    const [bytes, most] = [Buffer.from(text), (this.#nats.info?.max_payload ?? 2 ** 20) - HEAD_BYTES - TAG_BYTES - 1];
    for (let at = 0; at < bytes.length; at += most) {
      const head = Buffer.allocUnsafe(HEAD_BYTES);
      head.write(this.id, 'hex');
      head.writeUIntBE(this.#epoch, ID_BYTES, EPOCH_BYTES);
      head.writeUIntBE(++this.#sent, ID_BYTES + EPOCH_BYTES, NUMBER_BYTES);
      const cipher = createCipheriv(CIPHER, this.#key, head).setAAD(Buffer.from(to));
      const plain = Buffer.concat([at + most < bytes.length ? MORE_PIECES : LAST_PIECE, bytes.subarray(at, at + most)]);
      const sealed = Buffer.concat([head, cipher.update(plain), cipher.final(), cipher.getAuthTag()]);
      this.#nats.publish(`${this.#prefix}.${to}`, sealed);
    }
  }

  /** Whether NATS says that this node has no connection to it. */
  isAbsent(node: string): Promise<boolean> {
    return this.#nats.request(`${this.#prefix}.${node}`, undefined, { timeout: PROBE_MS }).then(
      () => false,
      (error) => error instanceof RequestError && error.isNoResponders(),
    );
  }

  /** What was sent gets a moment to leave. */
  async close(): Promise<void> {
    const wasUp = this.isUp;
    this.isUp = false;
    if (wasUp) await this.#nats.request(`${this.#prefix}.closing`, undefined, { timeout: PROBE_MS }).catch(() => {});
    await this.#nats.close();
  }

  async #follow(listener: BusListener): Promise<void> {
    for await (const { type } of this.#nats.status()) {
      if (type !== 'disconnect' && type !== 'reconnect') continue;
      this.isUp = type === 'reconnect';
      listener.onLink(this.isUp);
    }
  }

  #receive(to: string, data: Uint8Array, listener: BusListener): void {
    const bytes = Buffer.from(data.buffer, data.byteOffset, data.length);
    const plain = this.#unsealed(to, bytes);
    if (!plain) return;
    const from = bytes.toString('hex', 0, ID_BYTES);
    const epoch = bytes.readUIntBE(ID_BYTES, EPOCH_BYTES);
    const number = bytes.readUIntBE(ID_BYTES + EPOCH_BYTES, NUMBER_BYTES);
    const before = this.#senders.get(from);
    // Somebody has published a copy.
    if (before && number <= before.number) return;
    const pieces = before?.epoch === epoch && before.number === number - 1 ? before.pieces : [];
    pieces.push(plain.subarray(1));
    this.#senders.set(from, { number, epoch, pieces: plain[0] ? pieces : [] });
    if (!plain[0]) listener.onText(from, epoch, Buffer.concat(pieces).toString());
  }

  /** Undefined for whatever no node of this platform has sealed. */
  #unsealed(to: string, bytes: Buffer): Buffer | undefined {
    if (bytes.length <= HEAD_BYTES + TAG_BYTES) return undefined;
    const decipher = createDecipheriv(CIPHER, this.#key, bytes.subarray(0, HEAD_BYTES));
    decipher.setAAD(Buffer.from(to)).setAuthTag(bytes.subarray(-TAG_BYTES));
    const plain = decipher.update(bytes.subarray(HEAD_BYTES, -TAG_BYTES));
    try {
      decipher.final();
      return plain;
    } catch {
      return undefined;
    }
  }
}

/**
 * The client counts a delay from its last dial, by the wall clock. Once that clock has been set back, it would not dial
 * again until the clock had caught up. So once a second the delay is one that has always passed.
 */
function reconnectDelays(): () => number {
  let dueAt = 0;
  return () => {
    if (performance.now() < dueAt) return REDIAL_MS * (1 + Math.random() / 2);
    dueAt = performance.now() + SURE_REDIAL_MS;
    return Number.NEGATIVE_INFINITY;
  };
}
