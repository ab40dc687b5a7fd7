import { ErrorCode } from '@modelcontextprotocol/sdk/types.js';
import { isObject, type JsonObject } from '../../../src/base/json.ts';
import { LISTS, type ListName } from '../../../src/mcp/client/paging.ts';
import type { Caller } from '../../base/caller.ts';
import { quoted, RESOURCE_NOT_FOUND, RpcError } from '../core/errors.ts';
import {
  type Call,
  type Freshness,
  type Instructions,
  type Items,
  type Member,
  NO_ITEMS,
  type Source,
  type Unsubscribe,
  type UpdateListener,
} from '../core/source.ts';
import type { NameBook } from '../naming/name-book.ts';
import { Names } from '../naming/names.ts';
import { renameUris } from './result-uris.ts';

const NOUNS = { tools: 'tool', prompts: 'prompt', resources: 'resource', resourceTemplates: 'resource template' };

type Part = readonly [Member, Items];

interface Route {
  member: Member;
  original: string;
}

/** Several sources as one MCP server: it merges their lists, and takes each request to its owner. */
export class Merged implements Source {
  readonly #names: Names;
  /** The caller's members. When two want a free name, the earlier gets it. */
  readonly #membersFor: (caller: Caller) => readonly Member[];
  /**
   * Each list as it was last merged, and from what. A member's list is replaced, never changed. It is held weakly, or
   * an idle agent would keep lists that their servers have long replaced.
   */
  readonly #last = new Map<ListName, WeakRef<{ basis: unknown[]; merged: Items }>>();
  /** Set when the memory budget left some items without names, and says so. */
  #refusal: string | undefined;

  constructor(book: NameBook, membersFor: (caller: Caller) => readonly Member[]) {
    this.#names = new Names(book);
    this.#membersFor = membersFor;
  }

  async list(list: ListName, call: Call, freshness?: Freshness): Promise<Items> {
    const asked = this.#membersFor(call.caller);
    const lists = new Map(
      await Promise.all(asked.map(async (member) => [member, await member.list(list, call, freshness)] as const)),
    );
    // The members are read again, as one that left during a wait must claim no names.
    const partsNow = (): Part[] =>
      this.#membersFor(call.caller).map((member) => [member, lists.get(member) ?? NO_ITEMS]);
    const [{ book }, parts] = [this.#names, partsNow()];
    const [last, basis] = [this.#last.get(list)?.deref(), this.#basisOf(parts)];
    const isSame =
      !this.#refusal && last?.basis.length === basis.length && last.basis.every((part, at) => part === basis[at]);
    let merged = isSame ? last.merged : NO_ITEMS;
    if (isSame) await book.save();
    else if (!parts.some(([member, items]) => this.#names.isDue(list, member, items)))
      merged = this.#merge(list, parts);
    else await book.change(() => (merged = this.#merge(list, partsNow())));
    return merged;
  }

  #basisOf(parts: Part[]): unknown[] {
    return [this.#names.book.releases, ...parts.flat()];
  }

  #merge(list: ListName, parts: Part[]): Items {
    const [merged, members] = [new Map<string, JsonObject>(), parts.map(([member]) => member)];
    this.#refusal = undefined;
    for (const [member, items] of parts) {
      const refusal = this.#names.claim(list, member, items, members);
      this.#refusal ??= refusal;
      const claims = this.#names.book.of(list, member.id);
      for (const [original, item] of items) {
        const name = claims?.get(original)?.name ?? (refusal ? undefined : original);
        if (name === undefined) continue;
        merged.set(name, name === original ? item : { ...item, [LISTS[list].key]: name });
      }
    }
    this.#last.set(list, new WeakRef({ basis: this.#basisOf(parts), merged }));
    return merged;
  }

  async request(method: string, params: JsonObject, call: Call): Promise<JsonObject> {
    // Nearly every request is a call of a tool that is known, which need wait for nothing.
    const known = method === 'tools/call' && typeof params.name === 'string' && this.#find('tools', params.name, call);
    const [member, inward]: [Member, JsonObject] = known
      ? [known.member, { ...params, name: known.original }]
      : await this.#inward(method, params, call);
    const result = await member.request(method, inward, call);
    const asked = method === 'resources/read' ? inward.uri : undefined;
    renameUris(result, (uri) => (uri === asked ? String(params.uri) : this.#outward(uri, member, call)));
    return result;
  }

  async subscribe(uri: string, listener: UpdateListener, call: Call): Promise<Unsubscribe> {
    const { member, original } = await this.route('resources', uri, call);
    const caller = { caller: call.caller };
    const tell = (updated: string): void =>
      listener(updated === original ? uri : this.#outward(updated, member, caller));
    return member.subscribe(original, tell, call);
  }

  async instructions(call: Call): Promise<Instructions[]> {
    return (await Promise.all(this.#membersFor(call.caller).map((member) => member.instructions?.(call) ?? []))).flat();
  }

  /** The member that a request is for, and the request in that member's names. */
  #inward(method: string, params: JsonObject, call: Call): Promise<[Member, JsonObject]> {
    const routed = async (list: ListName, holder: JsonObject, field: string): Promise<[Member, JsonObject]> => {
      const { member, original } = await this.route(list, holder[field], call);
      return [member, { ...holder, [field]: original }];
    };
    switch (method) {
      case 'tools/call':
        return routed('tools', params, 'name');
      case 'prompts/get':
        return routed('prompts', params, 'name');
      case 'resources/read':
        return routed('resources', params, 'uri');
      case 'completion/complete': {
        const given = isObject(params.ref) ? params.ref : {};
        const list = String(given.uri).includes('{') ? 'resourceTemplates' : 'resources';
        const found = given.type === 'ref/prompt' ? routed('prompts', given, 'name') : routed(list, given, 'uri');
        return found.then(([member, ref]) => [member, { ...params, ref }]);
      }
      default:
        throw new RpcError(ErrorCode.MethodNotFound, `there is no method ${quoted(method)}`);
    }
  }

  /** Finds the member that owns a name. For an unknown name, which may be new, the lists are fetched first. */
  async route(list: ListName, name: unknown, call: Call): Promise<Route> {
    if (typeof name !== 'string') throw new RpcError(ErrorCode.InvalidParams, `the request names no ${NOUNS[list]}`);
    const known = this.#find(list, name, call);
    if (known) return known;
    const lists: ListName[] = list === 'resources' ? ['resourceTemplates', 'resources'] : [list];
    await Promise.all(lists.map((each) => this.list(each, call, 'recent')));
    if (list === 'resources' && !this.#find(list, name, call)) await this.#names.book.links.fetch(name);
    const found = this.#find(list, name, call);
    if (found) return found;
    const faults = [...this.#membersFor(call.caller).map(({ fault }) => fault), this.#refusal].filter(Boolean);
    throw new RpcError(
      list === 'resources' ? RESOURCE_NOT_FOUND : ErrorCode.InvalidParams,
      [`there is no ${NOUNS[list]} ${quoted(name)}`, ...faults].join('. '),
      list === 'resources' ? { uri: name } : undefined,
    );
  }

  #find(list: ListName, name: string, { caller }: Call): Route | undefined {
    const members = this.#membersFor(caller);
    const claim = list === 'resources' ? this.#names.resolve(name, members) : this.#names.book.named(list, name);
    const member = claim && members.find(({ id }) => id === claim.member);
    return member && { member, original: claim.original };
  }

  #outward(uri: string, member: Member, { caller }: Call): string {
    return this.#names.outward(uri, member, this.#membersFor(caller));
  }
}
