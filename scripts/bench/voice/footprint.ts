import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { RATE, toIntegers } from '../../../src/audio/wav.ts';
import { SPEAK_METHOD } from '../../../src/linx/protocol.ts';
import { benchDir, printTable, timed } from '../harness.ts';
import { childrenOf, cpuMs, reading } from '../proc.ts';
import { Rig } from '../rig.ts';
import { type BenchSetup, type Build, soundOf } from '../setup.ts';
import { liveDevice, voicePlatform } from './builds.ts';
import { concatenated, seeded, silence, trimmed } from './room.ts';
import { inOneBreath } from './scripts.ts';
import { recite } from './speakers.ts';

const SCENE_SECONDS = 30;
/** Until V8 has compiled the listening path. */
const WARM_UP_SECONDS = 15;

type Row = Record<string, string>;

/** The device as its service runs it, with a sound card and no sound server. */
export async function benchFootprint(setup: BenchSetup): Promise<void> {
  const talk = concatenated(setup.files('orders', 30).map((file) => trimmed(soundOf(file))));
  const random = seeded(1);
  const scenes = {
    'a quiet room (goal 3%)': silence(SCENE_SECONDS).map(() => (random() - 0.5) / 300),
    noise: soundOf(setup.path('noise.wav')).subarray(0, SCENE_SECONDS * RATE),
    'unbroken talk (goal 10%)': talk.subarray(0, SCENE_SECONDS * RATE),
  };
  const results: Row[][] = [];
  for (const build of setup.builds) results.push(await measure(build, scenes, talk.slice(-WARM_UP_SECONDS * RATE)));
  const titles = [
    'Share of one core that the whole device takes, listening for the wake phrase',
    "The device's PSS in MB, playing music after a spoken turn (goal: under 250)",
    "The platform's PSS in MB, with the recogniser and both voices loaded and used",
  ];
  for (const [index, title] of titles.entries())
    printTable(
      title,
      setup.builds.map(({ name }, at) => ({ build: name, ...results[at]?.[index] })),
    );
}

async function measure(build: Build, scenes: Record<string, Float32Array>, warmUp: Float32Array): Promise<Row[]> {
  const [request = silence(0)] = await recite('en', [inOneBreath('en', 'play Yesterday', true)]);
  const [rig, platform] = [new Rig(benchDir()), await voicePlatform(build)];
  await rig.start();
  const device = await liveDevice(build, platform, rig.asCard, { language: 'en', speaker: 'card' });
  const used = (): number => [device.pid, ...childrenOf(device.pid)].reduce((sum, pid) => sum + cpuMs(pid), 0);
  await rig.speak(toIntegers(concatenated([warmUp, silence(4)])));
  const cpu: Row = {};
  for (const [name, sound] of Object.entries(scenes)) {
    const before = used();
    const ms = await timed(() => rig.speak(toIntegers(sound)));
    cpu[name] = `${((100 * (used() - before)) / ms).toFixed(1)}%`;
  }
  await sleep(1000);
  await rig.speak(toIntegers(request));
  await device.until(() => device.events.some((event) => event.event === 'speech.ended'));
  await (await platform.connect()).request(SPEAK_METHOD, { text: '正在播放夜上海。' });
  await sleep(3000);
  const platformMemory = memoryOf(platform.pid);
  // Or the device's helper would share the speech library's pages with the platform's.
  await platform.stop();
  const deviceMemory = memoryOf(device.pid);
  await device.stop();
  await rig.close();
  return [cpu, deviceMemory, platformMemory];
}

function memoryOf(parent: number): Row {
  const megabytes: Record<string, number> = {};
  for (const pid of [parent, ...childrenOf(parent)]) {
    const [name = 'other'] =
      /linx-\w+(?=\.js)|^(mpv|arecord|pulseaudio|parec)/.exec(readFileSync(`/proc/${pid}/cmdline`, 'utf8')) ?? [];
    for (const key of ['all', name])
      megabytes[key] = (megabytes[key] ?? 0) + reading(pid, 'smaps_rollup', 'Pss') / 1000;
  }
  return Object.fromEntries(Object.entries(megabytes).map(([name, size]) => [name, size.toFixed(0)]));
}
