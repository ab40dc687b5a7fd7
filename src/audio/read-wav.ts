import wavefile from 'wavefile';
import { UserError } from '../base/errors.ts';
import { MAX_UTTERANCE_SECONDS, RATE, toFloats, toSamples } from './wav.ts';
import { chunksOf } from './wav-chunks.ts';

const [INTEGERS, FLOATS, EXTENSIBLE] = [1, 3, 0xfffe];
const [FORMAT_BYTES, EXTENSIBLE_FORMAT_BYTES] = [16, 40];
const [MIN_RATE, MAX_RATE] = [8000, 768_000];
const FULL_SCALE = 32_768;

/** Gives the sample that starts at this byte, on the scale of 16 bits. */
type Decoder = (data: DataView, at: number, isLittleEndian: boolean) => number;

/** By coding, and then by the bytes in a sample. Of a wider integer, the top 16 bits are taken. */
const DECODERS: Record<number, Record<number, Decoder>> = {
  [INTEGERS]: {
    1: (data, at) => (data.getUint8(at) - 128) * 256,
    2: (data, at, isLittleEndian) => data.getInt16(at, isLittleEndian),
    3: (data, at, isLittleEndian) => data.getInt16(isLittleEndian ? at + 1 : at, isLittleEndian),
    4: (data, at, isLittleEndian) => data.getInt16(isLittleEndian ? at + 2 : at, isLittleEndian),
  },
  [FLOATS]: {
    4: (data, at, isLittleEndian) => scaled(data.getFloat32(at, isLittleEndian)),
    8: (data, at, isLittleEndian) => scaled(data.getFloat64(at, isLittleEndian)),
  },
};

export interface Sound {
  rate: number;
  channels: number;
  /** Counted from the bytes that are there, whatever the headers say. */
  frames: number;
  /** On the scale of 16 bits. */
  sampleAt(frame: number, channel: number): number;
}

/** Reads only the headers, and throws unless this is a WAV file of at most `maxSeconds`. */
export function checkWav(bytes: Uint8Array, maxSeconds: number = MAX_UTTERANCE_SECONDS): Sound {
  const { format, data, isLittleEndian } = chunksOf(bytes);
  if (format.byteLength < FORMAT_BYTES) throw new UserError('it is not a WAV file (its "fmt " chunk is cut short)');
  const tag = format.getUint16(0, isLittleEndian);
  const channels = format.getUint16(2, isLittleEndian);
  const rate = format.getUint32(4, isLittleEndian);
  const bits = format.getUint16(14, isLittleEndian);
  const isExtensible = tag === EXTENSIBLE && format.byteLength >= EXTENSIBLE_FORMAT_BYTES;
  const width = Math.ceil(bits / 8);
  const decode = DECODERS[isExtensible ? format.getUint32(24, isLittleEndian) : tag]?.[width];
  if (!decode || bits < 8 || channels < 1 || rate < MIN_RATE) {
    throw new UserError(`save it as uncompressed WAV, at ${MIN_RATE / 1000} kHz or more`);
  }
  if (rate > MAX_RATE) throw new UserError(`its sample rate is over ${MAX_RATE / 1000} kHz`);
  const frames = Math.floor(data.byteLength / (channels * width));
  // The resampler rounds down, and so can make nothing of one sample's worth.
  if (frames === 0 || (rate > RATE && frames * RATE <= rate)) throw new UserError('it holds no sound');
  if (frames > maxSeconds * rate) throw new UserError(`it is longer than ${maxSeconds} s`);
  const sampleAt: Sound['sampleAt'] = (frame, channel) =>
    decode(data, (frame * channels + channel) * width, isLittleEndian);
  return { rate, channels, frames, sampleAt };
}

/** A WAV file's sound, in mono at our rate. */
export function samplesOf(bytes: Uint8Array, maxSeconds?: number): Float32Array {
  const sound = checkWav(bytes, maxSeconds);
  // Mixing comes first, so that resampling, which is slow, is done once, however many channels there are.
  const mono = monoOf(sound);
  return toFloats(sound.rate === RATE ? mono : resampled(mono, sound.rate));
}

export function monoOf({ channels, frames, sampleAt }: Sound): Int16Array {
  return new Int16Array(frames).map((_, frame) => {
    let sum = 0;
    for (let channel = 0; channel < channels; channel++) sum += sampleAt(frame, channel);
    return Math.round(sum / channels);
  });
}

function resampled(samples: Int16Array, rate: number): Int16Array {
  const wav = new wavefile.WaveFile();
  wav.fromScratch(1, rate, '16', samples);
  wav.toSampleRate(RATE);
  return toSamples((wav.data as { samples: Uint8Array }).samples);
}

/** A float sample on the scale of 16 bits. It is clipped, and NaN becomes silence. */
function scaled(float: number): number {
  return Math.max(-FULL_SCALE, Math.min(FULL_SCALE - 1, float * FULL_SCALE)) || 0;
}
