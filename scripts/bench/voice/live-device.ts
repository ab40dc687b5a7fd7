import type { Language } from '../../../src/language/languages.ts';
import { LiveDevice, ownNode } from '../device.ts';
import type { ServedPlatform } from '../platform.ts';
import type { Rig } from '../rig.ts';
import { MODELS } from './speakers.ts';

/** The device on the rig, with mpv, arecord and the wake model. */
export async function liveDevice(platform: ServedPlatform, rig: Rig, language: Language): Promise<LiveDevice> {
  const flags = { 'models-dir': MODELS.modelsDir, language };
  const device = new LiveDevice(platform.url, await platform.pair(), flags, { command: ownNode(), env: rig.env });
  return device.told('link.up', 'mic.up', 'wake.ready');
}
