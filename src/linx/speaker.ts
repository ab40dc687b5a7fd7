import type { JsonObject } from '../base/json.ts';
import type { DeviceState, Report } from './protocol.ts';

/** Anything that executes results: a linked device, as the platform sees it, or the console's playground. */
export interface Speaker {
  /** Undefined until it has told one. */
  readonly state: DeviceState | undefined;
  /** Has it execute a result, once. If this rejects, nobody knows whether it did. */
  push(result: JsonObject): Promise<Report>;
}
