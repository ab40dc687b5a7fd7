import { setTimeout as sleep } from 'node:timers/promises';
import { sendCommand } from '../../../device/control/client.ts';
import { toIntegers } from '../../../src/audio/wav.ts';
import { LANGUAGES, type Language } from '../../../src/language/languages.ts';
import type { LiveDevice } from '../device.ts';
import { printTable } from '../harness.ts';
import { type BenchSetup, share, soundOf } from '../setup.ts';
import { liveDevice, voicePlatform } from './builds.ts';
import { concatenated, silence, trimmed } from './room.ts';
import { HALVES } from './scripts.ts';
import { recite } from './speakers.ts';

const PAUSE_SECONDS = [0.3, 0.5, 0.8];
const ORDERS = 40;

/** How many requests are sent before the speaker has finished, in real time. The builds run at once. */
export async function benchPauses(setup: BenchSetup): Promise<void> {
  const orders = setup.files('orders', ORDERS).map((file) => trimmed(soundOf(file)));
  const sets: [name: string, language: Language, sounds: Float32Array[]][] = [["people's orders", 'en', orders]];
  for (const language of LANGUAGES) {
    const [comma, stop] = language === 'zh' ? '，。' : ',.';
    const firsts = await recite(
      language,
      HALVES[language].map(([first]) => `${first}${comma}`),
    );
    const seconds = await recite(
      language,
      HALVES[language].map(([, second]) => `${second}${stop}`),
    );
    for (const pause of PAUSE_SECONDS) {
      const joined = firsts.map((first, at) =>
        concatenated([trimmed(first), silence(pause), trimmed(seconds[at] ?? first)]),
      );
      sets.push([`${language}, a pause of ${pause} s`, language, joined]);
    }
  }
  const columns = await Promise.all(
    setup.builds.map(async (build) => {
      const [platform, column]: [Awaited<ReturnType<typeof voicePlatform>>, string[]] = [
        await voicePlatform(build),
        [],
      ];
      for (const [, language, sounds] of sets) {
        const device = await liveDevice(build, platform, undefined, { language });
        let cut = 0;
        for (const sound of sounds) cut += Number(await isCutShort(sound, device));
        column.push(share(cut, sounds.length));
        await device.stop();
      }
      await platform.stop();
      return [build.name, column] as const;
    }),
  );
  printTable(
    'Requests that were cut short',
    sets.map(([requests], at) => ({
      requests,
      ...Object.fromEntries(columns.map(([name, column]) => [name, column[at]])),
    })),
  );
}

async function isCutShort(sound: Float32Array, { stateDir, events }: LiveDevice): Promise<boolean> {
  await sendCommand(stateDir, { command: 'listen' });
  await sleep(300);
  events.length = 0;
  await sendCommand(stateDir, { command: 'hear', samples: Buffer.from(toIntegers(sound).buffer).toString('base64') });
  const isCut = events.some((event) => event.event === 'voice.state' && event.cause === 'recorded');
  await sendCommand(stateDir, { command: 'stop' });
  return isCut;
}
