import type { FuncName } from '../../../../../src/linx/funcs.ts';
import type { Report } from '../../../../../src/linx/protocol.ts';
import type { Device } from '../../../../registry/devices/devices.ts';
import { ApiError } from '../../api.ts';
import { change } from '../../data.ts';
import { strings } from '../../preferences.ts';

/** Runs one func on a speaker. If the speaker skips it, this throws with the reason. */
export type RunFunc = (name: FuncName, args?: object) => Promise<void>;

export function pathOf({ device_id }: Pick<Device, 'device_id'>): string {
  return `/devices/${encodeURIComponent(device_id)}`;
}

/** What to call a speaker that is not online. */
export function absenceOf(device: Device | undefined): string {
  return device?.board ? strings().boards.asleep : strings().speakers.offline;
}

export function runnerOn(device: Pick<Device, 'device_id'>): RunFunc {
  return async (name, args = {}) => {
    const { funcs } = await change<Report>('POST', `${pathOf(device)}/funcs`, { funcs: [{ name, arguments: args }] });
    if (funcs[0]?.status === 'skipped') throw new ApiError('func_skipped', funcs[0].reason);
  };
}
