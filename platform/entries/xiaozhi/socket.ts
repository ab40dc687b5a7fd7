import { randomUUID } from 'node:crypto';
import type { WebSocket } from 'ws';
import type { z } from 'zod';
import { describeIssues, messageOf } from '../../../src/base/errors.ts';
import { isObject, type JsonObject, parseJson } from '../../../src/base/json.ts';
import { writeJson } from '../../../src/base/long-integer.ts';
import { closeSocket } from '../../../src/mcp/wire/socket.ts';
import { ApiError } from '../../base/errors.ts';
import { type BoardMessage, type Hello, hello, MESSAGES } from './messages.ts';

/** WebSocket's close codes. */
export const CLOSE = { normal: 1000, protocol: 1002, badData: 1007, policy: 1008, fault: 1011 };
/** The firmware gives our own hello as long. */
const HELLO_MS = 10_000;
const HEARTBEAT_MS = 15_000;
/** Several seconds of sound, beyond what the kernel holds. */
const MAX_UNREAD_BYTES = 256 << 10;

/** Thrown by a handler, it closes the socket with this code, and with its message as the reason. */
export class Refusal extends Error {
  readonly code: number;

  constructor(code: number, reason: string) {
    super(reason);
    this.code = code;
  }
}

/** Each message waits until the one before has been handled. */
export interface Handlers {
  onMessage(message: BoardMessage): void;
  onAudio(packet: Buffer): Promise<void>;
}

export interface SocketOptions {
  /** Is told of each frame that comes, and throws once there are too many. */
  count(bytes: number): void;
  onHello(hello: Hello): Promise<Handlers>;
  onClose(): void;
}

/** A board's WebSocket. It reads and checks the frames, and closes with a reason when a board breaks the rules. */
export class BoardSocket {
  readonly sessionId = randomUUID();
  isClosed = false;
  readonly #socket: WebSocket;
  readonly #options: SocketOptions;
  readonly #helloDeadline = setTimeout(() => this.close(CLOSE.policy, 'no hello came in 10 s'), HELLO_MS);
  readonly #heartbeat = setInterval(() => this.#beat(), HEARTBEAT_MS);
  #handlers: Handlers | undefined;
  #handled: Promise<void> = Promise.resolve();
  #silentBeats = 0;

  constructor(socket: WebSocket, options: SocketOptions) {
    this.#socket = socket;
    this.#options = options;
    socket.on('ping', (data) => this.#admit(data)).on('pong', (data) => this.#admit(data));
    socket.on('message', (data: Buffer, isBinary) => {
      if (!this.#admit(data)) return;
      this.#handled = this.#handled.then(() => this.#handle(data, isBinary)).catch((error) => this.fail(error));
    });
    // `ws` has already closed with the right code.
    socket.on('error', () => this.close(CLOSE.protocol, 'a frame could not be read'));
    socket.on('close', () => this.close(CLOSE.normal, ''));
  }

  send(message: JsonObject): void {
    this.sendFrame(writeJson({ ...message, session_id: this.sessionId }));
  }

  sendFrame(frame: Uint8Array | string): void {
    if (this.#socket.bufferedAmount > MAX_UNREAD_BYTES) this.close(CLOSE.policy, 'the board stopped reading');
    if (!this.isClosed) this.#socket.send(frame);
  }

  fail(error: unknown): void {
    if (error instanceof ApiError) this.close(CLOSE.policy, error.detail);
    else this.close(error instanceof Refusal ? error.code : CLOSE.fault, messageOf(error));
  }

  close(code: number, reason: string): void {
    if (this.isClosed) return;
    this.isClosed = true;
    clearTimeout(this.#helloDeadline);
    clearInterval(this.#heartbeat);
    closeSocket(this.#socket, code, reason);
    this.#options.onClose();
  }

  #admit({ length }: Buffer): boolean {
    this.#silentBeats = 0;
    try {
      this.#options.count(length);
    } catch (error) {
      this.fail(error);
      this.#socket.pause();
    }
    return !this.isClosed;
  }

  async #handle(data: Buffer, isBinary: boolean): Promise<void> {
    if (this.isClosed) return;
    const message = isBinary ? undefined : readFrame(data);
    if (!this.#handlers) {
      if (message?.type !== 'hello') throw new Refusal(CLOSE.protocol, 'the first message must be a hello');
      clearTimeout(this.#helloDeadline);
      this.#handlers = await this.#options.onHello(checked(hello, message));
    } else if (!message) await this.#handlers.onAudio(data);
    else if (Object.hasOwn(MESSAGES, message.type))
      this.#handlers.onMessage(checked<BoardMessage>(MESSAGES[message.type as keyof typeof MESSAGES], message));
  }

  #beat(): void {
    if (++this.#silentBeats > 2) this.close(CLOSE.policy, 'the board stopped answering');
    else this.#socket.ping();
  }
}

function readFrame(data: Buffer): JsonObject & { type: string } {
  const message = parseJson(data.toString());
  if (isObject(message) && typeof message.type === 'string') return { ...message, type: message.type };
  throw new Refusal(CLOSE.badData, 'a text frame must be a JSON object with a type');
}

function checked<Message>(schema: z.ZodType<Message>, message: JsonObject): Message {
  const { data, error } = schema.safeParse(message);
  if (error) throw new Refusal(CLOSE.protocol, `${message.type}: ${describeIssues(error)}`);
  return data;
}
