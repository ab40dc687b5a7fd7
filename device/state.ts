import { join } from 'node:path';
import { z } from 'zod';
import { UserError } from '../src/errors.ts';
import { isObject } from '../src/json.ts';
import { funcArguments } from '../src/linx/funcs.ts';
import { MAX_ROLE_PROMPT } from '../src/linx/protocol.ts';
import type { Logger } from '../src/log.ts';
import { savedAlarm } from './alarms/times.ts';
import { loadSaved, save } from './saved-file.ts';

const FORMAT = 1;

const savedState = z.object({
  version: z.literal(FORMAT).default(FORMAT),
  role_prompt: z.string().max(MAX_ROLE_PROMPT).default(''),
  volume: z.int().min(0).max(100).default(70),
  muted: z.boolean().default(false),
  alarms: z.array(savedAlarm).default([]),
  /** What the owner chose in the console, and the flags as they were then. */
  chosen: z
    .object({ values: funcArguments.linx_configure, flags: z.record(z.string(), z.string()) })
    .default({ values: {}, flags: {} }),
});
export type SavedState = z.output<typeof savedState>;

/** What the device keeps across restarts, in `state.json`. */
export class StateFile {
  readonly #file: string;
  #saved: SavedState;

  constructor(stateDir: string, log: Logger) {
    this.#file = join(stateDir, 'state.json');
    const schema = z.preprocess((value) => refuseNewer(value, this.#file), savedState);
    this.#saved = loadSaved(this.#file, schema, log) ?? savedState.parse({});
  }

  get saved(): Readonly<SavedState> {
    return this.#saved;
  }

  /** Writes only what is new, to spare the SD card. When it throws, the old state stands, here and on the disk. */
  save(change: Partial<SavedState>): void {
    const next = { ...this.#saved, ...change };
    if (JSON.stringify(next) === JSON.stringify(this.#saved)) return;
    save(this.#file, next);
    this.#saved = next;
  }
}

/** It throws past the schema, so that the file is not taken for a corrupt one. */
function refuseNewer(value: unknown, file: string): unknown {
  if (isObject(value) && typeof value.version === 'number' && value.version > FORMAT) {
    throw new UserError(`${file} was written by a newer Linxbox. Upgrade this one, or use another --state-dir.`);
  }
  return value;
}
