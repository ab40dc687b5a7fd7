import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import { checkZone, usableSystemZone } from '../../../src/alarms/times.ts';
import { messageOf } from '../../../src/base/errors.ts';
import type { Language } from '../../../src/language/languages.ts';
import type { FuncArguments } from '../../../src/linx/funcs.ts';
import type { Profile } from '../../../src/speaker/executor.ts';
import { State, savedState } from '../../../src/speaker/state.ts';
import type { BoardLink, BoardRecord } from '../../registry/devices/board-records.ts';
import type { BoardParts } from './parts.ts';

/** Room for all that do not disturb holds back, and for some alarms. */
const MAX_UNTOLD = 30;
const SYSTEM_ZONE = usableSystemZone();

const boardState = savedState.extend({
  volume: savedState.shape.volume.unwrap().default(100),
  untold: z.array(z.string()).default([]),
});

/** What our own device keeps in its state folder, kept for a board in the platform's database. */
export class BoardStore implements Profile {
  readonly state: State;
  /** Its wake word is in its firmware. */
  readonly wakePhrases = [];
  /** Settles when the latest change is stored. */
  saving: Promise<void> = Promise.resolve();
  readonly #ref: string;
  readonly #parts: Pick<BoardParts, 'records' | 'log'>;
  #link: BoardLink;
  #untold: string[];

  constructor({ grant, link, state }: BoardRecord, parts: Pick<BoardParts, 'records' | 'log'>) {
    const { untold, ...saved } = boardState.parse(state);
    this.#ref = grant.device.ref;
    this.#parts = parts;
    this.#link = link;
    this.#untold = untold;
    this.state = new State(saved, { write: () => this.save(), onUnsaved: () => {} });
  }

  get link(): BoardLink {
    return this.#link;
  }

  set link(link: BoardLink) {
    if (isDeepStrictEqual(link, this.#link)) return;
    this.#link = link;
    this.save();
  }

  get language(): Language {
    return this.state.saved.chosen.values.language ?? this.#link.language;
  }

  get timeZone(): string {
    return this.state.saved.chosen.values.time_zone ?? SYSTEM_ZONE;
  }

  choose(given: FuncArguments<'linx_configure'>): void {
    if (given.wake_phrases) throw new Error("wake_phrases: a board's wake word is in its firmware");
    checkZone(given.time_zone);
    this.state.save({ chosen: { values: { ...this.state.saved.chosen.values, ...given }, flags: {} } });
  }

  /** What it could not say while it slept, oldest first. */
  get untold(): readonly string[] {
    return this.#untold;
  }

  set untold(texts: readonly string[]) {
    this.#untold = texts.slice(-MAX_UNTOLD);
    this.save();
  }

  /** Each write takes the state as it is by then. */
  save(): void {
    const { records, log } = this.#parts;
    const write = (): Promise<void> =>
      records.save(this.#ref, this.#link, { ...this.state.saved, untold: this.#untold });
    this.saving = this.saving.then(write, write);
    this.saving.catch((error) => log.warn(`A board's role and alarms could not be saved: ${messageOf(error)}`));
  }
}
