import type { JsonObject } from '../base/json.ts';
import type { DeviceState, Report } from './protocol.ts';

/** Anything that executes results: a linked device, as the platform sees it, or the console's playground. */
export interface Speaker {
  /** The state that the speaker last reported. Undefined until it has reported one. */
  readonly state: DeviceState | undefined;
  /** Has the speaker execute a result, at most once. If this rejects, nobody knows whether it did. */
  push(result: JsonObject): Promise<Report>;
}
