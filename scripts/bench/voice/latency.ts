import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import type { DeviceEvent } from '../../../device/state/events.ts';
import { toIntegers, toSamples } from '../../../src/audio/wav.ts';
import { LANGUAGES, type Language } from '../../../src/language/languages.ts';
import type { LiveDevice } from '../device.ts';
import { benchDir, median, printTable } from '../harness.ts';
import { Rig } from '../rig.ts';
import type { BenchSetup } from '../setup.ts';
import { liveDevice, voicePlatform } from './builds.ts';
import { inOneBreath } from './scripts.ts';
import { recite } from './speakers.ts';

const TURNS = 5;
const MODEL_MS = 300;
/** For the platform to load its models. */
const SETTLE_MS = 10_000;
/** Peaks over these are the user's speech, and the start of any sound. */
const [SPEECH_PEAK, SOUND_PEAK] = [600, 0];

/** No two replies are the same, so none comes whole from the cache. */
const REQUESTS: Record<string, Record<Language, (turn: number) => string>> = {
  timer: { en: (turn) => `set a timer for ${20 + turn} minutes`, zh: (turn) => `倒计时${20 + turn}分钟` },
  alarm: { en: (turn) => `wake me up at seven ${20 + turn}`, zh: (turn) => `七点${20 + turn}分叫我起床` },
  model: { en: () => 'tell me something about the moon', zh: () => '给我讲一讲月亮' },
};

type Split = Record<'listening ends' | 'words known' | 'first sound' | 'last piece begins', number>;

export async function benchLatency({ builds }: BenchSetup): Promise<void> {
  const model = await standInModel();
  const url = `http://127.0.0.1:${(model.address() as AddressInfo).port}/v1`;
  const rig = new Rig(benchDir());
  await rig.start();
  const loud = { mic: timesOver(rig, 'mic', SPEECH_PEAK), spk: timesOver(rig, 'spk', SOUND_PEAK) };
  const rows: Record<string, string>[] = [];
  const before = new Map<string, number>();
  for (const build of builds) {
    const platform = await voicePlatform(build, ['--llm-url', url, '--llm-model', 'stand-in']);
    for (const language of LANGUAGES) {
      const device = await liveDevice(build, platform, rig, { language });
      await sleep(SETTLE_MS);
      for (const [request, textOf] of Object.entries(REQUESTS)) {
        const texts = Array.from({ length: TURNS }, (_, turn) => inOneBreath(language, textOf[language](turn), true));
        const splits: Split[] = [];
        for (const said of await recite(language, texts)) splits.push(...(await timeTurn(said, device, rig, loud)));
        const parts = Object.keys(splits[0] ?? {}) as (keyof Split)[];
        const medians = parts.map((part) => [part, String(median(splits.map((split) => split[part])))]);
        const [all, key] = [median(splits.map((split) => split['first sound'])), language + request];
        const ratio = before.has(key) ? (all / (before.get(key) ?? 0)).toFixed(2) : '';
        before.set(key, all);
        rows.push({
          build: build.name,
          language,
          request,
          turns: String(splits.length),
          ...Object.fromEntries(medians),
          ratio,
        });
      }
      await device.stop();
    }
    await platform.stop();
  }
  await Promise.all([rig.close(), once(model.close(), 'close')]);
  printTable(`In ms from the end of speech (medians). The model is a stand-in that takes ${MODEL_MS}`, rows);
}

/** Nothing, if the wake phrase was missed. */
async function timeTurn(
  said: Float32Array,
  device: LiveDevice,
  rig: Rig,
  loud: Record<'mic' | 'spk', number[]>,
): Promise<Split[]> {
  const { events } = device;
  const find = <Name extends DeviceEvent['event']>(name: Name): (DeviceEvent & { event: Name })[] =>
    events.filter((event): event is DeviceEvent & { event: Name } => event.event === name);
  events.length = 0;
  await rig.speak(toIntegers(said));
  await sleep(1000);
  if (find('wake').length === 0) return [];
  await device.until(() => find('voice.state').at(-1)?.state === 'idle');
  await sleep(1000);
  const [[heard], pieces] = [find('heard'), find('speech.started')];
  const timeOf = (event: DeviceEvent | undefined): number => Date.parse(event?.time ?? '');
  const [end, sound] = [loud.mic.at(-1), loud.spk.find((time) => time > timeOf(heard))];
  if (!end || !sound || pieces.length === 0) return [];
  const sent = timeOf(find('voice.state').find(({ state }) => state === 'thinking'));
  const times = {
    'listening ends': sent,
    'words known': timeOf(heard),
    'first sound': sound,
    'last piece begins': timeOf(pieces.at(-1)),
  };
  return [Object.fromEntries(Object.entries(times).map(([part, time]) => [part, time - end])) as Split];
}

/** Grows with the time of each 10 ms that is louder than `peak`. */
function timesOver(rig: Rig, sink: 'mic' | 'spk', peak: number): number[] {
  const times: number[] = [];
  rig.listen(sink, (chunk) => toSamples(chunk).some((sample) => Math.abs(sample) > peak) && times.push(Date.now()));
  return times;
}

async function standInModel(): Promise<Server> {
  let count = 20;
  const server = createServer(async (request, response) => {
    const isChinese = Buffer.concat(await request.toArray()).includes('讲');
    await sleep(MODEL_MS);
    const content = isChinese ? `这是第${count++}个回答。` : `This is answer number ${count++}. `;
    response.writeHead(200, { 'Content-Type': 'text/event-stream', Connection: 'close' });
    response.end(`data: ${JSON.stringify({ choices: [{ delta: { content } }] })}\n\ndata: [DONE]\n\n`);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return server;
}
