import { parse, serialize } from 'cookie';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { ACCOUNT_HEADER, CONSOLE_HEADER } from '../../src/linx/console.ts';
import { ApiError, forbidden } from '../base/errors.ts';

export const SESSION_SECONDS = 30 * 86_400;

/** The console's session cookie, in one request and its reply. */
export class SessionCookie {
  readonly #request: FastifyRequest;
  readonly #reply: FastifyReply;
  readonly #base: URL;

  constructor(request: FastifyRequest, reply: FastifyReply, baseUrl: string) {
    this.#request = request;
    this.#reply = reply;
    this.#base = new URL(baseUrl);
  }

  /** Whether the request is authenticated by this cookie, and not by an API key. */
  get isUsed(): boolean {
    return !/^Bearer/i.test(this.#request.headers.authorization ?? '') && this.#value !== undefined;
  }

  read(): string | undefined {
    if (this.#value !== undefined) this.refuseOtherSites();
    return this.#value;
  }

  /** Sets the cookie, or removes it when `token` is undefined. */
  write(token: string | undefined): void {
    const options = { httpOnly: true, sameSite: 'strict', secure: this.#isSecure, path: '/' } as const;
    this.#reply.header(
      'Set-Cookie',
      serialize(this.#name, token ?? '', { ...options, maxAge: token ? SESSION_SECONDS : 0 }),
    );
  }

  /**
   * SameSite lets another port of this host through. But a page of another origin can send a header of its own only
   * if CORS allows it, and we never do.
   */
  refuseOtherSites(): void {
    if (!this.#request.headers[CONSOLE_HEADER.toLowerCase()])
      throw forbidden(`a session's requests need the header ${CONSOLE_HEADER}`);
  }

  /** A browser's tabs share the cookie, so one may still show the user who was signed in before. */
  refuseOtherAccount(accountId: string): void {
    const meant = this.#request.headers[ACCOUNT_HEADER.toLowerCase()];
    if (meant !== undefined && meant !== accountId)
      throw new ApiError(409, 'account changed', 'another user has signed in since. Nothing was done');
  }

  /** The name holds the port, as browsers share cookies between ports and two platforms may run on one host. */
  get #name(): string {
    return `linx_session${this.#base.port}`;
  }

  /**
   * Whether to mark the cookie Secure. A public https URL does not settle that, as an admin may also come by plain
   * http.
   */
  get #isSecure(): boolean {
    return this.#request.protocol === 'https' || this.#request.headers.origin?.startsWith('https:') === true;
  }

  get #value(): string | undefined {
    return parse(this.#request.headers.cookie ?? '')[this.#name];
  }
}
