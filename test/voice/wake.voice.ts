// `linx-device wake-test`, with the real models.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { concatenated, inRoom, silence } from '../../scripts/bench/voice/room.ts';
import { MODELS } from '../../scripts/bench/voice/speakers.ts';
import { RATE, toIntegers, wavOf } from '../../src/audio/wav.ts';
import { run } from '../support/binaries.ts';
import { useMouths } from '../support/mouths.ts';
import { tempDir } from '../support/system.ts';

const spoken = useMouths();

function saved(sound) {
  const file = join(tempDir(), 'a b.wav');
  writeFileSync(file, wavOf(toIntegers(sound), RATE));
  return file;
}

function wakeTest(phrases, ...args) {
  const flags = phrases.flatMap((phrase) => ['--wake-phrase', phrase]);
  return run('linx-device', ['wake-test', '--models-dir', MODELS.modelsDir, ...flags, ...args]);
}

async function wakesIn(phrases, ...sounds) {
  const { stdout } = await wakeTest(phrases, '--json', ...sounds.map(saved));
  return stdout.trim().split('\n').map(JSON.parse);
}

test('each phrase is told once, at its time, even at the very start and end of a file', async () => {
  const first = await spoken('Jarvis.', 1.5);
  const sound = concatenated([first, await spoken('Alexa.')]);
  const [{ seconds, wakes }] = await wakesIn(['jarvis', 'ALEXA'], sound);
  expect([seconds, wakes.map(({ phrase }) => phrase)]).toEqual([
    expect.closeTo(sound.length / RATE, 1),
    ['Jarvis', 'Alexa'],
  ]);
  expect(wakes.map(({ at }) => at < first.length / RATE)).toEqual([true, false]);
});

test('talk, longer words and the other language wake nothing', async () => {
  const talk = [
    'Lots of sweetener.',
    'Alexander is here.',
    "Hello Linda, let's talk.",
    'What shall we have for dinner?',
    '你好，请问几点了？',
  ];
  const sounds = [];
  for (const text of talk) sounds.push(await spoken(0.5, text));
  const results = await wakesIn(['Alexa', 'Hello Linxbox', '小爱同学', '你好小灵'], ...sounds, silence(2));
  expect(results.map(({ wakes }) => wakes)).toEqual(Array(talk.length + 1).fill([]));
});

test('a soft phrase wakes it after minutes of noise', async () => {
  const sound = inRoom(await spoken(120, 'Alexa.', 1), 10, 1).map((sample) => sample / 20);
  expect((await wakesIn(['Alexa'], sound))[0].wakes).toMatchObject([{ at: expect.closeTo(121, -0.5) }]);
});

test('a file that cannot be read is told, and the others are still tried', async () => {
  const good = saved(await spoken('小爱同学，下一首。'));
  const { code, stdout, stderr } = await wakeTest(['小爱同学'], 'missing.wav', import.meta.filename, good);
  expect([code, stderr]).toEqual([1, expect.stringMatching(/missing\.wav: ENOENT[\s\S]*not a WAV file/)]);
  expect(stdout).toMatch(/a b\.wav +\d\.\d +"小爱同学" at \d\.\d s[\s\S]*1 of 1 woke it/);
});
