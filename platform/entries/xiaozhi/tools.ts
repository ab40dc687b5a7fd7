import type { JSONRPCMessage } from '@modelcontextprotocol/sdk/types.js';
import { z } from 'zod';
import { type JsonObject, parseJson } from '../../../src/base/json.ts';
import { wordsOf } from '../../../src/linx/funcs.ts';
import { LinkError } from '../../../src/mcp/wire/errors.ts';
import { isRequest, readMessage } from '../../../src/mcp/wire/messages.ts';
import type { LinkTransport } from '../../../src/mcp/wire/transport.ts';
import type { Grant } from '../../base/grant.ts';
import type { Memory } from '../../base/memory.ts';
import type { Pipes } from '../../gateway/pipes/pipes.ts';
import { SingleLink } from '../../gateway/sources/single.ts';
import type { BoardSocket } from './socket.ts';

/** A board's tools go by this server's name, in tool configs and in the console. */
const SERVER_NAME = 'board';
const [GET_STATUS, SET_VOLUME] = ['self.get_device_status', 'self.audio_speaker.set_volume'];
/** A turn waits no longer than this for a board's tools, or for its volume. */
const ANSWER_MS = 1500;

const status = z.object({ audio_speaker: z.object({ volume: z.int().min(0).max(100) }) });

/** A board's own MCP server, which is offered to its agent as that device's pipe. */
export class BoardTools {
  readonly #transport: BoardTransport;
  readonly #server: SingleLink;
  /** The names of its tools. There are none if it has not listed them in time. */
  #names: Promise<Set<string>>;

  constructor(socket: BoardSocket, grant: Grant, pipes: Pipes, memory: Memory) {
    const transport = new BoardTransport(socket);
    const server: SingleLink = new SingleLink(
      { createTransport: () => transport, metaOf: () => ({}) },
      {
        onChange: (list) => pipes.listChanged(grant, server, list),
        holding: () => memory.lists.holding(grant.accountId),
      },
    );
    server.link.on('down', () => server.close());
    const listed = server.link
      .ready()
      .then(({ client }) =>
        Promise.all([
          server.list('tools', {}),
          pipes.add({ grant, name: SERVER_NAME, server, socket: transport, instructions: client.getInstructions() }),
        ]),
      )
      .then(
        ([tools]) => new Set(tools.keys()),
        () => new Set<string>(),
      );
    const late = new Promise<Set<string>>((resolve) => setTimeout(resolve, ANSWER_MS, new Set()).unref());
    this.#transport = transport;
    this.#server = server;
    this.#names = Promise.race([listed, late]);
    void listed.then(() => (this.#names = listed));
  }

  receive(payload: unknown): void {
    const message = readMessage(payload);
    if (message) this.#transport.onmessage?.(message);
  }

  /** Undefined unless the board both tells its volume and lets it be set. */
  async volume(): Promise<number | undefined> {
    const names = await this.#names;
    if (!names.has(GET_STATUS) || !names.has(SET_VOLUME)) return undefined;
    return status.safeParse(parseJson(wordsOf(await this.#call(GET_STATUS, {})))).data?.audio_speaker.volume;
  }

  setVolume(volume: number): void {
    void this.#call(SET_VOLUME, { volume });
  }

  close(): void {
    void this.#transport.close();
  }

  #call(name: string, args: JsonObject): Promise<JsonObject> {
    return this.#server.link
      .request('tools/call', { name, arguments: args }, { timeoutMs: ANSWER_MS })
      .catch(() => ({}));
  }
}

/** JSON-RPC in the payloads of `mcp` messages. */
class BoardTransport implements LinkTransport {
  onclose?: () => void;
  onmessage?: (message: JSONRPCMessage) => void;
  failure: LinkError | undefined;
  readonly #socket: BoardSocket;

  constructor(socket: BoardSocket) {
    this.#socket = socket;
  }

  async start(): Promise<void> {}

  /** A board's older socket is closed before a newer one is served, so there is never a doubtful one. */
  async confirm(): Promise<void> {}

  async send(message: JSONRPCMessage): Promise<void> {
    if (this.failure) throw this.failure;
    const request = isRequest(message) ? message : undefined;
    // Not every client answers a ping, and the socket has a heartbeat of its own.
    if (request?.method === 'ping') this.onmessage?.({ jsonrpc: '2.0', id: request.id, result: {} });
    else if (request?.method !== 'initialize') this.#socket.send({ type: 'mcp', payload: message });
    else {
      // We explain no photos, but one client fails unless it is told where to send them.
      const params = { ...request.params, capabilities: { vision: { url: '', token: '' } } };
      this.#socket.send({ type: 'mcp', payload: { ...request, params } });
    }
  }

  async close(): Promise<void> {
    if (this.failure) return;
    this.failure = new LinkError('dropped', 'the board has gone to sleep');
    this.onclose?.();
  }
}
