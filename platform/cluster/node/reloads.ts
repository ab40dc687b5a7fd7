import { setTimeout as sleep } from 'node:timers/promises';

const RETRY_MS = 500;

export interface ReloadsOptions {
  /** `isBehind`: the node serves nothing until this is done. */
  reload(isBehind: boolean): Promise<void>;
  canReload(): boolean;
  onDone(): void;
  /** Called for the first of the failures in a row. */
  onFailure(error: unknown): void;
}

/** Runs a node's reloads one at a time, each until it succeeds. */
export class Reloads {
  readonly #options: ReloadsOptions;
  /** Counts the times that the node has fallen behind, and gives the count at which its last reload began. */
  #misses = 1;
  #covered = 0;
  #isDue = false;
  #running: Promise<void> | undefined;

  constructor(options: ReloadsOptions) {
    this.#options = options;
  }

  get isBehind(): boolean {
    return this.#covered !== this.#misses;
  }

  get idle(): Promise<void> | undefined {
    return this.#running;
  }

  /** The first is not tried again, so that its failure ends the start. */
  async first(reload: () => Promise<void>): Promise<void> {
    this.#isDue = this.#misses > 1;
    await reload();
    this.#covered = 1;
    if (this.#isDue) this.request();
  }

  fallBehind(): void {
    this.#misses++;
    this.request();
  }

  /** The node goes on serving meanwhile, unless it is behind. */
  request(): void {
    this.#isDue = true;
    if (this.#covered > 0) this.#running ??= this.#runWhileDue();
  }

  async #runWhileDue(): Promise<void> {
    const { reload, canReload, onDone, onFailure } = this.#options;
    let isFailing = false;
    await sleep(0);
    while (this.#isDue && canReload()) {
      const misses = this.#misses;
      this.#isDue = false;
      try {
        await reload(this.isBehind);
        this.#covered = misses;
        isFailing = false;
        onDone();
      } catch (error) {
        if (!isFailing) onFailure(error);
        isFailing = this.#isDue = true;
        await sleep(RETRY_MS);
      }
    }
    this.#running = undefined;
  }
}
