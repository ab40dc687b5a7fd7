import { Device } from '../../../device/device.ts';
import { deviceSettings } from '../../../device/settings/settings.ts';
import { createLogger } from '../../../src/base/log.ts';
import { resolveSettings } from '../../../src/cli/resolve.ts';
import { LANGUAGES, type Language } from '../../../src/language/languages.ts';
import { DEVICE_TEXT } from '../../../src/language/packs.ts';
import type { Recording } from '../../../src/listening/request-recorder.ts';
import { benchDir, printTable } from '../harness.ts';
import type { ServedPlatform } from '../platform.ts';
import { type BenchSetup, type Build, share } from '../setup.ts';
import { listenersOf, voicePlatform } from './builds.ts';
import { concatenated, inRoom, silence } from './room.ts';
import { inOneBreath, REQUESTS } from './scripts.ts';
import { recite } from './speakers.ts';

/** Each request is said this often, by different voices. */
const TAKES = 3;
const NOISE_DECIBELS = 10;

export async function benchCommands({ builds }: BenchSetup): Promise<void> {
  const rows: Record<string, string>[] = [];
  for (const build of builds) rows.push(...(await rowsFor(build)));
  printTable(
    'The wake phrase and a request in one breath, by synthetic voices. A missed wake is also a wrong action',
    rows,
  );
}

async function rowsFor(build: Build): Promise<Record<string, string>[]> {
  const [platform, openListener] = [await voicePlatform(build), await listenersOf(build)];
  const rows: Record<string, string>[] = [];
  for (const language of LANGUAGES) {
    const takes = REQUESTS[language].flatMap((request) => Array.from({ length: TAKES }, () => request));
    const texts = takes.map(([text], index) => inOneBreath(language, text, index % TAKES !== 1));
    const [said, listener] = [await recite(language, texts), await openListener(DEVICE_TEXT[language].wakePhrase)];
    for (const room of ['clean', 'noisy']) {
      let [woke, right] = [0, 0];
      for (const [index, [text, outcome]] of takes.entries()) {
        const sound = concatenated([silence(1), said[index] ?? silence(0), silence(4)]);
        const [{ recording, wake } = {}] = await listener.hear(
          room === 'clean' ? sound : inRoom(sound, NOISE_DECIBELS, index),
        );
        const events = recording ? await eventsAfter(recording, language, platform) : '';
        woke += Number(recording !== undefined);
        right += Number(outcome.test(events));
        if (outcome.test(events)) continue;
        console.error(
          `${build.name}, ${room}, ${text}: ${wake ? `heard ${/"heard","text":(".*?"),/.exec(events)?.[1]}` : 'no wake'}`,
        );
      }
      rows.push({
        build: build.name,
        language,
        room,
        'wakes (goal 95%)': share(woke, takes.length),
        'right actions (goal 90%)': share(right, takes.length),
      });
    }
    await listener.close();
  }
  await platform.stop();
  return rows;
}

/** What a new device does with the recording, and then its alarms, as JSON. */
async function eventsAfter(recording: Recording, language: Language, platform: ServedPlatform): Promise<string> {
  const flags = {
    url: `${platform.url}/mcp`,
    ...(await platform.pair()),
    stateDir: benchDir(),
    audio: 'mock',
    mic: 'off',
    timeZone: 'UTC',
    language,
  };
  const given = Object.fromEntries(Object.entries(flags).map(([key, value]) => [key, [value]]));
  const device = await Device.open(
    resolveSettings(deviceSettings, given, {}).settings,
    createLogger('warn', console.error),
  );
  device.connect();
  for (const text of ['play the album Queue', 'volume 50']) await device.ask(text);
  const events: unknown[] = [];
  device.events.subscribe((event) => events.push(event));
  device.voice.dispatch({ type: 'recorded', recording: { ...recording, to: undefined } });
  await device.events.until(() => device.voice.state !== 'thinking', 60_000);
  const seen = JSON.stringify([events, device.status().alarms]);
  await device.close();
  return seen;
}
