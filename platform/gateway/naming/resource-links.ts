import { LRUCache } from 'lru-cache';
import { heapSize } from '../../../src/base/json.ts';

/** Enough for about a thousand. */
const MAX_BYTES = 200_000;

/** The latest URIs that no list holds but a result has named, with the ids of their members. */
export class ResourceLinks {
  readonly #askOthers: ((uri: string) => Promise<string | undefined>) | undefined;
  #members: LRUCache<string, string> | undefined;

  /** `askOthers` finds a link that another node gave out. */
  constructor(askOthers?: (uri: string) => Promise<string | undefined>) {
    this.#askOthers = askOthers;
  }

  get(uri: string): string | undefined {
    return this.#members?.get(uri);
  }

  set(uri: string, member: string): void {
    this.#members ??= new LRUCache({ maxSize: MAX_BYTES, sizeCalculation: (_member, link) => 100 + heapSize(link) });
    this.#members.set(uri, member);
  }

  /** Takes the link from another node, if one knows it. */
  async fetch(uri: string): Promise<void> {
    const member = await this.#askOthers?.(uri);
    if (member !== undefined) this.set(uri, member);
  }
}
