// The entry of the process that codes the boards' audio, and tells speech in it from silence.
import { RATE, toSamples } from '../../../src/audio/wav.ts';
import { LoudnessVad } from '../../../src/listening/loudness-vad.ts';
import { FRAME_SAMPLES, type Frame, levelOf } from '../../../src/listening/ring-buffer.ts';
import { openSileroVad } from '../../../src/listening/silero-vad.ts';
import { countsAsSpeech, type VadEngine } from '../../../src/listening/vad-engine.ts';
import { serveParent } from '../../../src/speech/helper.ts';
import { type Opus, openOpus } from './opus.ts';

export type Codec = 'opus' | 'pcm';

interface Stream {
  encode(samples: Int16Array): Uint8Array;
  decode(packet: Uint8Array): Int16Array;
  vad: VadEngine;
  /** Less than a frame, left from the last packet. */
  rest: Int16Array;
  wasSpeech: boolean;
}

const streams = new Map<number, Stream>();
let opus: Opus | undefined;
let newVad = (): VadEngine => new LoudnessVad();

const methods = {
  async openVad(modelPath: string): Promise<void> {
    newVad = await openSileroVad(modelPath);
  },
  /** `rate` is that of the samples to encode. What is decoded has the recogniser's. */
  async open(id: number, codec: Codec, rate: number): Promise<void> {
    streams.set(id, { ...coderOf(codec, rate), vad: newVad(), rest: new Int16Array(), wasSpeech: false });
  },
  encode: async (id: number, samples: Int16Array): Promise<Uint8Array> => (streams.get(id) as Stream).encode(samples),
  /** The frames that this packet completes. Each call must wait for the one before. */
  async hear(id: number, packet: Uint8Array): Promise<Frame[]> {
    const [stream, heard] = [streams.get(id) as Stream, [] as Frame[]];
    const decoded = stream.decode(packet);
    const all = new Int16Array(stream.rest.length + decoded.length);
    all.set(stream.rest);
    all.set(decoded, stream.rest.length);
    let at = 0;
    for (; at + FRAME_SAMPLES <= all.length; at += FRAME_SAMPLES) {
      const samples = all.slice(at, at + FRAME_SAMPLES);
      stream.wasSpeech = countsAsSpeech(await stream.vad.speechProbability(samples), stream.wasSpeech);
      heard.push({ samples, level: levelOf(samples), isSpeech: stream.wasSpeech, isOwnName: false });
    }
    stream.rest = all.slice(at);
    return heard;
  },
  close: async (id: number): Promise<void> => void streams.delete(id),
};
export type BoardAudioApi = typeof methods;

function coderOf(codec: Codec, rate: number): Pick<Stream, 'encode' | 'decode'> {
  if (codec === 'pcm')
    return {
      encode: ({ buffer, byteOffset, byteLength }) => new Uint8Array(buffer, byteOffset, byteLength),
      decode: toSamples,
    };
  opus ??= openOpus();
  return { encode: opus.encoder(rate), decode: opus.decoder(RATE) };
}

serveParent(methods);
