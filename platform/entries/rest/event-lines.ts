import type { FastifyReply } from 'fastify';
import { writeJson } from '../../../src/base/long-integer.ts';
import { EVENT_LINES } from '../../../src/linx/console.ts';
import { ApiError, internalError } from '../../base/errors.ts';

/** An answer in JSON lines, for a client that accepts those: a line for each event, and then the envelope. */
export class EventLines {
  readonly #reply: FastifyReply;

  constructor(reply: FastifyReply) {
    this.#reply = reply;
  }

  get hasBegun(): boolean {
    return this.#reply.raw.headersSent;
  }

  /** Does nothing for any other client. */
  emit(event: object): void {
    const { raw, request } = this.#reply;
    if (!request.headers.accept?.includes(EVENT_LINES) || raw.writableEnded || raw.destroyed) return;
    const headers = { 'Content-Type': EVENT_LINES, 'Cache-Control': 'no-store', 'X-Accel-Buffering': 'no' };
    if (!this.hasBegun) this.#reply.hijack().raw.writeHead(200, headers);
    raw.write(`${writeJson({ event })}\n`);
  }

  end(envelope: string): void {
    this.#reply.raw.end(`${envelope}\n`);
  }

  fail(error: unknown): void {
    this.end(writeJson((error instanceof ApiError ? error : internalError()).envelope));
  }
}
