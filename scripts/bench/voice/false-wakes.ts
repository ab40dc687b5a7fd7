import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { writeDemoTunes } from '../../../platform/services/music/tunes.ts';
import { samplesOf } from '../../../src/audio/read-wav.ts';
import { RATE } from '../../../src/audio/wav.ts';
import { LANGUAGES } from '../../../src/language/languages.ts';
import { DEVICE_TEXT } from '../../../src/language/packs.ts';
import { benchDir, printTable } from '../harness.ts';
import { openListener } from './listener.ts';
import { concatenated, inRoom, levelOf, mixed, seeded, silence } from './room.ts';
import { otherTalk } from './scripts.ts';
import { recite } from './speakers.ts';

const MINUTE = 60 * RATE;

export function demoMusic(): Float32Array {
  const folder = writeDemoTunes(benchDir());
  return concatenated(readdirSync(folder).map((name) => samplesOf(readFileSync(join(folder, name)))));
}

/** The sentences with pauses between them, round and round. Each call gives the next minute. */
export function talker(sentences: Float32Array[]): () => Float32Array {
  const random = seeded(1);
  let next = 0;
  return () => {
    const parts: Float32Array[] = [];
    for (let length = 0; length < MINUTE; length += parts.at(-1)?.length ?? 0) {
      parts.push(concatenated([sentences[next++ % sentences.length] ?? silence(0), silence(0.6 * random())]));
    }
    return concatenated(parts);
  };
}

export async function benchFalseWakes(): Promise<void> {
  const music = demoMusic();
  const rows: Record<string, string>[] = [];
  for (const language of LANGUAGES) {
    const sentences = await recite(language, otherTalk(language));
    const talk = talker(sentences);
    const overMusic = (speech: Float32Array): Float32Array =>
      mixed(speech, music, levelOf(speech) / levelOf(music) / 2);
    const scenes: [name: string, minutes: number, sound: (minute: number) => Float32Array][] = [
      ['talk', 20, talk],
      ['talk in a noisy room', 20, (minute) => inRoom(talk(), 10, minute)],
      ['talk over music', 15, () => overMusic(talk())],
      ['music', 5, (minute) => inRoom(mixed(silence(60), music, 1), 20, minute)],
    ];
    const listener = await openListener(DEVICE_TEXT[language].wakePhrase);
    const distinct = sentences.reduce((sum, { length }) => sum + length / MINUTE, 0);
    const row: Record<string, string> = { language, 'distinct speech': `${distinct.toFixed(0)} min` };
    for (const [name, minutes, sound] of scenes) {
      const scores: string[] = [];
      for (let minute = 0; minute < minutes; minute++) {
        for (const { wake } of await listener.hear(sound(minute))) scores.push(wake.score.toFixed(1));
      }
      row[`${name}, ${minutes} min`] = scores.length > 0 ? `${scores.length} (${scores.join(' ')})` : '0';
    }
    await listener.close();
    rows.push(row);
  }
  printTable('False wakes in an hour of synthetic voices and music, with their scores (goal: at most 1)', rows);
}
