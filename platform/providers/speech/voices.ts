import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { describeIssues, UserError } from '../../../src/base/errors.ts';
import { readText } from '../../../src/base/files.ts';
import { parseJson } from '../../../src/base/json.ts';
import { phonemesOf } from '../../../src/speech/espeak.ts';
import { floatsOf, type Network, type NetworkOptions, openNetwork } from '../../../src/speech/runtime.ts';
import { mandarinPhonemes, spellNumbers } from './mandarin.ts';

export interface Voice {
  rate: number;
  /** Gives the samples of one sentence. */
  say(text: string, speed?: number): Promise<Float32Array>;
}

type Networks = (file: string) => Promise<Network>;

/** Loads each network once, since Kokoro's voices all use the same one. */
export function sharedNetworks(options: NetworkOptions): Networks {
  const loaded = new Map<string, Network>();
  return async (file) => {
    const network = loaded.get(file) ?? (await openNetwork(file, options));
    loaded.set(file, network);
    return network;
  };
}

/** `file` is a Piper model, or one of Kokoro's voices. */
export function openVoice(file: string, networks: Networks): Promise<Voice> {
  return file.endsWith('.bin') ? openKokoro(file, networks) : openPiper(file, networks);
}

const piperConfig = z.object({
  audio: z.object({ sample_rate: z.int() }),
  espeak: z.object({ voice: z.string().regex(/^[\w-]+$/) }),
  phoneme_type: z.literal('espeak').optional(),
  inference: z.object({ noise_scale: z.number(), length_scale: z.number(), noise_w: z.number() }),
  phoneme_id_map: z.record(z.string(), z.array(z.int())),
});

async function openPiper(file: string, networks: Networks): Promise<Voice> {
  const config = piperConfig.safeParse(parseJson(readText(`${file}.json`)));
  if (config.error) throw new UserError(`${file}.json is no Piper voice's: ${describeIssues(config.error)}`);
  const { audio, espeak, inference, phoneme_id_map: idsOf } = config.data;
  const { floats, integers, inputs, run } = await networks(file);
  return {
    rate: audio.sample_rate,
    async say(text: string, speed: number = 1): Promise<Float32Array> {
      const phonemes = `${await phonemesOf(text, espeak.voice)}${endMark(text)}`.normalize('NFD');
      const known = [...phonemes].filter((phoneme) => phoneme in idsOf);
      const ids = [...`^_${known.join('_')}_$`].flatMap((symbol) => idsOf[symbol] ?? []);
      const { output } = await run({
        input: integers(ids, [1, ids.length]),
        input_lengths: integers([ids.length], [1]),
        scales: floats(Float32Array.of(inference.noise_scale, inference.length_scale / speed, inference.noise_w), [3]),
        ...(inputs.includes('sid') && { sid: integers([0], [1]) }),
      });
      return floatsOf(output);
    },
  };
}

/** A Kokoro voice file holds one style vector of this size for each length of sentence. */
const STYLE_SIZE = 256;
const PAUSES: Record<string, string> = { '。': '.', '、': ',' };

async function openKokoro(file: string, networks: Networks): Promise<Voice> {
  const styles = new Float32Array(new Uint8Array(readFileSync(file)).buffer);
  const idOf: Record<string, number> = JSON.parse(readText(join(file, '../../tokenizer.json'))).model.vocab;
  const { floats, integers, run } = await networks(join(file, '../../onnx/model.onnx'));
  return {
    rate: 24_000,
    async say(text: string, speed: number = 1): Promise<Float32Array> {
      const ids = [...(await mixedPhonemes(text))]
        .flatMap((phoneme) => idOf[phoneme] ?? [])
        .slice(0, styles.length / STYLE_SIZE - 1);
      const { waveform } = await run({
        input_ids: integers([0, ...ids, 0], [1, ids.length + 2]),
        style: floats(styles.slice(ids.length * STYLE_SIZE, (ids.length + 1) * STYLE_SIZE), [1, STYLE_SIZE]),
        speed: floats(Float32Array.of(speed), [1]),
      });
      return trimmed(floatsOf(waveform));
    },
  };
}

/** Chinese, with the names and titles in it read as English. */
async function mixedPhonemes(text: string): Promise<string> {
  const spelt = spellNumbers(text.normalize('NFKC')).replace(/(?<=\p{Script=Han}) (?=\p{Script=Han})/gu, '');
  const runs = spelt.matchAll(
    /(?<han>\p{Script=Han}+)|(?<latin>\p{Script=Latin}[\p{Script=Latin} '’-]*)|[,.!?;:。、]/gu,
  );
  let phonemes = '';
  for (const { 0: run, groups } of runs) {
    if (groups?.han) phonemes += ` ${mandarinPhonemes(run)}`;
    else phonemes += groups?.latin ? ` ${await phonemesOf(run, 'en-us')}` : (PAUSES[run] ?? run);
  }
  return phonemes.trim();
}

/** Kokoro begins and ends with 0.4 s of silence, which would only delay the reply. */
function trimmed(samples: Float32Array): Float32Array {
  const isSound = (sample: number): boolean => Math.abs(sample) > 0.004;
  return samples.slice(Math.max(0, samples.findIndex(isSound) - 500), samples.findLastIndex(isSound) + 3000);
}

function endMark(text: string): string {
  return /([?!,])\P{L}*$/u.exec(text.normalize('NFKC'))?.[1] ?? '.';
}
