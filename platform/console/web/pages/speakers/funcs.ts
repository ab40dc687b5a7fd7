import type { FuncName } from '../../../../../src/linx/funcs.ts';
import type { Report } from '../../../../../src/linx/protocol.ts';
import type { Device } from '../../../../registry/devices/devices.ts';
import { ApiError, change } from '../../api.ts';

export function pathOf({ device_id }: Pick<Device, 'device_id'>): string {
  return `/devices/${encodeURIComponent(device_id)}`;
}

/** Runs one func on a speaker. If the speaker skips it, this throws with the reason. */
export async function runFunc(device: Device, name: FuncName, args: object = {}): Promise<void> {
  const { funcs } = await change<Report>('POST', `${pathOf(device)}/funcs`, { funcs: [{ name, arguments: args }] });
  if (funcs[0]?.status === 'skipped') throw new ApiError('func skipped', funcs[0].reason);
}
