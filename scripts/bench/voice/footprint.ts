import { readFileSync } from 'node:fs';
import { RATE, toIntegers } from '../../../src/audio/wav.ts';
import { SPEAK_METHOD } from '../../../src/linx/protocol.ts';
import { benchDir, printTable, timed } from '../harness.ts';
import { childrenOf, cpuMs, reading } from '../proc.ts';
import { Rig } from '../rig.ts';
import { inOneBreath, voicePlatform } from './commands.ts';
import { demoMusic, talker } from './false-wakes.ts';
import { liveDevice } from './live-device.ts';
import { mixed, seeded, silence } from './room.ts';
import { otherTalk } from './scripts.ts';
import { recite } from './speakers.ts';

const SCENE_SECONDS = 30;

export async function benchFootprint(): Promise<void> {
  const talk = talker(await recite('en', otherTalk('en').slice(12, 60)))();
  const [request = silence(0)] = await recite('en', [inOneBreath('en', 'play Yesterday', true)]);
  const random = seeded(1);
  const scenes = {
    'a quiet room': silence(SCENE_SECONDS).map(() => (random() - 0.5) / 300),
    music: mixed(silence(SCENE_SECONDS), demoMusic(), 1),
    'unbroken talk': talk.subarray(0, SCENE_SECONDS * RATE),
  };
  const [rig, platform] = [new Rig(benchDir()), await voicePlatform()];
  await rig.start();
  const device = await liveDevice(platform, rig, 'en');
  const used = (): number => [device.pid, ...childrenOf(device.pid)].reduce((sum, pid) => sum + cpuMs(pid), 0);
  const cpu: Record<string, string> = {};
  for (const [name, sound] of Object.entries(scenes)) {
    const before = used();
    const ms = await timed(() => rig.speak(toIntegers(sound)));
    cpu[name] = `${((100 * (used() - before)) / ms).toFixed(1)}%`;
  }
  await rig.speak(toIntegers(request));
  await device.until(() => device.events.some((event) => event.event === 'speech.ended'));
  await (await platform.connect()).request(SPEAK_METHOD, { text: '正在播放夜上海。' });
  const platformMemory = memoryOf(platform.pid);
  // Or the device's helper would share the speech library's pages with the platform's.
  await platform.stop();
  const deviceMemory = memoryOf(device.pid);
  await device.stop();
  await rig.close();
  printTable('Share of one core that the whole device takes, listening for the wake phrase (goal: under 10%)', [cpu]);
  printTable("The device's PSS in MB, playing music after a spoken turn (goal: under 250)", [deviceMemory]);
  printTable("The platform's PSS in MB, with the recogniser and both voices loaded and used", [platformMemory]);
}

function memoryOf(parent: number): Record<string, string> {
  const parts = [parent, ...childrenOf(parent)].map((pid, index): [string, number] => {
    const name = /linx-\w+(?=\.js)|mpv|arecord/.exec(readFileSync(`/proc/${pid}/cmdline`, 'utf8'))?.[0];
    return [`${index + 1}. ${name}`, Math.round(reading(pid, 'smaps_rollup', 'Pss') / 1000)];
  });
  const all = [...parts, ['all', parts.reduce((sum, [, megabytes]) => sum + megabytes, 0)]];
  return Object.fromEntries(all.map(([name, megabytes]) => [name, String(megabytes)]));
}
