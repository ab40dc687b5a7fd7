import { hash } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { LRUCache } from 'lru-cache';
import { messageOf } from '../../../src/base/errors.ts';
import type { Logger } from '../../../src/base/log.ts';
import { EMBEDDING, type ModelsPlace, modelPath } from '../../../src/speech/catalog.ts';
import { Helper } from '../../../src/speech/helper.ts';
import { isInstalled } from '../../../src/speech/installed.ts';
import type { EmbeddingApi } from './helper-main.ts';

/** Texts in one job. A turn's own text waits for one such job at most. */
const BATCH = 8;
const JOB_MS = 60_000;
/** How long a turn waits. After that it goes on without, and the texts are ready for a later one. */
const WAIT_MS = 3000;
/** At 1.5 KB each. */
const MAX_VECTORS = 20_000;
const MAX_WAITING_SETS = 4;
const [IDLE_MS, RETRY_MS] = [60 * 60_000, 5 * 60_000];

/** Texts to compare others with. They are embedded once, in the background. */
export interface EmbeddedSet {
  /** Each text's likeness in meaning to `query`, from -1 to 1. Undefined with no model, or while it is not ready. */
  compare(query: string): Promise<number[] | undefined>;
}

/** Compares English texts by meaning, with a small model in a helper process that starts on first use. */
export class Embedder {
  readonly #place: ModelsPlace;
  readonly #log: Logger;
  readonly #vectors = new LRUCache<string, Float32Array>({ max: MAX_VECTORS });
  #helper: Helper<EmbeddingApi> | undefined;
  #idle: NodeJS.Timeout | undefined;
  #waitingSets = 0;
  #restsUntil = 0;

  constructor(place: ModelsPlace, log: Logger) {
    this.#place = place;
    this.#log = log;
  }

  setOf(texts: readonly string[]): EmbeddedSet {
    let vectors: Promise<Float32Array[]> | undefined;
    const compare = async (query: string): Promise<number[] | undefined> => {
      if (performance.now() < this.#restsUntil || !isInstalled(EMBEDDING, this.#place)) return undefined;
      if (!vectors && this.#waitingSets >= MAX_WAITING_SETS) return undefined;
      vectors ??= this.#embedAll(texts);
      try {
        const [all, [asked]] = await Promise.all([vectors, this.#embed([query])]);
        return all.map((vector) => vector.reduce((sum, value, at) => sum + value * (asked?.[at] ?? 0), 0));
      } catch (error) {
        vectors = undefined;
        void this.#helper?.end('it has failed');
        if (performance.now() >= this.#restsUntil)
          this.#log.warn(`Tools are chosen by their words alone: ${messageOf(error)}`);
        this.#restsUntil = Math.max(this.#restsUntil, performance.now() + RETRY_MS);
        return undefined;
      }
    };
    return { compare: (query) => Promise.race([compare(query), sleep(WAIT_MS, undefined, { ref: false })]) };
  }

  async close(): Promise<void> {
    this.#restsUntil = Number.POSITIVE_INFINITY;
    clearTimeout(this.#idle);
    await this.#helper?.end('the platform is stopping');
  }

  async #embedAll(texts: readonly string[]): Promise<Float32Array[]> {
    const keys = texts.map((text) => hash('sha1', text));
    const vectors = keys.map((key) => this.#vectors.get(key));
    const missing = [...vectors.keys()].filter((at) => !vectors[at]);
    this.#waitingSets++;
    try {
      while (missing.length > 0) {
        const batch = missing.splice(0, BATCH);
        const made = await this.#embed(batch.map((at) => texts[at] ?? ''));
        for (const [index, at] of batch.entries()) {
          vectors[at] = Float32Array.from(made[index] ?? []);
          this.#vectors.set(keys[at] ?? '', vectors[at]);
        }
      }
    } finally {
      this.#waitingSets--;
    }
    return vectors as Float32Array[];
  }

  #embed(texts: string[]): Promise<Float32Array[]> {
    if (performance.now() < this.#restsUntil) return Promise.reject(new Error('its model has failed'));
    if (!this.#helper) {
      const helper = new Helper<EmbeddingApi>('#embedding');
      this.#helper = helper;
      this.#idle = setTimeout(() => void helper.end('it was idle'), IDLE_MS).unref();
      void helper.exited.then(() => {
        clearTimeout(this.#idle);
        this.#helper = undefined;
      });
    }
    this.#idle?.refresh();
    return this.#helper.call(JOB_MS, 'embed', modelPath(EMBEDDING, this.#place), texts);
  }
}
