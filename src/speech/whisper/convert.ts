// Published ONNX forms of Whisper work on 30 s of audio whatever they are given. These take any length, in 8 bits, which
// is what makes a wake check cheap and a short request quick.
import { open, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { z } from 'zod';
import { writeDurably } from '../../base/files.ts';
import { Graph } from './graph.ts';
import { DECODER_FILE, ENCODER_FILE, HEAD_SIZE, WEIGHTS_FILE } from './layout.ts';
import { spectrogram } from './spectrogram.ts';
import { type Weights, weightsIn } from './weights.ts';

/** The converted files' mode. Like the files that were fetched, they may be loaded by another account. */
const SHARED = 0o666;

const whisperConfig = z.object({
  d_model: z.int(),
  num_mel_bins: z.int(),
  encoder_layers: z.int(),
  decoder_layers: z.int(),
});
type Config = z.output<typeof whisperConfig>;

/** Writes the two networks beside the weights in `dir`. */
export async function convertWhisper(dir: string): Promise<void> {
  const config = whisperConfig.parse(JSON.parse(await readFile(join(dir, 'config.json'), 'utf8')));
  const file = await open(join(dir, WEIGHTS_FILE));
  try {
    const weights = await weightsIn(file);
    writeDurably(join(dir, ENCODER_FILE), await new Builder(config, weights).encoder(), SHARED);
    writeDurably(join(dir, DECODER_FILE), await new Builder(config, weights).decoder(), SHARED);
  } finally {
    await file.close();
  }
}

class Builder {
  readonly #graph = new Graph();
  readonly #config: Config;
  readonly #weights: Weights;
  readonly #heads: number;

  constructor(config: Config, weights: Weights) {
    this.#config = config;
    this.#weights = weights;
    this.#heads = config.d_model / HEAD_SIZE;
  }

  /** Audio in. Out come the keys and values that each decoder layer attends to, since they never change. */
  async encoder(): Promise<Buffer> {
    const graph = this.#graph;
    let x = spectrogram(graph, graph.input('audio'), this.#config.num_mel_bins);
    for (const stride of [1, 2]) {
      const kernel = await this.#weightAndBias(`encoder.conv${stride}`);
      x = graph.op('ms.Gelu', [graph.op('Conv', [x, ...kernel], { strides: [stride], pads: [1, 1] })]);
    }
    x = await this.#positioned('encoder', graph.op('Transpose', [x], { perm: [0, 2, 1] }));
    for (let layer = 0; layer < this.#config.encoder_layers; layer++) {
      const name = `encoder.layers.${layer}`;
      x = await this.#feedForward(name, await this.#selfAttention(name, x));
    }
    x = await this.#normalised('encoder.layer_norm', x);
    const byHead = graph.integers([1, -1, this.#heads, HEAD_SIZE]);
    for (let layer = 0; layer < this.#config.decoder_layers; layer++) {
      for (const part of ['k', 'v']) {
        const flat = await this.#linear(`decoder.layers.${layer}.encoder_attn.${part}_proj`, x);
        const split = graph.op('Reshape', [flat, byHead]);
        graph.output(`heard.${layer}.${part}`, graph.op('Transpose', [split], { perm: [0, 2, 1, 3] }));
      }
    }
    return graph.bytes();
  }

  /** Tokens in. Out come the log probabilities of what follows each token in `picks`. */
  async decoder(): Promise<Buffer> {
    const graph = this.#graph;
    const ids = graph.input('ids', 'INT64');
    const [table, scales, zeros] = graph.quantised(await this.#weights('decoder.embed_tokens.weight'));
    const columns = graph.op('Cast', [graph.op('Gather', [table, ids], { axis: 1 })], { to: 1 });
    const embedded = graph.op('Mul', [columns, graph.op('Gather', [scales, ids])]);
    let x = await this.#positioned('decoder', graph.op('Transpose', [embedded], { perm: [1, 2, 0] }));
    for (let layer = 0; layer < this.#config.decoder_layers; layer++) {
      const name = `decoder.layers.${layer}`;
      x = await this.#selfAttention(name, x, layer);
      x = await this.#feedForward(name, await this.#crossAttention(name, x, layer));
    }
    const picked = graph.op('Gather', [x, graph.input('picks', 'INT64')], { axis: 1 });
    const last = await this.#normalised('decoder.layer_norm', picked);
    graph.output(
      'scores',
      graph.op('LogSoftmax', [graph.op('ms.DynamicQuantizeMatMul', [last, table, scales, zeros])]),
    );
    return graph.bytes();
  }

  /** In a decoder layer, attention is causal, and the keys and values of earlier tokens are cached. */
  async #selfAttention(name: string, x: string, decoderLayer?: number): Promise<string> {
    const graph = this.#graph;
    const normal = await this.#normalised(`${name}.self_attn_layer_norm`, x);
    const inputs: string[] = [];
    for (const part of ['q', 'k', 'v']) inputs.push(await this.#linear(`${name}.self_attn.${part}_proj`, normal));
    const memory = decoderLayer === undefined ? [] : ['k', 'v'].map((part) => `${decoderLayer}.${part}`);
    const mixed = graph.op(
      'ms.MultiHeadAttention',
      [...inputs, '', '', '', ...memory.map((part) => graph.input(`past.${part}`))],
      { num_heads: this.#heads, unidirectional: Number(memory.length > 0) },
      [`${name}.mixed`, ...memory],
    );
    for (const part of memory) graph.output(`next.${part}`, part);
    return graph.op('Add', [x, await this.#linear(`${name}.self_attn.out_proj`, mixed)]);
  }

  async #crossAttention(name: string, x: string, layer: number): Promise<string> {
    const graph = this.#graph;
    const normal = await this.#normalised(`${name}.encoder_attn_layer_norm`, x);
    const query = await this.#linear(`${name}.encoder_attn.q_proj`, normal);
    const heard = ['k', 'v'].map((part) => graph.input(`heard.${layer}.${part}`));
    const mixed = graph.op('ms.MultiHeadAttention', [query, ...heard], { num_heads: this.#heads });
    return graph.op('Add', [x, await this.#linear(`${name}.encoder_attn.out_proj`, mixed)]);
  }

  async #feedForward(name: string, x: string): Promise<string> {
    const wide = await this.#linear(`${name}.fc1`, await this.#normalised(`${name}.final_layer_norm`, x));
    return this.#graph.op('Add', [x, await this.#linear(`${name}.fc2`, this.#graph.op('ms.Gelu', [wide]))]);
  }

  async #positioned(half: string, x: string): Promise<string> {
    const table = await this.#exact(`${half}.embed_positions.weight`);
    return this.#graph.op('Add', [x, this.#graph.op('Gather', [table, this.#graph.input('positions', 'INT64')])]);
  }

  async #linear(name: string, x: string): Promise<string> {
    const matrix = this.#graph.quantised(await this.#weights(`${name}.weight`));
    const bias = name.endsWith('k_proj') ? [] : [await this.#exact(`${name}.bias`)];
    return this.#graph.op('ms.DynamicQuantizeMatMul', [x, ...matrix, ...bias]);
  }

  async #normalised(name: string, x: string): Promise<string> {
    return this.#graph.op('LayerNormalization', [x, ...(await this.#weightAndBias(name))]);
  }

  async #weightAndBias(name: string): Promise<string[]> {
    return [await this.#exact(`${name}.weight`), await this.#exact(`${name}.bias`)];
  }

  async #exact(name: string): Promise<string> {
    const { values, shape } = await this.#weights(name);
    return this.#graph.constant(values, shape);
  }
}
