// Compares our conversion of whisper-tiny with the original. whisper-reference/generate.py computed the original's side.
//
// The networks are compared twice. With 32-bit matrix products they must give the original's numbers. In 8 bits, as they
// are used, they must come near them, and give its words.
import { mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { MODELS } from '../../scripts/bench/voice/speakers.ts';
import { samplesOf } from '../../src/audio/read-wav.ts';
import { RATE } from '../../src/audio/wav.ts';
import { modelPath } from '../../src/speech/catalog.ts';
import { openNetwork } from '../../src/speech/runtime.ts';
import { convertWhisper } from '../../src/speech/whisper/convert.ts';
import { Graph } from '../../src/speech/whisper/graph.ts';
import { ENCODER_FILE, HEAD_SIZE, HOP, WEIGHTS_FILE, WINDOW } from '../../src/speech/whisper/layout.ts';
import { spectrogram } from '../../src/speech/whisper/spectrogram.ts';
import { transcribe } from '../../src/speech/whisper/transcribe.ts';
import { tokenizerIn, Whisper } from '../../src/speech/whisper/whisper.ts';
import reference from './whisper-reference/reference.json' with { type: 'json' };

/** The reference is rounded to four places, which alone gives 0.00005. */
const MAX_SPECTROGRAM_ERROR = 0.001;
/** The length of the difference over the length of the original. */
const MAX_ENCODER_ERROR = 0.002;
/** In nats. */
const MAX_DECODER_ERROR = 0.01;
/** In nats, the mean over the transcript's tokens. Without row-scaling.ts it is about 1. */
const MAX_QUANTISED_ERROR = 0.15;

/** The original takes 30 s, whatever the audio's length. */
const [SECONDS, BANDS] = [30, 80];
const FRAMES = (SECONDS * RATE) / HOP;
const STEPS = FRAMES / 2;
const options = { threads: 2 };
const samples = samplesOf(readFileSync(new URL('whisper-reference/speech.wav', import.meta.url)));
const range = (length) => Array.from({ length }, (_, index) => index);
const root = mkdtempSync(join(tmpdir(), 'linx-whisper-'));
const dirs = { float: join(root, 'float'), quantised: join(root, 'quantised') };
const whispers = {};

/** Converts anew, since the copy in the models folder may be older than the converter. */
async function convertedInto(dir) {
  mkdirSync(dir);
  for (const file of ['config.json', 'tokenizer.json', WEIGHTS_FILE])
    symlinkSync(join(modelPath('whisper-tiny', MODELS), file), join(dir, file));
  await convertWhisper(dir);
  return Whisper.open(dir, options);
}

/** While `convert` runs, graphs keep their matrices, and multiply by them, in 32 bits. Nothing else changes. */
async function withoutQuantising(convert) {
  const { op } = Graph.prototype;
  const spies = [
    vi.spyOn(Graph.prototype, 'quantised').mockImplementation(function ({ values, shape }) {
      const ones = this.constant(new Float32Array(shape[0]).fill(1), [shape[0]]);
      return [this.op('Transpose', [this.constant(values, shape)]), ones, ''];
    }),
    vi.spyOn(Graph.prototype, 'op').mockImplementation(function (type, inputs, ...rest) {
      if (type !== 'ms.DynamicQuantizeMatMul') return op.call(this, type, inputs, ...rest);
      const [x, matrix, , , bias] = inputs;
      const product = this.op('MatMul', [x, matrix]);
      return bias ? this.op('Add', [product, bias]) : product;
    }),
  ];
  try {
    return await convert();
  } finally {
    for (const spy of spies) spy.mockRestore();
  }
}

beforeAll(async () => {
  whispers.float = await withoutQuantising(() => convertedInto(dirs.float));
  whispers.quantised = await convertedInto(dirs.quantised);
});
afterAll(() => rmSync(root, { recursive: true }));

/** Runs a network on the audio, padded as `Whisper.hear` pads it. */
async function outputsOf(file) {
  const { floats, integers, inputs, run } = await openNetwork(join(dirs.float, file), options);
  const audio = new Float32Array((FRAMES - 1) * HOP + WINDOW);
  audio.set(samples, WINDOW / 2);
  return run({
    audio: floats(audio, [1, 1, audio.length]),
    ...(inputs.includes('positions') && { positions: integers(range(STEPS), [STEPS]) }),
  });
}

function differences(ours, original) {
  expect(ours).toHaveLength(original.length);
  return ours.map((value, index) => Math.abs(value - original[index]));
}

/** How far our log probabilities are from the original's, in nats, for its likeliest tokens at every position. */
function largestDecoderError(rows) {
  const wanted = reference.likeliestAfterEachToken;
  const errors = differences(
    wanted.flatMap(({ ids }, position) => ids.map((id) => rows[position][id])),
    wanted.flatMap(({ logProbabilities }) => logProbabilities),
  );
  return Math.max(...errors);
}

test("the log-mel spectrogram is the original's", async () => {
  const graph = new Graph();
  graph.output('mel', spectrogram(graph, graph.input('audio'), BANDS));
  writeFileSync(join(dirs.float, 'mel.onnx'), graph.bytes());
  const { mel } = await outputsOf('mel.onnx');
  const ours = reference.frames.flatMap((frame) => range(BANDS).map((band) => mel.data[band * FRAMES + frame]));
  expect(Math.max(...differences(ours, reference.spectrogram))).toBeLessThan(MAX_SPECTROGRAM_ERROR);
});

test("in 32 bits, the encoder gives each decoder layer the original's keys and values", async () => {
  const outputs = await outputsOf(ENCODER_FILE);
  for (const [name, original] of Object.entries(reference.projections)) {
    const { data, dims } = outputs[`heard.${name}`];
    const channels = range(dims[1] * HEAD_SIZE).filter((channel) => channel % reference.channelStride === 0);
    const at = (step, channel) => (Math.floor(channel / HEAD_SIZE) * STEPS + step) * HEAD_SIZE + (channel % HEAD_SIZE);
    const ours = reference.steps.flatMap((step) => channels.map((channel) => data[at(step, channel)]));
    expect(Math.hypot(...differences(ours, original)) / Math.hypot(...original), name).toBeLessThan(MAX_ENCODER_ERROR);
  }
});

test("in 32 bits, the decoder gives the original's probabilities for a whole text at once", async () => {
  const decoding = (await whispers.float.encode(samples, SECONDS))();
  const rows = await decoding.add(reference.tokens, reference.tokens.length);
  expect(largestDecoderError(rows)).toBeLessThan(MAX_DECODER_ERROR);
});

test("in 32 bits, the decoder gives the original's probabilities token by token, from its cache", async () => {
  const decoding = (await whispers.float.encode(samples, SECONDS))();
  const rows = [];
  for (const token of reference.tokens) rows.push(...(await decoding.add([token])));
  expect(largestDecoderError(rows)).toBeLessThan(MAX_DECODER_ERROR);
});

test("in 8 bits, the original's transcript stays likely", async () => {
  const { tokens, promptLength } = reference;
  const text = tokens.slice(promptLength);
  const decoding = (await whispers.quantised.encode(samples, SECONDS))();
  const rows = await decoding.add(tokens.slice(0, -1), text.length);
  const original = reference.likeliestAfterEachToken.slice(promptLength - 1, -1).map((row) => row.logProbabilities[0]);
  const ours = text.map((token, position) => rows[position][token]);
  const meanError = differences(ours, original).reduce((sum, error) => sum + error) / text.length;
  expect(meanError).toBeLessThan(MAX_QUANTISED_ERROR);
});

test("in 8 bits, and on less than 30 s, the transcript has the original's words", async () => {
  const wordsOf = (text) => text.toLowerCase().match(/\w+/g);
  const { text } = await transcribe(whispers.quantised, tokenizerIn(dirs.quantised), {
    samples,
    language: 'en',
    hints: { en: '', zh: '' },
  });
  expect(wordsOf(text)).toEqual(wordsOf(reference.text));
});
