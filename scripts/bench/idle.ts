import { setTimeout as sleep } from 'node:timers/promises';
import { LiveDevice } from './device.ts';
import { benchDir, each, median, printTable, ROUNDS, verdict } from './harness.ts';
import { ServedPlatform } from './platform.ts';
import { reading, rssKib } from './proc.ts';
import { Program } from './program.ts';

/** It takes in several heartbeats, and a ping. */
const IDLE_MS = 60_000;

/** What a linked device with mock audio costs while nothing happens, beside a Node that runs only a timer. */
export async function benchIdle(): Promise<void> {
  const rows = [await idleOn('plain HTTP', []), await idleOn('TLS', ['--tls-port=0'])];
  printTable(`A device that has been idle for ${IDLE_MS / 1000} s`, rows);
}

async function idleOn(link: string, flags: string[]): Promise<Record<string, string>> {
  const platform = await ServedPlatform.start(benchDir(), flags);
  const rounds = await each(ROUNDS, ROUNDS, async () => {
    const bare = new Program(['--eval', 'setInterval(() => {}, 1000)']);
    const device = await new LiveDevice(platform.url, await platform.pair(), { audio: 'mock' }).told('link.up');
    const before = reading(device.pid, 'io', 'write_bytes');
    await sleep(IDLE_MS);
    const written = reading(device.pid, 'io', 'write_bytes') - before;
    const figures = { ours: rssKib(device.pid), bare: rssKib(bare.pid), written };
    await Promise.all([device.stop(), bare.stop()]);
    return figures;
  });
  await platform.stop();
  const [ours, bare] = [median(rounds.map(({ ours }) => ours)), median(rounds.map(({ bare }) => bare))];
  return {
    link,
    'RSS MB': (ours / 1000).toFixed(1),
    "bare Node's": (bare / 1000).toFixed(1),
    ratio: verdict(ours / bare, 1.7),
    'bytes written to disk': String(Math.max(...rounds.map(({ written }) => written))),
  };
}
