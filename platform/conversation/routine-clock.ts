import { randomUUID } from 'node:crypto';
import { Temporal } from 'temporal-polyfill';
import { messageOf } from '../../src/base/errors.ts';
import type { Logger } from '../../src/base/log.ts';
import { systemTimeZone } from '../../src/linx/alarms.ts';
import { fallsOn } from '../../src/linx/repeats.ts';
import { ApiError } from '../base/errors.ts';
import { isOnline } from '../cluster/connections.ts';
import type { Devices } from '../registry/devices/devices.ts';
import type { Routine, Routines } from '../registry/routines/routines.ts';
import type { Engine } from './engine.ts';

const TICK_MS = 5000;
/** A routine whose speaker or platform was down at its time still runs if it is no later than this. */
const LATE_MINUTES = 5;

export interface RoutineClockOptions {
  routines: Routines;
  devices: Devices;
  engine: Engine;
  log: Logger;
}

/** Runs each timed routine on its speaker, once for each time that it is due by that speaker's zone. */
export class RoutineClock {
  readonly #options: RoutineClockOptions;
  #timer: NodeJS.Timeout | undefined;

  constructor(options: RoutineClockOptions) {
    this.#options = options;
  }

  start(): void {
    const warn = (error: unknown): void => {
      if (this.#timer) this.#options.log.warn(`A timed routine could not be run: ${messageOf(error)}`);
    };
    const tick = async (): Promise<void> => {
      for (const { accountId, routine } of await this.#options.routines.timed())
        this.#runIfDue(accountId, routine).catch(warn);
    };
    // A database that is down is no news of any routine.
    this.#timer = setInterval(() => tick().catch((error) => error instanceof ApiError || warn(error)), TICK_MS).unref();
  }

  stop(): void {
    clearInterval(this.#timer);
    this.#timer = undefined;
  }

  async #runIfDue(accountId: string, routine: Routine): Promise<void> {
    const { routines, devices, engine } = this.#options;
    const here = routine.device_id ? await devices.speakerHere(accountId, routine.device_id) : undefined;
    if (!here?.state || !isOnline(here) || !routine.time) return;
    const now = Temporal.Instant.fromEpochMilliseconds(Date.now()).toZonedDateTimeISO(
      here.state.time_zone ?? systemTimeZone(),
    );
    const due = [now, now.subtract({ days: 1 })]
      .map((day) => day.toPlainDate().toPlainDateTime(routine.time ?? ''))
      .find((face) => {
        const late = now.since(face.toZonedDateTime(now.timeZoneId)).total('minutes');
        return late >= 0 && late < LATE_MINUTES && (routine.days.length === 0 || fallsOn(routine.days, face));
      });
    const [link] = due ? await devices.links(accountId, here.grant.device?.id) : [];
    // It may have a newer link, to a node that will run the routine.
    if (!due || link?.speaker !== here || !(await routines.claim(accountId, routine.id, due.toString()))) return;
    const { state } = here;
    const who = {
      accountId,
      agentId: here.grant.agentId,
      deviceId: link.deviceId,
      deviceRef: link.ref,
      sessionId: randomUUID(),
    };
    const caller = { ...who, baseUrl: here.baseUrl, language: state.language, state };
    const { result } = await engine.turn({ text: routine.name, routine }, { caller });
    await here.push(result);
  }
}
