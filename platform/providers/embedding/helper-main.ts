// A helper process of the platform. It holds the model that turns a text into a vector of its meaning.
import { readFileSync } from 'node:fs';
import { setPriority } from 'node:os';
import { join } from 'node:path';
import { Tokenizer } from '@huggingface/tokenizers';
import { serveParent } from '../../../src/speech/helper.ts';
import { floatsOf, type Network, openNetwork } from '../../../src/speech/runtime.ts';

/** The length on which the model was trained. */
const MAX_TOKENS = 128;

let opened: Promise<[Network, Tokenizer]> | undefined;

async function open(dir: string): Promise<[Network, Tokenizer]> {
  const tokenizer = new Tokenizer(JSON.parse(readFileSync(join(dir, 'tokenizer.json'), 'utf8')), {});
  return [await openNetwork(join(dir, 'onnx/model_quantized.onnx'), { threads: 1 }), tokenizer];
}

/** The mean of the tokens' vectors, scaled to length 1. */
async function vectorOf(text: string, network: Network, tokenizer: Tokenizer): Promise<Float32Array> {
  const all = tokenizer.encode(text).ids;
  const ids = [...all.slice(0, -1).slice(0, MAX_TOKENS - 1), ...all.slice(-1)];
  const row = (values: number[]): ReturnType<Network['integers']> => network.integers(values, [1, ids.length]);
  const feeds = { input_ids: row(ids), attention_mask: row(ids.map(() => 1)), token_type_ids: row(ids.map(() => 0)) };
  const states = floatsOf((await network.run(feeds)).last_hidden_state);
  const sum = new Float32Array(states.length / ids.length);
  for (const [at, value] of states.entries()) sum[at % sum.length] = (sum[at % sum.length] ?? 0) + value;
  const length = Math.hypot(...sum);
  return sum.map((value) => value / length);
}

const methods = {
  async embed(dir: string, texts: string[]): Promise<Float32Array[]> {
    opened ??= open(dir);
    const model = await opened;
    return Promise.all(texts.map((text) => vectorOf(text, ...model)));
  },
};
export type EmbeddingApi = typeof methods;

// A lower priority, so that a long list of tools does not hold up the platform's connections.
setPriority(10);
serveParent(methods);
