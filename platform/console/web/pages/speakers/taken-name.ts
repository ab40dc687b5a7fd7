import type { Device } from '../../../../registry/devices/devices.ts';
import { ApiError, request } from '../../api.ts';

/** Two speakers of one name could be told apart neither in a menu nor by voice. `counts` picks the others. */
export async function refuseTakenName(name: string, counts: (other: Device) => boolean): Promise<void> {
  const { devices } = await request<{ devices: Device[] }>('GET', '/devices');
  if (devices.some((other) => counts(other) && other.name.toLowerCase() === name.toLowerCase()))
    throw new ApiError('existing_name');
}
