import type { ClientCapabilities } from '@modelcontextprotocol/sdk/types.js';
import type { JsonObject } from '../../../src/base/json.ts';
import type { Identity } from '../../../src/linx/protocol.ts';
import type { AddressRule } from '../../../src/mcp/client/http.ts';
import { HttpDialer } from '../../../src/mcp/client/http-transport.ts';
import { LIST_NAMES, LISTS, type ListName } from '../../../src/mcp/client/paging.ts';
import { LinkError } from '../../../src/mcp/wire/errors.ts';
import { conversationKey, DISCOVERY, identityOf } from '../../base/caller.ts';
import type { Memory } from '../../base/memory.ts';
import type { Target } from '../../registry/instances/spec.ts';
import { Channel } from '../connections/channel.ts';
import { Credential, type Renew, SIGN_IN_FIX } from '../connections/credential.ts';
import type { Pool, Pooled } from '../connections/pool.ts';
import { PoolPoster } from '../connections/poster.ts';
import { RpcError } from '../core/errors.ts';
import { Health } from '../core/health.ts';
import type {
  Call,
  Freshness,
  Instructions,
  Items,
  Peer,
  Source,
  Unsubscribe,
  UpdateListener,
} from '../core/source.ts';
import { Catalog } from './catalog.ts';
import type { FarSource } from './far-source.ts';
import { Redactor } from './redactor.ts';

/** The longest wait between background dials of a server that is down. A call or a list dials at once. */
const MAX_BACKOFF_MS = 30_000;
const SECOND_TRY_MS = 5000;
const DISCOVERY_KEY = '';
const NAMED_IN: Record<string, ListName> = {
  'tools/call': 'tools',
  'prompts/get': 'prompts',
  'resources/read': 'resources',
};

export interface RemoteOptions {
  accountId: string;
  target: Target;
  addresses: AddressRule | undefined;
  pool: Pool;
  memory: Memory;
  /** Given when the owner has signed in at the server. */
  renew: Renew | undefined;
  /** Whether a linked client would hear of a change in its lists. */
  isWatched(): boolean;
  /** `isNews` is false if another node has told of it. A list that differs at each fetch must not go round for ever. */
  onChange(list: ListName, isNews: boolean): void;
  /** Absent for a platform of one. */
  elsewhere: Elsewhere | undefined;
}

/** What the other nodes have of this server. See `FarRemotes`. */
interface Elsewhere {
  find(call: Call, openHere: () => unknown): Promise<FarSource | undefined>;
  challenge(): Promise<string | undefined>;
}

/** A server on the network. Real ones tie state to the connection, so each conversation gets its own. */
export class Remote implements Source {
  readonly health = new Health();
  /** The `WWW-Authenticate` of a refusal that a sign-in may cure. Empty if it had none. */
  challenge: string | undefined;
  /** The server, over this node's own connections. */
  readonly here: FarSource = {
    request: (method, params, call) => this.#request(method, params, call, conversationKey(call.caller)),
    subscribe: (uri, listener, call) => this.#subscribe(uri, listener, call),
  };
  readonly #options: RemoteOptions;
  readonly #dialer: HttpDialer;
  readonly #catalog: Catalog;
  readonly #open = new Map<string, Pooled>();
  /** The redactors: one for errors and logs, and one for everything else that the server sends. */
  #faults: Redactor | undefined;
  readonly #answers: Redactor | undefined;
  /** For each list, the names that held a secret, by their blanked forms. */
  readonly #realNames = new Map<ListName, Map<string, string>>();
  /** The lists that are outdated, or being fetched, on another node's word. */
  readonly #hearsay = new Map<ListName, 'told' | 'fetched'>();
  readonly #credential: Credential | undefined;
  #instructions: string | undefined;
  #closed = false;

