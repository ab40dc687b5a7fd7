import type { FuncName } from '../../../../../src/linx/funcs.ts';
import type { Report } from '../../../../../src/linx/protocol.ts';
import type { Device } from '../../../../registry/devices/devices.ts';
import { change, Refusal } from '../../api.ts';

export function pathOf({ device_id }: Pick<Device, 'device_id'>): string {
  return `/devices/${encodeURIComponent(device_id)}`;
}

/** Throws the speaker's reason if it did not do it. */
export async function runFunc(device: Device, name: FuncName, args: object = {}): Promise<void> {
  const { funcs } = await change<Report>('POST', `${pathOf(device)}/funcs`, { funcs: [{ name, arguments: args }] });
  if (funcs[0]?.status === 'skipped') throw new Refusal('func skipped', funcs[0].reason);
}
