import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { type AddressInfo, connect, createServer as createRelay, type Server } from 'node:net';
import { pipeline } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { launchMpv } from '../../device/audio/mpv-process.ts';
import type { JsonObject } from '../../src/base/json.ts';
import { LiveDevice } from './device.ts';
import { benchDir, each, median, printTable, ROUNDS, until, verdict } from './harness.ts';
import { ServedPlatform } from './platform.ts';
import { Rig } from './rig.ts';
import type { BenchSetup } from './setup.ts';

const FORMATS = ['mp3', 'wav'];
const TRACKS = 11;
const QUIET_MS = 300;
const RESOLUTION_MS = 2;

/** From asking for a track to its first sample at the sink: the running device, beside an mpv started for it. */
export async function benchPlay({ builds }: BenchSetup): Promise<void> {
  const tones = new Map(FORMATS.map((format) => [`/tone.${format}`, toneAs(format)]));
  const origin = createServer(({ url = '' }, response) => response.end(tones.get(url)));
  const [rig, platform] = [new Rig(benchDir()), await ServedPlatform.start(benchDir())];
  await rig.start();
  Object.assign(process.env, rig.env);
  let asked = 0;
  const tap = tapOn(platform.url, (chunk) => {
    if (chunk.includes('linx_play')) asked = performance.now();
  });
  const [originUrl, tapUrl] = [await urlOf(origin), await urlOf(tap)];
  const devices = await Promise.all(
    builds.map(async ({ root }) =>
      new LiveDevice(tapUrl, await platform.pair(), { mic: 'off' }, { cwd: root }).told('link.up'),
    ),
  );
  const push = (device: LiveDevice, name: string, args?: JsonObject): Promise<unknown> =>
    platform.api('POST', `/v1/devices/${device.id}/funcs`, { funcs: [{ name, arguments: args }] });

  let [lastSound, lastChunk] = [0, 0];
  let onSound: (() => void) | undefined;
  const hear = (chunk: Buffer): void => {
    lastChunk = performance.now();
    if (!chunk.some(Boolean)) return;
    lastSound = lastChunk;
    onSound?.();
  };
  rig.listen('spk', hear, RESOLUTION_MS);
  /** `start` gives the way to stop what it has started. */
  const untilHeard = async (start: () => () => Promise<unknown>): Promise<number> => {
    await until('silence', () => lastChunk - lastSound > QUIET_MS);
    const heard = new Promise<void>((resolve) => (onSound = resolve));
    asked = performance.now();
    const stop = start();
    await Promise.race([heard, sleep(20_000, undefined, { ref: false })]);
    const ms = lastSound - asked;
    if (ms < 0) throw new Error('Nothing sounded');
    await stop();
    return ms;
  };
  const byDevice = (device: LiveDevice, url: string): (() => Promise<unknown>) => {
    const pushed = push(device, 'linx_play', { audio_url: url });
    return () => pushed.then(() => push(device, 'linx_stop'));
  };
  const byNewMpv = (url: string): (() => Promise<unknown>) => {
    const mpv = launchMpv(url, [], 'ignore');
    return () => Promise.all([once(mpv, 'exit'), mpv.kill('SIGKILL')]);
  };
  const rows: Record<string, string>[] = [];
  for (const format of FORMATS) {
    const url = `${originUrl}/tone.${format}`;
    // The devices take turns, so that they meet the same machine.
    const ours: number[][] = devices.map(() => []);
    await each(ROUNDS * TRACKS, 1, async () => {
      for (const [at, device] of devices.entries()) ours[at]?.push(await untilHeard(() => byDevice(device, url)));
    });
    const theirs = median(await each(TRACKS, 1, () => untilHeard(() => byNewMpv(url))));
    for (const [at, { name }] of builds.entries()) {
      const ms = median(ours[at] ?? []);
      rows.push({
        format,
        build: name,
        'linx_play ms': ms.toFixed(1),
        'a new mpv ms': theirs.toFixed(0),
        ratio: verdict(ms / theirs, 0.2),
      });
    }
  }
  for (const device of devices) await device.stop();
  await Promise.all([platform.stop(), rig.close(), once(origin.close(), 'close'), once(tap.close(), 'close')]);
  printTable('To the first sample heard', rows);
}

function toneAs(format: string): Buffer {
  return execFileSync('ffmpeg', ['-v', 'error', '-f', 'lavfi', '-i', 'sine=duration=5', '-ac', '2', '-f', format, '-']);
}

/** A relay to the platform, which shows the bytes for the device as they go to it. */
function tapOn(url: string, onChunk: (chunk: Buffer) => void): Server {
  return createRelay({ noDelay: true }, (device) => {
    const platform = connect({ host: '127.0.0.1', port: Number(new URL(url).port), noDelay: true });
    pipeline(device, platform.on('data', onChunk), device, () => {});
  });
}

async function urlOf(server: Server): Promise<string> {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}
