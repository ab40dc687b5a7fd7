import { execFile } from 'node:child_process';
import { readdirSync, writeFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { parseWakePhrase } from '../../../device/settings/wake-phrase.ts';
import { RATE, toIntegers } from '../../../src/audio/wav.ts';
import { benchDir, each, printTable } from '../harness.ts';
import { type BenchSetup, type Build, share, soundOf } from '../setup.ts';
import { listenersOf } from './builds.ts';
import { concatenated, silence, withNoise } from './room.ts';

const NOISE_DECIBELS = 10;
const MICRO_WAKE_WORDS = ['alexa', 'hey_jarvis', 'hey_mycroft', 'okay_nabu'];
/** Time for the listening after a wake to end, before the next recording. */
const REST = silence(4);

/** Gives how often each sound woke it. */
type Engine = (phrase: string, sounds: Iterable<Float32Array>) => Promise<number[]>;

/** People saying each phrase, in quiet and in noise, and then talk that is not meant for the speaker. */
export async function benchWakes(setup: BenchSetup): Promise<void> {
  const noise = soundOf(setup.path('noise.wav'));
  const talk = setup.files('orders', Number.POSITIVE_INFINITY).map(soundOf);
  const minutes = talk.reduce((sum, { length }) => sum + length / RATE / 60, 0).toFixed(0);
  const ours = await Promise.all(setup.builds.map(async (build) => [build.name, await engineOf(build)] as const));
  const rows: Record<string, string>[] = [];
  for (const folder of readdirSync(setup.path('wake'))) {
    const [phrase, said] = [parseWakePhrase(folder), setup.files(`wake/${folder}`).map(soundOf)];
    const padded = (sound: Float32Array): Float32Array => concatenated([silence(1.5), sound, silence(1)]);
    function* takes(isNoisy: boolean): Iterable<Float32Array> {
      for (const [index, sound] of said.entries())
        yield concatenated([isNoisy ? withNoise(padded(sound), noise, NOISE_DECIBELS, index) : padded(sound), REST]);
    }
    const peer = setup.python && MICRO_WAKE_WORDS.includes(modelOf(phrase)) ? [microWakeWord(setup.python)] : [];
    const engines = [...ours, ...peer.map((engine) => ['microWakeWord', engine] as const)];
    const jobs = engines.flatMap(([, engine]) =>
      [talk, takes(false), takes(true)].map((sounds) => () => engine(phrase, sounds)),
    );
    const counts = await each(jobs.length, availableParallelism(), async (index) => (await jobs[index]?.()) ?? []);
    for (const [engine] of engines) {
      const [inTalk = [], quiet = [], noisy = []] = counts.splice(0, 3);
      rows.push({
        phrase,
        engine,
        'quiet (goal 95%)': share(quiet.filter(Boolean).length, said.length),
        'noise (goal 90%)': share(noisy.filter(Boolean).length, said.length),
        [`false, in ${minutes} min (goal 0)`]: String(inTalk.reduce((sum, count) => sum + count, 0)),
      });
      console.error(Object.values(rows.at(-1) ?? {}).join('  '));
    }
  }
  printTable(`Wakes on people's recordings. The noise is ${NOISE_DECIBELS} dB under the speech`, rows);
}

async function engineOf(build: Build): Promise<Engine> {
  const open = await listenersOf(build);
  return async (phrase, sounds) => {
    const [listener, counts]: [Awaited<ReturnType<typeof open>>, number[]] = [await open(phrase), []];
    for (const sound of sounds) counts.push((await listener.hear(sound)).length);
    await listener.close();
    return counts;
  };
}

function modelOf(phrase: string): string {
  return phrase.toLowerCase().replaceAll(' ', '_');
}

function microWakeWord(python: string): Engine {
  return async (phrase, sounds) => {
    const [folder, files]: [string, string[]] = [benchDir(), []];
    for (const sound of sounds) {
      files.push(join(folder, String(files.length)));
      writeFileSync(files.at(-1) ?? '', toIntegers(sound));
    }
    const { stdout } = await promisify(execFile)(python, [
      'scripts/bench/peers/micro_wake_word.py',
      modelOf(phrase),
      ...files,
    ]);
    return stdout.trim().split('\n').map(Number);
  };
}
