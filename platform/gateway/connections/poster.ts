import { type Dispatcher, Pool, util } from 'undici';
import {
  type AddressRule,
  IDLE_SOCKET_MS,
  MAX_ERROR_BODY,
  type Poster,
  refusalOf,
  unreachable,
  withUserAgent,
} from '../../../src/mcp/client/http.ts';
import { LinkError } from '../../../src/mcp/wire/errors.ts';

/** A call's POST to an SSE server, which answers on its stream. On node:http it would cost a call an eighth more CPU. */
export class PoolPoster implements Poster {
  readonly #pool: Pool;
  readonly #origin: string;
  readonly #path: string;

  /** A literal address in `origin` is not checked here, as opening the event stream did that. */
  constructor({ origin, pathname, search }: URL, addresses: AddressRule | undefined) {
    const keepAlive = { keepAliveTimeout: IDLE_SOCKET_MS, keepAliveMaxTimeout: IDLE_SOCKET_MS };
    this.#pool = new Pool(origin, { ...keepAlive, connect: { lookup: addresses?.lookup } });
    this.#origin = origin;
    this.#path = `${pathname}${search}`;
  }

  post(headers: Record<string, string>, body: string): Promise<boolean> {
    return new Promise((resolve, reject) => {
      let status = 0;
      let challenge: string | undefined;
      let explanation = Buffer.alloc(0);
      let abort: (error: Error) => void;
      const refusal = (): LinkError => refusalOf(status, explanation.toString(), challenge);
      const handler: Dispatcher.DispatchHandler = {
        onConnect(abortRequest): void {
          abort = abortRequest;
        },
        onHeaders(statusCode, lines): boolean {
          status = statusCode;
          if (status >= 400) challenge = util.parseHeaders(lines)['www-authenticate']?.toString();
          if (status >= 200 && status < 400) resolve(status < 300);
          return true;
        },
        onData(chunk): boolean {
          if (status >= 400) explanation = Buffer.concat([explanation, chunk]);
          if (explanation.length > MAX_ERROR_BODY) abort(refusal());
          return true;
        },
        onComplete: () => status >= 400 && reject(refusal()),
        onError: (error) => {
          if (status >= 400) reject(refusal());
          else reject(error instanceof LinkError ? error : unreachable(this.#origin, error));
        },
      };
      this.#pool.dispatch({ method: 'POST', path: this.#path, headers: withUserAgent(headers), body }, handler);
    });
  }

  close(): void {
    this.#pool.destroy(() => {});
  }
}
