import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { type AddressInfo, connect, createServer, type Server, type Socket } from 'node:net';
import { join } from 'node:path';
import { Correlator, SEARCHED, SOUGHT } from '../../device/voice/echo/correlation.ts';
import { RATE, wavOf } from '../../src/audio/wav.ts';
import { LiveDevice } from './device.ts';
import { benchDir, median, percentile, printTable } from './harness.ts';
import { ServedPlatform } from './platform.ts';
import { Rig } from './rig.ts';
import type { BenchSetup } from './setup.ts';
import { seeded } from './voice/room.ts';

const MINUTES = 10;
const GOAL_MS = 10;
/** Each piece on the bad link is late by up to this, either way, and now and then the link stalls. */
const [JITTER_MS, STALL_MS, STALL_EVERY_MS] = [40, 300, 20_000];

/** Two devices in a group, one behind a bad link: how far apart their sinks hear the same noise. */
export async function benchGroup({ limit }: BenchSetup): Promise<void> {
  const minutes = Math.min(MINUTES, limit);
  const [music, random] = [benchDir(), seeded(1)];
  // In tracks of a minute, so that their joins count too.
  for (let track = 0; track <= minutes; track++)
    writeFileSync(
      join(music, `${track}.wav`),
      wavOf(
        Int16Array.from({ length: 60 * RATE }, () => 16_000 * (random() - 0.5)),
        RATE,
      ),
    );
  const [rig, platform] = [new Rig(benchDir()), await ServedPlatform.start(benchDir(), ['--music-dir', music])];
  await rig.start();
  const env = { ...process.env, ...rig.env };
  // The two sinks are the two channels of one, so that one recording holds both on one clock.
  const pactl = (...args: string[]): unknown => execFileSync('pactl', ['load-module', ...args], { env });
  pactl('module-null-sink', 'sink_name=both', 'norewinds=1', 'rate=48000');
  for (const side of ['left', 'right'])
    pactl(
      'module-remap-sink',
      `sink_name=${side}`,
      'master=both',
      'channels=1',
      'channel_map=mono',
      `master_channel_map=front-${side}`,
      'remix=no',
    );
  const link = badLinkTo(platform.url);
  await once(link.listen(0, '127.0.0.1'), 'listening');
  const urls = { left: platform.url, right: `http://127.0.0.1:${(link.address() as AddressInfo).port}` };
  const devices = await Promise.all(
    Object.entries(urls).map(async ([side, url]) =>
      new LiveDevice(url, await platform.pair(), { mic: 'off' }, { env: { ...rig.env, PULSE_SINK: side } }).told(
        'link.up',
      ),
    ),
  );
  const { id } = await platform.api('POST', '/v1/groups', {
    name: 'bench',
    device_ids: devices.map((each) => each.id),
  });
  await platform.indexed();
  const format = ['--raw', '--format=s16le', `--rate=${RATE}`, '--channels=2', '--latency-msec=50'];
  const recorder = spawn('parec', ['-d', 'both.monitor', ...format], { env });
  await platform.api('POST', `/v1/groups/${id}/play`, { filter: {} });
  const chunks: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of recorder.stdout) {
    chunks.push(chunk);
    bytes += chunk.length;
    if (bytes > (60 * minutes + 5) * RATE * 4) break;
  }
  recorder.kill();
  for (const device of devices) await device.stop();
  await Promise.all([platform.stop(), rig.close()]);
  link.close();
  report(Buffer.concat(chunks), minutes);
}

function report(recording: Buffer, minutes: number): void {
  const [left, right] = [0, 2].map((offset) =>
    Int16Array.from({ length: recording.length >> 2 }, (_, at) => recording.readInt16LE(4 * at + offset)),
  ) as [Int16Array, Int16Array];
  const starts = [left, right].map((side) => side.findIndex((sample) => Math.abs(sample) > 100));
  const [correlator, margin] = [new Correlator(), (SEARCHED - SOUGHT) / 2];
  const apart: (number | undefined)[] = [];
  for (let at = Math.max(...starts, margin); at + SEARCHED < left.length; at += RATE) {
    const lag = correlator.find(
      right.subarray(at, at + SOUGHT),
      left.subarray(at - margin, at - margin + SEARCHED),
      undefined,
    );
    apart.push(lag === undefined ? undefined : (1000 * Math.abs(lag - margin)) / RATE);
  }
  const found = apart.filter((ms) => ms !== undefined);
  const silentMs = (side: Int16Array, from: number = 0): number => {
    let silent = 0;
    for (let at = from; at + RATE / 100 < side.length; at += RATE / 100)
      if (side.subarray(at, at + RATE / 100).every((sample) => Math.abs(sample) < 100)) silent += 10;
    return silent;
  };
  printTable(`Two members for ${minutes} min, compared each second. The goal is ${GOAL_MS} ms`, [
    {
      seconds: String(apart.length),
      'median ms': median(found).toFixed(1),
      '99% ms': percentile(found, 0.99).toFixed(1),
      'worst ms': Math.max(...found).toFixed(1),
      'past the goal, or unlike': String(apart.filter((ms) => ms === undefined || ms > GOAL_MS).length),
      'silent ms, each': [left, right].map((side, at) => silentMs(side, starts[at])).join(', '),
    },
  ]);
}

/** A relay that keeps the order of the bytes, as TCP does, so that a late piece holds up those behind it. */
function badLinkTo(url: string): Server {
  const random = seeded(2);
  const delay = (from: Socket, to: Socket): void => {
    let sent: Promise<unknown> = Promise.resolve();
    from.on('data', (chunk) => {
      const stall = Math.max(0, STALL_MS - (performance.now() % STALL_EVERY_MS));
      const due = new Promise((resolve) => setTimeout(resolve, stall + JITTER_MS * random()));
      sent = Promise.all([sent, due]).then(() => to.write(chunk));
    });
    from.on('error', () => {}).on('close', () => void sent.then(() => to.destroy()));
  };
  return createServer({ noDelay: true }, (device) => {
    const platform = connect({ host: '127.0.0.1', port: Number(new URL(url).port), noDelay: true });
    delay(device, platform);
    delay(platform, device);
  });
}
