import { join } from 'node:path';
import { z } from 'zod';
import { UserError } from '../../src/base/errors.ts';
import { isObject } from '../../src/base/json.ts';
import type { Logger } from '../../src/base/log.ts';
import { FORMAT, State, savedState } from '../../src/speaker/state.ts';
import { loadSaved, save } from './saved-file.ts';

/** The device's state, in `state.json`. */
export class StateFile extends State {
  constructor(stateDir: string, log: Logger) {
    const file = join(stateDir, 'state.json');
    const schema = z.preprocess((value) => refuseNewer(value, file), savedState);
    super(loadSaved(file, schema, log) ?? savedState.parse({}), {
      write: (state) => save(file, state),
      onUnsaved: (cause) => log.warn(`${file} could not be saved, so a restart will undo the last changes: ${cause}`),
    });
  }
}

/** It throws past the schema, so that the file is not taken for a corrupt one. */
function refuseNewer(value: unknown, file: string): unknown {
  if (isObject(value) && typeof value.version === 'number' && value.version > FORMAT) {
    throw new UserError(`${file} was written by a newer Linxbox. Upgrade this one, or use another --state-dir.`);
  }
  return value;
}
