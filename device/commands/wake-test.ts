import { readFile } from 'node:fs/promises';
import { samplesOf } from '../../src/audio/read-wav.ts';
import { RATE } from '../../src/audio/wav.ts';
import { messageOf, UserError } from '../../src/base/errors.ts';
import { printable } from '../../src/base/text.ts';
import { DEVICE_TEXT } from '../../src/language/packs.ts';
import { FRAME_MS } from '../../src/listening/ring-buffer.ts';
import { NO_PHRASE } from '../settings/wake-phrase.ts';
import { localeLanguage } from '../state/profile.ts';
import { modelsOf } from '../voice/audio-input.ts';
import { Replay } from '../voice/replay.ts';
import { minScoreOf } from '../voice/wake/wake-engine.ts';
import { print } from './output.ts';
import type { WakeTestSettings } from './wake-test-settings.ts';

/** A file is held in memory whole. */
const MAX_SECONDS = 2 * 3600;

export interface FileWakes {
  file: string;
  seconds: number;
  /** `at` is the second at which the device would have woken. */
  wakes: { at: number; phrase: string; score: number }[];
}

/** `linx-device wake-test`. A file that cannot be read is told on stderr, and the others are still tried. */
export async function wakeTest(settings: WakeTestSettings, files: string[]): Promise<void> {
  const usual = DEVICE_TEXT[settings.language ?? localeLanguage()].wakePhrase;
  const phrases = settings.wakePhrase.length > 0 ? [...new Set(settings.wakePhrase)] : [usual];
  if (phrases.includes(NO_PHRASE)) throw new UserError(`The wake phrase is ${NO_PHRASE}. Give one with --wake-phrase.`);
  const models = modelsOf(settings, phrases);
  if (!models.vad || !models.wake)
    throw new UserError('The listening models are missing. Run "linx-device models pull", or give --models-dir.');
  const replay = await Replay.open(models);
  const width = Math.max(...files.map(({ length }) => length), 'File'.length);
  const row = (file: string, seconds: string, wakes: string): void =>
    print(`${file.padEnd(width)}  ${seconds.padStart(7)}  ${wakes}`);
  if (!settings.json) row('File', 'Seconds', 'Wakes');
  const all: FileWakes[] = [];
  for (const file of files) {
    const sound = await soundIn(file);
    if (!sound) continue;
    const { seconds, wakes } = await wakesIn(sound, replay, settings);
    all.push({ file, seconds, wakes });
    const told = wakes.map(({ at, phrase, score }) => `"${phrase}" at ${at.toFixed(1)} s (score ${score})`);
    if (settings.json) console.log(JSON.stringify(all.at(-1)));
    else row(file, seconds.toFixed(1), told.join(', ') || 'none');
  }
  await replay.close();
  const woken = all.filter(({ wakes }) => wakes.length > 0).length;
  if (!settings.json)
    print(`${woken} of ${all.length} woke it. A score wakes it from ${minScoreOf(settings.wakeSensitivity)} up.`);
}

async function soundIn(file: string): Promise<Float32Array | undefined> {
  try {
    return samplesOf(await readFile(file), MAX_SECONDS);
  } catch (error) {
    console.error(printable(`${file}: ${messageOf(error)}`));
    process.exitCode = 1;
    return undefined;
  }
}

/** No request is recorded after a wake, so that a phrase which is said again at once counts again. */
async function wakesIn(
  sound: Float32Array,
  replay: Replay,
  { wakeSensitivity }: WakeTestSettings,
): Promise<Omit<FileWakes, 'file'>> {
  const seconds = Number((sound.length / RATE).toFixed(2));
  const wakes: FileWakes['wakes'] = [];
  const detector = replay.detector({
    minScore: minScoreOf(wakeSensitivity),
    silenceSeconds: 0,
    onWake: ({ to, phrase, score }) =>
      wakes.push({
        at: Math.min(seconds, Math.round((to * FRAME_MS) / 10) / 100),
        phrase,
        score: Number(score.toFixed(1)),
      }),
    onListened: () => {},
  });
  await replay.play(sound, detector);
  return { seconds, wakes };
}
