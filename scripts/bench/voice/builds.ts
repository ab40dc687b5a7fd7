// The parts of a build that the voice benchmarks run, from this checkout or an earlier one.
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { build as bundle } from 'esbuild';
import { sendCommand } from '../../../device/control/client.ts';
import { RATE, toIntegers, wavOf } from '../../../src/audio/wav.ts';
import { LiveDevice, ownNode } from '../device.ts';
import { benchDir } from '../harness.ts';
import { ServedPlatform } from '../platform.ts';
import type { Rig } from '../rig.ts';
import type { Build } from '../setup.ts';
import type { openListener } from './listener.ts';
import { LIBRARY } from './scripts.ts';
import { MODELS } from './speakers.ts';

const TONE = Float32Array.from({ length: 120 * RATE }, (_, at) => 0.2 * Math.sin((2 * Math.PI * 440 * at) / RATE));

export async function listenersOf({ root }: Build): Promise<typeof openListener> {
  const outfile = join(root, '.cache/listener.mjs');
  const entryPoints = [join(root, 'scripts/bench/voice/listener.ts')];
  await bundle({ entryPoints, outfile, bundle: true, platform: 'node', format: 'esm', packages: 'external' });
  return (await import(pathToFileURL(outfile).href)).openListener;
}

/** Its library holds `LIBRARY`. "Yesterday" is `music`, and the others are a tone. */
export async function voicePlatform(
  { root }: Build,
  flags: string[] = [],
  music: Float32Array = TONE,
): Promise<ServedPlatform> {
  const folder = benchDir();
  for (const path of LIBRARY) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), wavOf(toIntegers(path.includes('Yesterday') ? music : TONE), RATE));
  }
  const all = [
    '--music-dir',
    folder,
    '--models-dir',
    MODELS.modelsDir,
    '--weather-url',
    'http://127.0.0.1:9',
    ...flags,
  ];
  const platform = await ServedPlatform.start(benchDir(), all, { cwd: root });
  await platform.indexed(LIBRARY.length);
  return platform;
}

/** A device with the wake model. On a rig it has mpv and arecord, and otherwise mock audio. */
export async function liveDevice(
  { root }: Build,
  platform: ServedPlatform,
  rig: Pick<Rig, 'env'> | undefined,
  flags: Record<string, string>,
): Promise<LiveDevice> {
  const all = { 'models-dir': MODELS.modelsDir, audio: rig ? 'mpv' : 'mock', ...flags };
  const options = { command: ownNode(), env: rig?.env, cwd: root };
  const device = await new LiveDevice(platform.url, await platform.pair(), all, options).told('link.up');
  // A mock microphone starts only when it is needed.
  if (!rig) for (const command of ['listen', 'stop'] as const) await sendCommand(device.stateDir, { command });
  return device.told('mic.up', 'wake.ready');
}
