import { createHmac, timingSafeEqual } from 'node:crypto';

/** Signs a value that a client keeps for us and hands back. The client can read it, but not change it. */
export class Signer {
  readonly #key: Buffer;

  constructor(key: Buffer) {
    this.#key = key;
  }

  /** What is signed for one `purpose` fails for any other. */
  sign(purpose: string, value: object): string {
    const body = Buffer.from(JSON.stringify(value)).toString('base64url');
    return `${body}.${this.digest(purpose, body)}`;
  }

  /** The value, or undefined if we did not sign this text. */
  verify<Value>(purpose: string, signed: string): Value | undefined {
    const body = signed.slice(0, Math.max(0, signed.indexOf('.')));
    const [given, wanted] = [Buffer.from(signed), Buffer.from(`${body}.${this.digest(purpose, body)}`)];
    const isOurs = given.length === wanted.length && timingSafeEqual(given, wanted);
    return isOurs ? JSON.parse(Buffer.from(body, 'base64url').toString()) : undefined;
  }

  digest(purpose: string, text: string): string {
    return createHmac('sha256', this.#key)
      .update(JSON.stringify([purpose, text]))
      .digest('base64url');
  }
}
