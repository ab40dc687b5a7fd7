import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import type { DeviceEvent } from '../../../device/state/events.ts';
import { toIntegers, toSamples } from '../../../src/audio/wav.ts';
import { LANGUAGES, type Language } from '../../../src/language/languages.ts';
import type { LiveDevice } from '../device.ts';
import { benchDir, printTable } from '../harness.ts';
import { Rig } from '../rig.ts';
import { inOneBreath, voicePlatform } from './commands.ts';
import { liveDevice } from './live-device.ts';
import { recite } from './speakers.ts';

const TURNS = 7;
const MODEL_MS = 300;
/** Peaks over these are the user's speech, and the start of any sound. */
const [SPEECH_PEAK, SOUND_PEAK] = [600, 0];

/** No two replies are the same, so none comes from the cache. */
const REQUESTS: Record<'rules' | 'model', Record<Language, (turn: number) => string>> = {
  rules: { en: (turn) => `set a timer for ${20 + turn} minutes`, zh: (turn) => `倒计时${20 + turn}分钟` },
  model: { en: () => 'tell me something about the moon', zh: () => '给我讲一讲月亮' },
};

type Split = Record<'silence wait' | 'recognition' | 'model' | 'synthesis' | 'ours (goal 50)' | 'all', number>;

export async function benchLatency(): Promise<void> {
  const model = await standInModel();
  const url = `http://127.0.0.1:${(model.address() as AddressInfo).port}/v1`;
  const [rig, platform] = [new Rig(benchDir()), await voicePlatform(['--llm-url', url, '--llm-model', 'stand-in'])];
  await rig.start();
  const loud = { mic: timesOver(rig, 'mic', SPEECH_PEAK), spk: timesOver(rig, 'spk', SOUND_PEAK) };
  const rows: Record<string, string>[] = [];
  for (const language of LANGUAGES) {
    const device = await liveDevice(platform, rig, language);
    for (const by of ['rules', 'model'] as const) {
      const texts = Array.from({ length: TURNS }, (_, turn) =>
        inOneBreath(language, REQUESTS[by][language](turn), true),
      );
      const splits: Split[] = [];
      for (const said of await recite(language, texts))
        splits.push(...(await timeTurn(said, device, rig, loud, model)));
      const median = (part: keyof Split): string =>
        String(splits.map((split) => split[part]).sort((a, b) => a - b)[splits.length >> 1]);
      const parts = Object.keys(splits[0] ?? {}) as (keyof Split)[];
      rows.push({
        language,
        by,
        turns: String(splits.length),
        ...Object.fromEntries(parts.map((part) => [part, median(part)])),
      });
    }
    await device.stop();
  }
  await Promise.all([platform.stop(), rig.close(), once(model.close(), 'close')]);
  printTable(
    `From the end of speech to the first sound, in ms (medians). The model is a stand-in that takes ${MODEL_MS}`,
    rows,
  );
}

/** Nothing, if the wake phrase was missed. */
async function timeTurn(
  said: Float32Array,
  device: LiveDevice,
  rig: Rig,
  loud: Record<'mic' | 'spk', number[]>,
  model: StandIn,
): Promise<Split[]> {
  const { events } = device;
  const find = <Name extends DeviceEvent['event']>(name: Name): (DeviceEvent & { event: Name })[] =>
    events.filter((event): event is DeviceEvent & { event: Name } => event.event === name);
  events.length = 0;
  model.tookMs = 0;
  await rig.speak(toIntegers(said));
  await sleep(1000);
  if (find('wake').length === 0) return [];
  await device.until(() => find('voice.state').at(-1)?.state === 'idle');
  await sleep(1000);
  const [[heard], [speech]] = [find('heard'), find('speech.started')];
  const sent = Date.parse(find('voice.state').find(({ state }) => state === 'thinking')?.time ?? '');
  const [end, sound] = [loud.mic.at(-1), loud.spk.find((time) => time > Date.parse(heard?.time ?? ''))];
  if (!heard || !speech || !end || !sound) return [];
  const others = {
    'silence wait': sent - end,
    recognition: heard.recognition_ms,
    model: model.tookMs,
    synthesis: speech.synthesis_ms,
  };
  const ours = sound - end - Object.values(others).reduce((sum, ms) => sum + ms);
  return [{ ...others, 'ours (goal 50)': ours, all: sound - end }];
}

/** Grows with the time of each 10 ms that is louder than `peak`. */
function timesOver(rig: Rig, sink: 'mic' | 'spk', peak: number): number[] {
  const times: number[] = [];
  rig.listen(sink, (chunk) => toSamples(chunk).some((sample) => Math.abs(sample) > peak) && times.push(Date.now()));
  return times;
}

type StandIn = Server & { tookMs: number };

async function standInModel(): Promise<StandIn> {
  let count = 20;
  const server = createServer(async (request, response) => {
    const start = performance.now();
    const isChinese = Buffer.concat(await request.toArray()).includes('讲');
    await sleep(MODEL_MS);
    const content = isChinese ? `这是第${count++}个回答。` : `This is answer number ${count++}. `;
    response.writeHead(200, { 'Content-Type': 'text/event-stream', Connection: 'close' });
    response.end(`data: ${JSON.stringify({ choices: [{ delta: { content } }] })}\n\ndata: [DONE]\n\n`);
    standIn.tookMs = Math.round(performance.now() - start);
  });
  const standIn = Object.assign(server, { tookMs: 0 });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return standIn;
}
