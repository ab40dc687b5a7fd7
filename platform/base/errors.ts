import { codeOf } from '../../src/base/errors.ts';
import { NOT_FOUND } from '../../src/linx/funcs.ts';
import { faultReason } from '../../src/linx/reasons.ts';

/** What a program needs to word a reason itself. */
export interface Particulars {
  /** The path of the body's field that is wrong. */
  field?: string;
  limit?: number;
  names?: string[];
}

/**
 * A refusal in the Linx envelope. `msg` is fixed, and `reason` tells its causes apart, for programs. `detail` gives a
 * person the cause.
 */
export class ApiError extends Error {
  readonly status: number;
  readonly code: number;
  readonly detail: string;
  retryAfterSeconds: number | undefined;
  /** For a 401: its `WWW-Authenticate`. */
  challenge = 'Bearer';
  #reason: string;
  #particulars: Particulars = {};

  constructor(status: number, msg: string, detail: string, code: number = status) {
    super(msg);
    this.status = status;
    this.code = code;
    this.detail = detail;
    this.#reason = (status === 502 && faultReason(detail)) || msg.replace(/\W/g, '_');
  }

  /** Gives it a reason that says more than its `msg`. */
  because(reason: string, particulars: Particulars = {}): this {
    this.#reason = reason;
    this.#particulars = particulars;
    return this;
  }

  get envelope(): { code: number; msg: string; detail: string; reason: string } & Particulars {
    return { code: this.code, msg: this.message, detail: this.detail, reason: this.#reason, ...this.#particulars };
  }

  get headers(): Record<string, string> {
    return {
      'Content-Type': 'application/json; charset=utf-8',
      ...(this.status === 401 && { 'WWW-Authenticate': this.challenge }),
      ...(this.retryAfterSeconds && { 'Retry-After': String(this.retryAfterSeconds) }),
    };
  }
}

export function internalError(): ApiError {
  return new ApiError(500, 'internal error', "see the platform's log");
}

export function invalidBody(detail: string): ApiError {
  return new ApiError(400, 'invalid request body', detail);
}

export function invalidId(detail: string): ApiError {
  return new ApiError(400, 'invalid id', detail);
}

export function unauthorized(detail: string): ApiError {
  return new ApiError(401, 'unauthorized', detail);
}

export function forbidden(detail: string): ApiError {
  return new ApiError(403, 'forbidden', detail);
}

export function absent(thing: string, detail: string): ApiError {
  return new ApiError(404, `no such ${thing}`, detail, NOT_FOUND);
}

/** The "not found" error. Another account's thing gets it too, so that it looks like one that does not exist. */
export function noSuch(thing: string, id: string): ApiError {
  return absent(thing, `there is no ${thing} "${id}"`);
}

export function tooMany(things: string, detail: string): ApiError {
  return new ApiError(429, `too many ${things}`, detail);
}

export function inUse(thing: string, detail: string): ApiError {
  return new ApiError(409, `cannot delete in use ${thing}`, detail, 613);
}

export function existing(thing: string, detail: string): ApiError {
  return new ApiError(409, `existing ${thing}`, detail, 614);
}

export function databaseUnavailable(): ApiError {
  return new ApiError(
    503,
    'database unavailable',
    'the platform cannot reach its database. If this was a change, it may have been made',
  );
}

export function nodeLost(): ApiError {
  return new ApiError(503, 'node lost', "one of the platform's nodes was lost during this request, which may have run");
}

/** For `.catch`: turns one kind of database error into a refusal. */
export function refuseIf(isKind: (error: unknown) => boolean, refusal: () => Error): (error: unknown) => never {
  return (error) => {
    throw isKind(error) ? refusal() : error;
  };
}

export function isDiskFault(error: unknown): boolean {
  return /^(SQLITE_(FULL|IOERR)|ENOSPC|53100)/.test(codeOf(error) ?? '');
}
