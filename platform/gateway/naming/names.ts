import { CHAT_TOOL } from '../../../src/linx/protocol.ts';
import type { ListName } from '../../../src/mcp/client/paging.ts';
import type { Items, Member } from '../core/source.ts';
import { firstOf, headOf, nameAliases, readUriAlias, uriAliases, VALID_NAME } from './aliases.ts';
import type { Claim, NameBook } from './name-book.ts';

/** A member keeps names that it no longer lists, so that nobody takes them over, but only this many. */
const MAX_UNLISTED = 1000;

/** Decides what each member's tools, prompts and resources are called in a merged server, and reads those names back. */
export class Names {
  readonly book: NameBook;

  constructor(book: NameBook) {
    this.book = book;
  }

  /** Whether `claim` would change the book. */
  isDue(list: ListName, member: Member, items: Items): boolean {
    const held = this.book.of(list, member.id);
    return (held?.size ?? 0) > items.size + MAX_UNLISTED || [...items.keys()].some((original) => !held?.has(original));
  }

  /** Gives a name to each item that has none yet. If there is no memory for them, it gives none, and returns why. */
  claim(list: ListName, member: Member, items: Items, members: readonly Member[]): string | undefined {
    const held = this.book.of(list, member.id);
    const fresh = [...items.keys()].filter((original) => !held?.has(original));
    // Built-in services are named even when the account's memory budget is used up.
    const refusal = member.isOurs ? undefined : this.book.refusalOf(fresh);
    if (refusal) return refusal;
    const isFree = this.#freeFor(list, member);
    const mayKeep = (original: string): boolean => isFree(original) && isFit(list, original, members);
    const add = (name: string, original: string): void => this.book.add(list, { name, member: member.id, original });
    // Aliases come last, so that none takes a name that an item has by right.
    const displaced = fresh.filter((original) => {
      const keeps = mayKeep(original);
      if (keeps) add(original, original);
      return !keeps;
    });
    for (const original of displaced) {
      const aliases = (list === 'tools' || list === 'prompts' ? nameAliases : uriAliases)(member.prefix, original);
      add(firstOf(aliases, isFree), original);
    }
    if ((held?.size ?? 0) > items.size + MAX_UNLISTED) {
      this.book.release((claim, of) => of === list && claim.member === member.id && !items.has(claim.original));
    }
    return undefined;
  }

  /** The member that owns a URI, and that member's own form of it. */
  resolve(uri: string, members: readonly Member[]): Claim | undefined {
    const claim = this.#claimOn(uri);
    if (claim) return claim;
    // A stored claim wins over reading the URI as an alias, as it may be older than the member with that prefix.
    const { prefix, original = '' } = readUriAlias(uri);
    const aliased = members.find((member) => member.prefix === prefix);
    if (aliased) return { name: uri, member: aliased.id, original };
    const member = this.book.links.get(uri);
    return member === undefined ? undefined : { name: uri, member, original: uri };
  }

  /** A URI in a member's result, as a client must name it to reach that member again. */
  outward(uri: string, member: Member, members: readonly Member[]): string {
    const listed = this.book.of('resources', member.id)?.get(uri);
    if (listed) return listed.name;
    const isOwn = (owner: Claim): boolean => owner.member === member.id && owner.original === uri;
    const isUsable = (alias: string): boolean => {
      const claim = this.#claimOn(alias);
      return !claim || isOwn(claim);
    };
    const owner = this.resolve(uri, members);
    if (owner) return isOwn(owner) ? uri : firstOf(uriAliases(member.prefix, uri), isUsable);
    this.book.links.set(uri, member.id);
    return uri;
  }

  /** The listed resource or the template that a URI belongs to. */
  #claimOn(uri: string): Claim | undefined {
    const listed = this.book.named('resources', uri);
    if (listed) return listed;
    for (const { name, member, original } of this.book.all('resourceTemplates')) {
      if (uri.startsWith(headOf(name)))
        return { name: uri, member, original: uri.slice(name.length - original.length) };
    }
    return undefined;
  }

  /** The test of whether this member can have a name without taking anything from another. */
  #freeFor(list: ListName, member: Member): (name: string) => boolean {
    const isUnused = (name: string): boolean => !this.book.named(list, name);
    if (list === 'tools') return (name) => isUnused(name) && name !== CHAT_TOOL;
    if (list === 'prompts') return isUnused;
    const foreign = [...this.book.all('resourceTemplates')].filter((claim) => claim.member !== member.id);
    const heads = foreign.map(({ name }) => headOf(name));
    if (list === 'resources') return (uri) => isUnused(uri) && !heads.some((head) => uri.startsWith(head));
    // A template that overlaps another member's would take that member's reads.
    return (template) => {
      const own = headOf(template);
      return isUnused(template) && !heads.some((head) => own.startsWith(head) || head.startsWith(own));
    };
  }
}

/** Whether an item's own name can be shown, if it is free. */
function isFit(list: ListName, original: string, members: readonly Member[]): boolean {
  if (list === 'tools') return VALID_NAME.test(original);
  if (list === 'prompts') return true;
  const alias = readUriAlias(original);
  if (members.some(({ prefix }) => prefix === alias.prefix)) return false;
  // A template with no scheme of its own would match any URI.
  return list === 'resources' || headOf(original).includes(':');
}
