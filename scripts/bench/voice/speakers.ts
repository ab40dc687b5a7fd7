import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { resolve } from 'node:path';
import { openVoice, sharedNetworks, type Voice } from '../../../platform/providers/speech/voices.ts';
import { RATE } from '../../../src/audio/wav.ts';
import type { Language } from '../../../src/language/languages.ts';
import { modelPath, VAD } from '../../../src/speech/catalog.ts';
import { pull } from '../../../src/speech/pull.ts';

export const MODELS = { modelsDir: resolve(process.env.LINX_MODELS_DIR ?? '.cache/models'), dataDir: '' };
const CACHE = '.cache/bench-speech';

export const SPEAKERS: Record<Language, string[]> = {
  en: ['ljspeech', 'john', 'kristin', 'norman'].map((name) => `piper-${name}`),
  zh: ['xiaoxiao', 'yunjian', 'xiaoyi', 'yunxi', 'yunxia', 'yunyang'].map((name) => `kokoro-${name}`),
};
const SPEEDS = [1, 1.15, 0.9, 1.05, 1];

export function pullModels(): Promise<void> {
  return pull([VAD, 'whisper-tiny', 'whisper-base', ...Object.values(SPEAKERS).flat()], MODELS);
}

/** The texts, said by the language's synthetic voices in turn, at several speeds. They are kept for the next run. */
export async function recite(language: Language, texts: string[]): Promise<Float32Array[]> {
  mkdirSync(CACHE, { recursive: true });
  const speakers = SPEAKERS[language];
  const networks = sharedNetworks({ threads: availableParallelism() });
  const said: Float32Array[] = [];
  for (const [turn, speaker] of speakers.entries()) {
    let voice: Voice | undefined;
    for (const [index, text] of texts.entries()) {
      if (index % speakers.length !== turn) continue;
      const speed = SPEEDS[index % SPEEDS.length];
      const file = `${CACHE}/${createHash('sha1').update(`${speaker} ${speed} ${text}`).digest('hex')}`;
      if (!existsSync(file)) {
        voice ??= await openVoice(modelPath(speaker, MODELS), networks);
        writeFileSync(file, resampled(await voice.say(text, speed), voice.rate));
      }
      said[index] = new Float32Array(new Uint8Array(readFileSync(file)).buffer);
    }
  }
  return said;
}

function resampled(samples: Float32Array, rate: number): Buffer {
  const args = `-v error -f f32le -ar ${rate} -i - -f f32le -ar ${RATE} -`.split(' ');
  return execFileSync('ffmpeg', args, { input: new Uint8Array(samples.buffer), maxBuffer: 1 << 26 });
}
