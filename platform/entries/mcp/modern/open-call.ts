import { type ClientCapabilities, ErrorCode, type LoggingLevel } from '@modelcontextprotocol/sdk/types.js';
import { isObject, type JsonObject } from '../../../../src/base/json.ts';
import { Cancellation } from '../../../../src/mcp/wire/cancellation.ts';
import { INPUT_CAPABILITIES, META, metaOf } from '../../../../src/mcp/wire/modern.ts';
import type { Grant } from '../../../base/grant.ts';
import type { Connection } from '../../../cluster/connections.ts';
import { RpcError } from '../../../gateway/core/errors.ts';
import type { Peer } from '../../../gateway/core/source.ts';
import { logLevelOf, RELAYED_MS, reaches } from '../serve.ts';
import type { ModernReply } from './reply.ts';

const MAX_QUESTIONS = 16;

interface Question {
  request: { method: string; params: JsonObject | undefined };
  answer(result: JsonObject): void;
}

/**
 * A modern client's request while it is being answered. When a legacy server asks the client something, the request
 * is answered with `input_required`, and the call is held here until the client repeats it with the answer.
 */
export class OpenCall implements Connection {
  readonly id: string;
  readonly grant: Grant;
  readonly isRequest = true;
  readonly signal = new Cancellation();
  readonly peer: Peer;
  /** Makes the `requestState` that leads back to this call. Undefined for a method that cannot ask for input. */
  readonly #stateOf: ((id: string) => string) | undefined;
  readonly #onEnd: () => void;
  readonly #questions = new Map<string, Question>();
  /** The client's present request. Undefined while the client is away, finding answers. */
  #reply: ModernReply | undefined;
  /** Sends the outcome, once there is one. */
  #conclude: ((reply: ModernReply) => void) | undefined;
  #expiry: NodeJS.Timeout | undefined;
  #asked = 0;

  constructor(
    id: string,
    grant: Grant,
    reply: ModernReply,
    stateOf: ((id: string) => string) | undefined,
    onEnd: () => void,
  ) {
    this.id = id;
    this.grant = grant;
    this.#stateOf = stateOf;
    this.#onEnd = onEnd;
    this.peer = this.#peerOf(metaOf(reply.request.params));
    this.#attach(reply);
  }

  /** Sends what `work` comes to, now or when the client is back. */
  finishWith(work: Promise<JsonObject>): void {
    const finish = (conclude: (reply: ModernReply) => void): void => {
      this.#conclude = conclude;
      this.#respond();
    };
    work.then(
      (result) => finish((reply) => reply.succeed(result)),
      (error) => finish((reply) => reply.fail(error)),
    );
  }

  /** Takes the client's repeated request. What it leaves unanswered is asked again. */
  resume(reply: ModernReply, answers: JsonObject): void {
    if (this.#reply) throw new RpcError(ErrorCode.InvalidParams, 'this requestState is already in use');
    this.#attach(reply);
    for (const [key, question] of this.#questions) {
      const given = answers[key];
      if (isObject(given) && this.#questions.delete(key)) question.answer(given);
    }
    this.#respond();
  }

  close(): void {
    this.#reply?.fail(new RpcError(ErrorCode.ConnectionClosed, 'the call was ended'));
    this.#end();
    this.signal.abort();
  }

  #attach(reply: ModernReply): void {
    clearTimeout(this.#expiry);
    this.#reply = reply;
    // A client cancels by hanging up.
    reply.onClose(() => this.#reply === reply && this.close());
  }

  #end(): void {
    clearTimeout(this.#expiry);
    this.#reply = undefined;
    this.#onEnd();
  }

  #respond(): void {
    const reply = this.#reply;
    if (!reply) return;
    if (this.#conclude) {
      this.#end();
      this.#conclude(reply);
    } else if (this.#questions.size > 0) {
      const inputRequests = Object.fromEntries([...this.#questions].map(([key, { request }]) => [key, request]));
      this.#reply = undefined;
      this.#expiry = setTimeout(() => this.close(), RELAYED_MS);
      reply.succeed({ resultType: 'input_required', inputRequests, requestState: this.#stateOf?.(this.id) });
    }
  }

  #peerOf(meta: JsonObject): Peer {
    const capabilities = meta[META.capabilities] as ClientCapabilities;
    const logLevel: LoggingLevel | undefined = META.logLevel in meta ? logLevelOf(meta[META.logLevel]) : undefined;
    const progress = (params: JsonObject): void => {
      const { progressToken } = metaOf(this.#reply?.request.params);
      if (progressToken !== undefined) this.#reply?.notify('notifications/progress', { ...params, progressToken });
    };
    return {
      capabilities,
      isModern: true,
      logLevel,
      progress: meta.progressToken === undefined ? undefined : progress,
      log: (params) =>
        logLevel && reaches(params.level, logLevel) && this.#reply?.notify('notifications/message', params),
      request: (method, params, signal) => this.#ask({ method, params }, signal),
    };
  }

  #ask(request: Question['request'], signal: AbortSignal): Promise<JsonObject> {
    const needed = INPUT_CAPABILITIES.get(request.method);
    return new Promise((answer, reject) => {
      if (!needed || !this.peer.capabilities[needed] || !this.#stateOf || this.#questions.size >= MAX_QUESTIONS)
        throw new RpcError(ErrorCode.MethodNotFound, 'the client does not take this request');
      const key = `input_${++this.#asked}`;
      const withdraw = (): void => {
        this.#questions.delete(key);
        reject(new RpcError(ErrorCode.InvalidRequest, 'the call was cancelled'));
      };
      this.#questions.set(key, { request, answer });
      for (const each of [signal, this.signal]) each.addEventListener('abort', withdraw);
      if (this.signal.aborted) withdraw();
      this.#respond();
    });
  }
}
