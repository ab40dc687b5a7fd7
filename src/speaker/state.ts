import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import { doubtfulAlarm, savedAlarm } from '../alarms/saved-alarm.ts';
import { messageOf } from '../base/errors.ts';
import { funcArguments } from '../linx/funcs.ts';
import { MAX_ROLE_PROMPT } from '../linx/protocol.ts';

export const FORMAT = 1;

export const savedState = z.object({
  version: z.literal(FORMAT).default(FORMAT),
  role_prompt: z.string().max(MAX_ROLE_PROMPT).default(''),
  volume: z.int().min(0).max(100).default(70),
  muted: z.boolean().default(false),
  alarms: z.array(savedAlarm).default([]),
  /** The time zone in which the alarms were last worked out. */
  alarm_zone: z.string().optional(),
  doubtful_alarms: z.array(doubtfulAlarm).optional(),
  /** Set while it is on: when it ends by itself, and the announcements that wait for that. */
  do_not_disturb: z.object({ until: z.iso.datetime().optional(), waiting: z.array(z.string()) }).optional(),
  /** The account that the role and the alarms belong to, as its platform names it. */
  owner: z.string().optional(),
  /** What the owner chose in the console, and the flags as they were then. */
  chosen: z
    .object({ values: funcArguments.linx_configure, flags: z.record(z.string(), z.string()) })
    .default({ values: {}, flags: {} }),
});
export type SavedState = z.output<typeof savedState>;

/** Where a speaker's state is kept. */
export interface Storage {
  /** Throws if the state is not kept. */
  write(state: SavedState): void;
  /** Called at the first of a run of failed writes whose changes hold all the same. */
  onUnsaved(cause: string): void;
}

/** What a speaker keeps across restarts. */
export class State {
  readonly #storage: Storage;
  #saved: SavedState;
  /** Whether `#saved` holds a change that the disk has refused. */
  #isUnsaved = false;
  /** Set during a batch. `failure` is why its write failed, and is set only while its work runs for the second time. */
  #batch: { effects: (() => void)[]; failure?: unknown } | undefined;

  constructor(saved: SavedState, storage: Storage) {
    this.#saved = saved;
    this.#storage = storage;
  }

  get saved(): Readonly<SavedState> {
    return this.#saved;
  }

  /** Writes only what is new, to spare the SD card. When it throws, the old state stands, here and on the disk. */
  save(change: Partial<SavedState>): void {
    const next = { ...this.#saved, ...change };
    if (this.#batch && !this.#batch.failure) this.#saved = next;
    else if (!isDeepStrictEqual(next, this.#saved)) this.#write(next);
  }

  /** Like `save`, for a change that must hold even if the disk refuses it. */
  apply(change: Partial<SavedState>): void {
    try {
      this.save(change);
    } catch (error) {
      if (!this.#isUnsaved) this.#storage.onUnsaved(messageOf(error));
      this.#isUnsaved = true;
      this.#saved = { ...this.#saved, ...change };
    }
  }

  /** A change that matters only beside later ones. It is written with the next of those. */
  defer(change: Partial<SavedState>): void {
    this.#saved = { ...this.#saved, ...change };
  }

  /**
   * Makes one write of all that `work` saves. If that write fails, the changes are undone, and `work` runs again with
   * each `save` throwing the cause. So `work` must leave its other effects to `afterSave`.
   */
  batch(work: () => void): void {
    const before = this.#saved;
    let effects = this.#collect(work);
    const after = this.#saved;
    this.#saved = before;
    try {
      this.save(after);
    } catch (failure) {
      effects = this.#collect(work, failure);
    }
    for (const effect of effects) effect();
  }

  /** Runs `effect` now, or during a batch, once that is written. */
  afterSave(effect: () => void): void {
    if (this.#batch) this.#batch.effects.push(effect);
    else effect();
  }

  #collect(work: () => void, failure?: unknown): (() => void)[] {
    const effects: (() => void)[] = [];
    this.#batch = { effects, failure };
    try {
      work();
    } finally {
      this.#batch = undefined;
    }
    return effects;
  }

  #write(next: SavedState): void {
    if (this.#batch) throw this.#batch.failure;
    this.#storage.write(next);
    this.#saved = next;
    this.#isUnsaved = false;
  }
}
