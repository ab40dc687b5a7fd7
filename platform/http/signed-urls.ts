import { createHmac, timingSafeEqual } from 'node:crypto';
import { forbidden } from '../base/errors.ts';

/** How long a signed URL lasts. The longest queue plays for about a day and a half, and may be paused for days. */
const URL_SECONDS = 7 * 24 * 3600;

export interface SignedRequest {
  Querystring: { expires?: string; signature?: string };
}

/** URLs under `/media` that need no token, since a player cannot send one. `name` is the rest of the path. */
export class SignedUrls {
  readonly #key: Buffer;

  constructor(key: Buffer) {
    this.#key = key;
  }

  /** The URL stays the same for `steadySeconds` at a time, so that a browser can cache it. */
  urlOf(name: string, baseUrl: string, steadySeconds: number = 1): string {
    const expires = String(Math.floor(Date.now() / 1000 / steadySeconds) * steadySeconds + URL_SECONDS);
    return `${baseUrl}/media/${name}?expires=${expires}&signature=${this.#sign(name, expires)}`;
  }

  verify(name: string, { expires, signature }: SignedRequest['Querystring']): void {
    if (!this.#isRight(name, String(expires), String(signature))) throw forbidden("the URL's signature is wrong");
    if (Number(expires) < Date.now() / 1000) throw forbidden('the URL has expired. Ask for the track again');
  }

  /** One of our own URLs, as it is reached at `baseUrl`. Undefined for any other. */
  at(baseUrl: string, url: string): string | undefined {
    const [own, name = '', expires = '', signature = ''] =
      /\/media\/([\w./-]+)\?expires=(\d+)&signature=(\w+)$/.exec(url) ?? [];
    return own && this.#isRight(name, expires, signature) ? `${baseUrl}${own}` : undefined;
  }

  #isRight(name: string, expires: string, signature: string): boolean {
    const [given, right] = [Buffer.from(signature), Buffer.from(this.#sign(name, expires))];
    return given.length === right.length && timingSafeEqual(given, right);
  }

  #sign(name: string, expires: string): string {
    return createHmac('sha256', this.#key).update(`${name}\n${expires}`).digest('hex').slice(0, 32);
  }
}