  constructor(options: RemoteOptions) {
    this.#options = options;
    this.#dialer = new HttpDialer(options.target.kind);
    const { inErrors, everywhere } = options.target.secrets;
    this.#faults = Redactor.of(inErrors, everywhere.length === 0);
    this.#answers = Redactor.of(everywhere, false);
    this.#credential =
      options.renew &&
      new Credential(options.renew, (token) => {
        this.#faults = Redactor.of([token, ...inErrors], everywhere.length === 0);
      });
    this.#catalog = new Catalog({
      isWatched: options.isWatched,
      onChange: (list) => options.onChange(list, !this.#hearsay.has(list)),
      holding: () => options.memory.lists.holding(options.accountId),
      fetch: async (list, onPage) => this.#blanked(list, await this.#contact(list, () => this.#fetch(list, onPage))),
    });
  }

  list(list: ListName, call: Call, freshness?: Freshness): Promise<Items> {
    return this.#catalog.get(list, call, freshness);
  }

  request(method: string, params: JsonObject, call: Call): Promise<JsonObject> {
    const key = conversationKey(call.caller);
    if (this.serves(key)) return this.#request(method, params, call, key);
    return this.#at(call, (source) => source.request(method, params, call));
  }

  /** One that was lost with another node is made again. An update may have been missed, so the listener is told. */
  async subscribe(uri: string, listener: UpdateListener, call: Call): Promise<Unsubscribe> {
    let [stop, isOver] = [undefined as Unsubscribe | undefined, false];
    const start = async (): Promise<void> => {
      stop = await this.#at(call, (source) => source.subscribe(uri, listener, call, renew));
    };
    const renew = (): void => {
      if (isOver || this.#closed) return;
      start().then(
        () => (isOver ? stop?.() : listener(uri)),
        () => setTimeout(renew, SECOND_TRY_MS).unref(),
      );
    };
    await start();
    return () => {
      isOver = true;
      stop?.();
    };
  }

  /** Whether this node has a connection for the conversation with this key. */
  serves(conversation: string): boolean {
    return this.#open.has(conversation);
  }

  /** The `challenge` that any node has met. */
  async findChallenge(): Promise<string | undefined> {
    return this.challenge || (await this.#options.elsewhere?.challenge()) || this.challenge;
  }

  /** Another node has found this list changed. */
  outdate(list: ListName): void {
    this.#hearsay.set(list, 'told');
    this.#catalog.outdate([list]);
  }

  async instructions(): Promise<Instructions[]> {
    return this.#instructions ? [{ text: this.#instructions }] : [];
  }

  close(): void {
    this.#closed = true;
    this.#catalog.close();
    for (const pooled of this.#open.values()) pooled.close();
  }

  #at<Result>(call: Call, work: (source: FarSource) => Promise<Result>): Promise<Result> {
    const { elsewhere } = this.#options;
    if (!elsewhere || this.serves(conversationKey(call.caller))) return work(this.here);
    return elsewhere.find(call, () => this.#conversation(call)).then((far) => work(far ?? this.here));
  }

  #request(method: string, params: JsonObject, call: Call, key: string): Promise<JsonObject> {
    const guarded = call.peer && this.#faults ? { ...call, peer: this.#guarded(call.peer) } : call;
    const answered = this.#contact('request', () =>
      (this.#open.get(key)?.channel ?? this.#conversation(call)).request(
        method,
        this.#unblanked(method, params),
        guarded,
      ),
    );
    // A sign-in adds its token to the redactor while the request is under way.
    if (!this.#faults && !this.#answers && !this.#credential) return answered;
    return answered.then(
      (result) => (result.isError === true ? this.#faults : this.#answers)?.redact(result) ?? result,
    );
  }

  #subscribe(uri: string, listener: UpdateListener, call: Call): Promise<Unsubscribe> {
    const real = this.#realNames.get('resources')?.get(uri) ?? uri;
    const tell = (updated: string): void => listener(this.#answers?.redact(updated) ?? updated);
    return this.#contact('request', () => this.#conversation(call).subscribe(real, tell, call));
  }

  async #fetch(list: ListName, onPage: (entries: unknown[]) => void): Promise<Items> {
    if (this.#hearsay.get(list) === 'told') this.#hearsay.set(list, 'fetched');
    else this.#hearsay.delete(list);
    const channel = this.#channel(DISCOVERY_KEY, DISCOVERY);
    const items = await channel.list(list, onPage);
    this.#instructions = this.#answers ? this.#answers.redact(channel.instructions) : channel.instructions;
    return items;
  }

  async #contact<Result>(what: ListName | 'request', work: () => Promise<Result>): Promise<Result> {
    try {
      const result = await (this.#credential ? this.#credential.use(work) : work());
      this.health.answered(what);
      return result;
    } catch (error) {
      const safe = this.#withoutSecrets(error);
      this.health.failed(what, safe);
      throw safe;
    }
  }

  #withoutSecrets(error: unknown): Error {
    if (error instanceof LinkError) return new LinkError(error.fault, this.#explain(error), error.status);
    const { code, message, data } = RpcError.from(error);
    return new RpcError(code, this.#hide(message), this.#hide(data));
  }

  /** A fault's message, with no key in it. It notes whether a sign-in would help, and then says so. */
  #explain({ message, status, refusal: { challenge = '' } }: LinkError): string {
    const { headers, isShared } = this.#options.target;
    const hasOwnKey = isShared || (Object.keys(headers).some(isAuthorization) && !this.#credential);
    const lacksScope = status === 403 && challenge.includes('insufficient_scope');
    if (hasOwnKey || !(status === 401 || lacksScope)) return this.#hide(message);
    this.challenge = challenge;
    if (lacksScope) return `it needs more permissions than its sign-in has. ${SIGN_IN_FIX}`;
    return challenge.includes('resource_metadata')
      ? `it needs a sign-in (HTTP 401). ${SIGN_IN_FIX}`
      : this.#hide(message);
  }

  /** With a sign-in, its token takes the place of any other `Authorization`. */
  #headersOf(identity: Identity): () => Record<string, string> {
    const [credential, headers] = [this.#credential, { ...this.#options.target.headers, ...identity }];
    if (!credential) return () => headers;
    const others = Object.fromEntries(Object.entries(headers).filter(([name]) => !isAuthorization(name)));
    return () => ({ ...others, Authorization: `Bearer ${credential.token}` });
  }

  #conversation({ caller, peer }: Call): Channel {
    const { sampling, elicitation } = peer?.capabilities ?? {};
    const prefersSession = !peer?.isModern && Boolean(sampling ?? elicitation);
    return this.#channel(conversationKey(caller), identityOf(caller), { sampling, elicitation }, prefersSession);
  }

  #channel(key: string, identity: Identity, relays?: ClientCapabilities, prefersSession = false): Channel {
    if (this.#closed) throw new LinkError('dropped', 'the instance was changed or deleted');
    return (this.#open.get(key) ?? this.#dial(key, identity, relays, prefersSession)).channel;
  }

  #dial(key: string, identity: Identity, relays: ClientCapabilities | undefined, prefersSession: boolean): Pooled {
    const { accountId, target, addresses, pool, memory, isWatched } = this.#options;
    const [url, headers] = [new URL(target.url), this.#headersOf(identity)];
    const isDiscovery = key === DISCOVERY_KEY;
    const createPoster = (endpoint: URL): PoolPoster => new PoolPoster(endpoint, addresses);
    const inflow = memory.inflowOf(accountId);
    const channel = new Channel({
      createTransport: () => this.#dialer.transport({ url, headers, addresses, createPoster, inflow }, prefersSession),
      prepare: this.#credential && (async () => this.#credential?.ready()),
      maxBackoffMs: MAX_BACKOFF_MS,
      secondTryMs: SECOND_TRY_MS,
      metaOf: () => identity,
      relays,
      onListChanged: (lists) => this.#catalog.outdate(lists),
    });
    const pooled: Pooled = {
      channel,
      isWatched: () => channel.subscriptions.size > 0 || (isDiscovery && isWatched()),
      close: () => {
        channel.link.close();
        this.#open.delete(key);
        pool.remove(accountId, pooled);
      },
    };
    pool.add(accountId, pooled);
    this.#open.set(key, pooled);

    let downs = 0;
    channel.link.on('up', () => {
      this.health.succeed();
      if (!this.challenge?.includes('insufficient_scope') && isDiscovery) this.challenge = undefined;
      if (isDiscovery && downs > 0) this.#catalog.outdate(LIST_NAMES);
      downs = 0;
    });
    channel.link.on('down', (cause) => {
      this.health.fail(this.#explain(cause));
      if (cause.status === 401) this.#credential?.refuse();
      // One more try tells a cut stream from a dead server. Only a watched channel goes on after that.
      if (++downs > 1 && !pooled.isWatched()) pooled.close();
    });
    return pooled;
  }

  #hide<Value>(value: Value): Value {
    return this.#faults ? this.#faults.redact(value) : value;
  }

  /** What the server sends to the client during a call is blanked as its results are. */
  #guarded(peer: Peer): Peer {
    const { progress } = peer;
    const blanked = <Value>(value: Value): Value => (this.#answers ? this.#answers.redact(value) : value);
    return {
      ...peer,
      log: (entry) => peer.log(this.#hide(entry)),
      progress: progress && ((params) => progress(blanked(params))),
      request: (method, params, signal) => peer.request(blanked(method), blanked(params), signal),
    };
  }

  #blanked(list: ListName, items: Items): Items {
    if (!this.#answers) return items;
    const [blanked, realNames] = [new Map<string, JsonObject>(), new Map<string, string>()];
    for (const [real, item] of items) {
      const name = this.#answers.redact(real);
      if (name !== real) realNames.set(name, real);
      blanked.set(name, this.#answers.redact(item));
    }
    this.#realNames.set(list, realNames);
    return blanked;
  }

  /** Only a whole listed name gets its secret back. Anywhere else, a caller could have the server spell that out. */
  #unblanked(method: string, params: JsonObject): JsonObject {
    const list = NAMED_IN[method];
    const real = list && this.#realNames.get(list)?.get(String(params[LISTS[list].key]));
    return list && real ? { ...params, [LISTS[list].key]: real } : params;
  }
}

function isAuthorization(header: string): boolean {
  return header.toLowerCase() === 'authorization';
}
