import { RATE } from '../../audio/wav.ts';
import type { Graph } from './graph.ts';
import { HOP, WINDOW } from './layout.ts';

const BINS = WINDOW / 2 + 1;

/** Whisper's log-mel spectrogram, as graph nodes: `[1, 1, samples]` in, `[1, bands, frames]` out. */
export function spectrogram(graph: Graph, audio: string, bands: number): string {
  const parts = graph.op('Conv', [audio, graph.constant(fourierBasis(), [2 * BINS, 1, WINDOW])], { strides: [HOP] });
  const filters = graph.constant(melFilters(bands), [bands, 2 * BINS]);
  const power = graph.op('MatMul', [filters, graph.op('Mul', [parts, parts])]);
  const natural = graph.op('Log', [graph.op('Max', [power, graph.number(1e-10)])]);
  const decades = graph.op('Mul', [natural, graph.number(Math.LOG10E)]);
  const floor = graph.op('Sub', [graph.op('ReduceMax', [decades]), graph.number(8)]);
  return graph.op('Add', [graph.op('Div', [graph.op('Max', [decades, floor]), graph.number(4)]), graph.number(1)]);
}

/** A cosine and a sine for each bin, under a Hann window. */
function fourierBasis(): Float32Array {
  return Float32Array.from({ length: 2 * BINS * WINDOW }, (_, at) => {
    const [row, turn] = [Math.floor(at / WINDOW), (2 * Math.PI * (at % WINDOW)) / WINDOW];
    return ((1 - Math.cos(turn)) / 2) * (row % 2 ? Math.sin : Math.cos)((row >> 1) * turn);
  });
}

/** Triangles of equal area on Slaney's scale, which is linear up to 1 kHz. Each also sums a bin's two squares. */
function melFilters(bands: number): Float32Array {
  const step = Math.log(6.4) / 27;
  const top = 15 + Math.log(RATE / 2000) / step;
  const edge = (index: number): number => {
    const mel = (index * top) / (bands + 1);
    return mel < 15 ? (mel * 200) / 3 : 1000 * Math.exp((mel - 15) * step);
  };
  return Float32Array.from({ length: bands * 2 * BINS }, (_, at) => {
    const band = Math.floor(at / (2 * BINS));
    const hz = (((at >> 1) % BINS) * RATE) / WINDOW;
    const [low, middle, high] = [edge(band), edge(band + 1), edge(band + 2)];
    return (Math.max(0, Math.min((hz - low) / (middle - low), (high - hz) / (high - middle))) * 2) / (high - low);
  });
}
