import { copyFileSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll } from 'vitest';
import { concatenated, silence } from '../../scripts/bench/voice/room.ts';
import { MODELS } from '../../scripts/bench/voice/speakers.ts';
import { samplesOf } from '../../src/audio/read-wav.ts';
import { modelPath } from '../../src/speech/catalog.ts';
import { Helper } from '../../src/speech/helper.ts';
import { languageOf } from '../../src/speech/writing-systems.ts';

const OPEN_MS = 180_000;

/**
 * The user's voices, for one test file. Gives a function that says texts, with a number for seconds of silence. A text
 * sounds the same every time, which Piper does only with its noise turned off.
 */
export function useMouths() {
  const mouths = { en: new Helper('#speech'), zh: new Helper('#speech') };
  const dir = mkdtempSync(join(tmpdir(), 'linx-mouth-'));
  const files = { en: join(dir, 'steady.onnx'), zh: modelPath('kokoro-xiaoxiao', MODELS) };
  afterAll(() => Promise.all(Object.values(mouths).map((mouth) => mouth.end('done'))));
  beforeAll(async () => {
    const piper = modelPath('piper-ljspeech', MODELS);
    const config = JSON.parse(readFileSync(`${piper}.json`, 'utf8'));
    const inference = { noise_scale: 0, noise_w: 0, length_scale: 1 };
    copyFileSync(piper, files.en);
    writeFileSync(`${files.en}.json`, JSON.stringify({ ...config, inference }));
    await Promise.all(
      Object.entries(mouths).map(([language, mouth]) => mouth.call(OPEN_MS, 'openVoice', files[language])),
    );
    rmSync(dir, { recursive: true });
  });
  const say = async (text) => {
    const language = languageOf(text, 'en');
    return samplesOf(await mouths[language].call(OPEN_MS, 'synthesise', files[language], text));
  };
  return async (...parts) => {
    const sounds = [];
    for (const part of parts) sounds.push(typeof part === 'string' ? await say(part) : silence(part));
    return concatenated(sounds);
  };
}
