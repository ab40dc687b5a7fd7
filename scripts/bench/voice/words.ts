import { basename } from 'node:path';
import type { ChatAnswer } from '../../../platform/entries/rest/chat.ts';
import { RATE, toIntegers, wavOf } from '../../../src/audio/wav.ts';
import { readText } from '../../../src/base/files.ts';
import { soundsOf, tokensOf } from '../../../src/language/fold.ts';
import type { Language } from '../../../src/language/languages.ts';
import { withDigits } from '../../../src/language/numerals.ts';
import { languageOf } from '../../../src/speech/writing-systems.ts';
import { printTable } from '../harness.ts';
import { type BenchSetup, share, soundOf, spread } from '../setup.ts';
import { rowsOf, STATE } from '../understanding/bench.ts';
import { voicePlatform } from './builds.ts';
import { concatenated, inRoom, silence, withNoise } from './room.ts';
import { recite } from './speakers.ts';

const NOISE_DECIBELS = 10;
const REQUESTS_OF_EACH_FILE = 50;
const NOISES = 40;

type Chat = (said: string | Float32Array, language?: Language) => Promise<ChatAnswer>;
type Labels = Record<string, { slots: Record<string, string> }>;

/** What the platform hears in people's voices, in people's sentences, and in no words at all. */
export async function benchWords(setup: BenchSetup): Promise<void> {
  const rows: Record<string, string>[] = [];
  let requests: string[][] | undefined;
  for (const build of setup.builds) {
    const platform = await voicePlatform(build);
    const { id } = await platform.api('POST', '/v1/agents', { name: 'Bench', builtins: true, home: 'Home' });
    const chat: Chat = (said, language = 'en') =>
      platform.api<ChatAnswer>('POST', `/v1/agents/${id}/chat`, {
        ...(typeof said === 'string' ? { text: said } : { audio: wavOf(toIntegers(said), RATE).toString('base64') }),
        state: { ...STATE, language },
      });
    requests ??= await Promise.all(setup.requests.map((path) => requestsIn(path, chat)));
    const row = {
      build: build.name,
      ...(await labelledWords(setup, chat)),
      'words in noise alone': await invented(setup, chat),
    };
    for (const texts of requests) Object.assign(row, await sameCalls(texts, chat));
    rows.push(row);
    await platform.stop();
  }
  printTable(`Recognition. The noise is ${NOISE_DECIBELS} dB under the speech`, rows);
}

async function labelledWords(setup: BenchSetup, chat: Chat): Promise<Record<string, string>> {
  const labels: Labels = JSON.parse(readText(setup.path('orders/label.json')));
  const noise = soundOf(setup.path('noise.wav'));
  const wordsOf = (text: string): string[] => withDigits(tokensOf(text.replace(/(?<=\d) ?oz\b/gi, ' ounce')));
  let [clean, noisy, all] = [0, 0, 0];
  for (const [index, file] of setup.files('orders').entries()) {
    const [sound, wanted] = [soundOf(file), Object.values(labels[basename(file)]?.slots ?? {}).flatMap(wordsOf)];
    const foundIn = async (samples: Float32Array): Promise<number> => {
      const heard = wordsOf((await chat(samples)).heard ?? '');
      return wanted.filter((word) => heard.includes(word)).length;
    };
    all += wanted.length;
    clean += await foundIn(sound);
    noisy += await foundIn(withNoise(sound, noise, NOISE_DECIBELS, index));
  }
  return { "orders' words, clean": share(clean, all), "orders' words, noise": share(noisy, all) };
}

/** Stretches of the noise and of the music, in turn. */
async function invented(setup: BenchSetup, chat: Chat): Promise<string> {
  const sources = [[soundOf(setup.path('noise.wav'))], setup.files('music').map(soundOf)];
  let count = 0;
  for (let index = 0; index < NOISES; index++) {
    const some = sources[index % 2] ?? [];
    const from = (5 + index) * RATE;
    const { heard } = await chat(some[(index >> 1) % some.length]?.slice(from, from + 2 * RATE) ?? silence(2));
    count += Number(heard !== '');
  }
  return share(count, NOISES);
}

/** Sentences that call a tool when they are typed. */
async function requestsIn(path: string, chat: Chat): Promise<string[]> {
  const served: string[] = [];
  for (const { sentence } of spread(rowsOf(path), 15 * REQUESTS_OF_EACH_FILE))
    if ((await chat(sentence)).calls.length > 0) served.push(sentence);
  return spread(served, REQUESTS_OF_EACH_FILE);
}

/** A spoken request is right if its first call is the typed one's, with arguments that sound the same. */
async function sameCalls(texts: string[], chat: Chat): Promise<Record<string, string>> {
  const language = languageOf(texts.join(), 'en');
  const callOf = async (said: string | Float32Array): Promise<string[]> => {
    const [call] = (await chat(said, language)).calls;
    const values = Object.values(call?.arguments ?? {}).map((value) =>
      soundsOf(withDigits(tokensOf(String(value)))).join(''),
    );
    return [call?.name ?? '', String(values.sort())];
  };
  let [tools, whole] = [0, 0];
  for (const [index, said] of (await recite(language, texts)).entries()) {
    const room = inRoom(concatenated([silence(0.4), said, silence(0.2)]), NOISE_DECIBELS, index);
    const [typed, heard] = [await callOf(texts[index] ?? ''), await callOf(room)];
    tools += Number(typed[0] === heard[0]);
    whole += Number(String(typed) === String(heard));
  }
  return {
    [`${language}, same tool`]: share(tools, texts.length),
    [`${language}, and arguments`]: share(whole, texts.length),
  };
}
