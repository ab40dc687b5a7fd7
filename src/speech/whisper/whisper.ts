import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Tokenizer } from '@huggingface/tokenizers';
import { RATE } from '../../audio/wav.ts';
import { UserError } from '../../base/errors.ts';
import type { Language } from '../../language/languages.ts';
import { SPEECH } from '../../language/packs.ts';
import { type Feeds, floatsOf, type Network, type NetworkOptions, openNetwork } from '../runtime.ts';
import { UNSPACED_LETTERS } from '../writing-systems.ts';
import { DECODER_FILE, ENCODER_FILE, HEAD_SIZE, HOP, WINDOW } from './layout.ts';
import { withRowScaling } from './row-scaling.ts';

const SILENCE_SECONDS = 3;

export function tokenizerIn(dir: string): Tokenizer {
  return new Tokenizer(JSON.parse(readFileSync(join(dir, 'tokenizer.json'), 'utf8')), {});
}

export function tokensOf(tokenizer: Tokenizer, text: string): number[] {
  return tokenizer.encode(text, { add_special_tokens: false }).ids;
}

const UNSPACED_START = new RegExp(`^[${UNSPACED_LETTERS}]`, 'u');

/** A transcript's first words as Whisper writes them: after a space, unless their language uses no spaces. */
export function withLeadingSpace(words: string): string {
  return UNSPACED_START.test(words) ? words : ` ${words}`;
}

/** The id of a special token, such as `<|endoftext|>`. */
export function specialToken(tokenizer: Tokenizer, name: string): number {
  const id = tokenizer.token_to_id(`<|${name}|>`);
  if (id === undefined) throw new UserError(`this Whisper has no <|${name}|> token. Use a multilingual one`);
  return id;
}

/** The tokens before a transcript. Whisper takes `context` as what was said before, and expects more of the like. */
export function promptTokens(tokenizer: Tokenizer, language: Language, context: string): number[] {
  const names = ['startoftranscript', SPEECH[language].whisperCode, 'transcribe', 'notimestamps'];
  const marks = names.map((name) => specialToken(tokenizer, name));
  return context ? [specialToken(tokenizer, 'startofprev'), ...tokensOf(tokenizer, context), ...marks] : marks;
}

/** One run of the decoder over a piece of audio. It remembers the tokens that it has been given. */
export interface Decoding {
  /** Adds tokens. For each of the last `count`, gives every token's log probability of coming next. */
  add(ids: number[], count?: number): Promise<Float32Array[]>;
  /** Another run that goes on from here, and leaves this one as it is. */
  fork(): Decoding;
}

/** Whisper's two networks, as `convert.ts` writes them. */
export class Whisper {
  readonly #encoder: Network;
  readonly #decoder: Network;
  readonly #isLean: boolean;
  #silence: (() => Decoding) | undefined;

  static async open(dir: string, options: NetworkOptions): Promise<Whisper> {
    const open = (file: string): Promise<Network> =>
      openNetwork(withRowScaling(readFileSync(join(dir, file))), options);
    return new Whisper(await open(ENCODER_FILE), await open(DECODER_FILE), options.lean === true);
  }

  private constructor(encoder: Network, decoder: Network, isLean: boolean) {
    this.#isLean = isLean;
    this.#encoder = encoder;
    this.#decoder = decoder;
  }

  /** Encodes the audio, cut or padded with silence to `seconds`. Each call of the result starts a new decoder run. */
  async encode(samples: Float32Array, seconds: number): Promise<() => Decoding> {
    const steps = Math.round((seconds * RATE) / HOP / 2);
    const audio = new Float32Array((2 * steps - 1) * HOP + WINDOW);
    audio.set(samples.subarray(0, audio.length - WINDOW / 2), WINDOW / 2);
    const { floats, integers, run } = this.#encoder;
    const heard = await run({
      audio: floats(audio, [1, 1, audio.length]),
      positions: integers(range(0, steps), [steps]),
    });
    return () => this.#decoding(heard);
  }

  /** A decoder run over silence, which tells what Whisper expects before it has heard anything. */
  async silence(): Promise<Decoding> {
    const write = this.#silence ?? (await this.encode(new Float32Array(0), SILENCE_SECONDS));
    if (!this.#isLean) this.#silence = write;
    return write();
  }

  #decoding(heard: Feeds, last: Feeds = {}, written: number = 0): Decoding {
    const { floats, integers, inputs, run } = this.#decoder;
    const names = inputs.filter((name) => name.startsWith('past.'));
    const nothing = floats(new Float32Array(0), [1, heard['heard.0.k']?.dims[1] ?? 0, 0, HEAD_SIZE]);
    return {
      fork: () => this.#decoding(heard, last, written),
      async add(ids: number[], count: number = 1): Promise<Float32Array[]> {
        last = await run({
          ...heard,
          ...Object.fromEntries(names.map((name) => [name, last[name.replace('past', 'next')] ?? nothing])),
          ids: integers(ids, [1, ids.length]),
          positions: integers(range(written, ids.length), [ids.length]),
          picks: integers(range(ids.length - count, count), [count]),
        });
        written += ids.length;
        const scores = floatsOf(last.scores);
        const size = scores.length / count;
        return range(0, count).map((row) => scores.subarray(row * size, (row + 1) * size));
      },
    };
  }
}

function range(first: number, count: number): number[] {
  return Array.from({ length: count }, (_, index) => first + index);
}
