import { setTimeout as sleep } from 'node:timers/promises';
import { backoffMs } from '../../../base/backoff.ts';
import { isObject, type JsonObject } from '../../../base/json.ts';
import { LinkError } from '../../wire/errors.ts';
import { LIST_FEATURES, LISTEN_METHOD } from '../../wire/modern.ts';
import type { Exchange, Exchanges } from './exchanges.ts';

const [START_MS, ACKNOWLEDGE_MS] = [1000, 10_000];
const [REOPEN_MS, MAX_REOPEN_MS] = [1000, 60_000];

/** Keeps one `subscriptions/listen` open, for the lists that the server says may change and the watched resources. */
export class Listener {
  readonly #exchanges: Exchanges;
  readonly #features: string[];
  readonly #notify: (method: string, params?: JsonObject) => void;
  readonly #uris = new Set<string>();
  #open: Exchange | undefined;
  /** The latest change of the filter. Each waits for the one before. */
  #changing: Promise<unknown> = Promise.resolve();
  /** The server's answer to a listen that it has not yet acknowledged. */
  #awaited: { id: string; acknowledge(honoured: unknown): void } | undefined;
  #failures = 0;

  constructor(exchanges: Exchanges, capabilities: JsonObject, notify: (method: string, params?: JsonObject) => void) {
    this.#exchanges = exchanges;
    this.#notify = notify;
    this.#features = LIST_FEATURES.filter((feature) => {
      const declared = capabilities[feature];
      return isObject(declared) && declared.listChanged === true;
    });
  }

  /** Resolves when the server has answered, or has had a fair time to: a proxy may hold the stream back. */
  start(): Promise<unknown> {
    const answered = this.#reopen().catch(() => void this.#recover());
    return Promise.race([answered, sleep(START_MS, undefined, { ref: false })]);
  }

  async watch(uri: string): Promise<void> {
    this.#uris.add(uri);
    try {
      if (!(await this.#reopen()).includes(uri)) throw new Error('the server tells of no updates to that resource');
    } catch (error) {
      this.#uris.delete(uri);
      throw error;
    }
  }

  async unwatch(uri: string): Promise<void> {
    if (this.#uris.delete(uri)) await this.#reopen();
  }

  acknowledged(id: unknown, honoured: unknown): void {
    if (this.#awaited && this.#awaited.id === id) this.#awaited.acknowledge(honoured);
  }

  /** Listens with the present filter, and then ends the older stream. Gives the URIs that the server will tell of. */
  #reopen(): Promise<unknown[]> {
    const reopened = this.#changing.then(async () => {
      const older = this.#open;
      const isWanted = this.#features.length + this.#uris.size > 0;
      const [stream, honoured] = isWanted ? await this.#listen() : [];
      this.#open = stream;
      older?.cancel();
      const ended = (): void => void (this.#open === stream && this.#recover());
      stream?.reply.then(ended, ended);
      return isObject(honoured) && Array.isArray(honoured.resourceSubscriptions) ? honoured.resourceSubscriptions : [];
    });
    this.#changing = reopened.catch(() => {});
    return reopened;
  }

  #listen(): Promise<[Exchange, unknown]> {
    const notifications = {
      ...Object.fromEntries(this.#features.map((feature) => [`${feature}ListChanged`, true])),
      ...(this.#uris.size > 0 && { resourceSubscriptions: [...this.#uris] }),
    };
    const stream = this.#exchanges.send(LISTEN_METHOD, { notifications });
    const deadline = setTimeout(stream.cancel, ACKNOWLEDGE_MS);
    return new Promise<[Exchange, unknown]>((resolve, reject) => {
      this.#awaited = { id: stream.id, acknowledge: (honoured) => resolve([stream, honoured]) };
      stream.reply.then(() => reject(new LinkError('protocol', `the server refused ${LISTEN_METHOD}`)), reject);
    }).finally(() => clearTimeout(deadline));
  }

  /** Listens again after a drop. Anything may have changed meanwhile, so all of it is announced. */
  async #recover(): Promise<void> {
    this.#open = undefined;
    while (!this.#open) {
      await sleep(REOPEN_MS + backoffMs(this.#failures++, MAX_REOPEN_MS), undefined, { ref: false });
      if (this.#exchanges.isClosed || this.#features.length + this.#uris.size === 0) return;
      await this.#reopen().catch(() => {});
    }
    this.#failures = 0;
    for (const feature of this.#features) this.#notify(`notifications/${feature}/list_changed`);
    for (const uri of this.#uris) this.#notify('notifications/resources/updated', { uri });
  }
}
