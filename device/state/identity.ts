import { randomBytes } from 'node:crypto';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { messageOf } from '../../src/base/errors.ts';
import { writeDurably } from '../../src/base/files.ts';
import type { Logger } from '../../src/base/log.ts';
import { DEVICE_ID } from '../../src/linx/protocol.ts';
import { loadSaved, save, setAside } from './saved-file.ts';

const INTERFACES = '/sys/class/net';
const MAC_ADDRESS = /^(\w\w:){5}\w\w$/;

const savedMachine = z.object({ addresses: z.array(z.string().regex(MAC_ADDRESS)).min(1) });

/** Mock devices get a random id, as many of them run on one machine. So does a machine with no network card. */
export function defaultDeviceId(audio: 'mpv' | 'mock', stateDir: string, log: Logger): string {
  return (audio === 'mpv' ? macAddress(stateDir, log) : undefined) ?? storedRandomId(stateDir, log);
}

/**
 * The address that came first when the device first ran on this machine, so that plugging a network card in or out does
 * not unpair it. A machine that has none of the cards of that day is another one, as when an SD card was copied.
 */
export function macAddress(stateDir: string, log: Logger, interfaces: string = INTERFACES): string | undefined {
  const file = join(stateDir, 'machine.json');
  const addresses = physicalAddresses(interfaces);
  const known = loadSaved(file, savedMachine, log)?.addresses ?? [];
  if (addresses.length === 0 || addresses.some((address) => known.includes(address))) return known[0];
  try {
    save(file, { addresses });
  } catch (error) {
    log.warn(`The device's id could not be saved, so a new network card may change it: ${messageOf(error)}`);
  }
  return addresses[0];
}

/**
 * The addresses come from sysfs, since `os.networkInterfaces()` lists only those that are up, and the id would then depend on
 * whether Wi-Fi was quicker than the boot.
 */
function physicalAddresses(interfaces: string): string[] {
  return (existsSync(interfaces) ? readdirSync(interfaces).sort() : [])
    .filter((name) => existsSync(join(interfaces, name, 'device')))
    .map((name) => readFileSync(join(interfaces, name, 'address'), 'utf8').trim())
    .filter((address) => MAC_ADDRESS.test(address) && address !== '00:00:00:00:00:00');
}

/** It has a file of its own, so that a corrupt state file does not change who the device is. */
export function storedRandomId(stateDir: string, log: Logger): string {
  const file = join(stateDir, 'device-id');
  if (existsSync(file)) {
    const stored = readFileSync(file, 'utf8').trim();
    if (DEVICE_ID.test(stored)) return stored;
    setAside(file, 'it holds no device id', log);
  }
  const id = `linx-${randomBytes(6).toString('hex')}`;
  writeDurably(file, `${id}\n`);
  return id;
}
