import wavefile from 'wavefile';
import { messageOf, UserError } from '../errors.ts';
import { MAX_UTTERANCE_SECONDS } from '../linx/protocol.ts';
import { RATE, toFloats, toSamples } from '../wav.ts';

const [INTEGERS, FLOATS, EXTENSIBLE] = [1, 3, 0xfffe];

interface Format {
  audioFormat: number;
  numChannels: number;
  sampleRate: number;
  bitsPerSample: number;
  subformat: number[];
}

function codingOf({ audioFormat, subformat }: Format): number | undefined {
  return audioFormat === EXTENSIBLE ? subformat[0] : audioFormat;
}

/** Reads only the headers, and throws unless they are a WAV file's that is short enough. */
export function checkWav(bytes: Uint8Array, maxSeconds: number = MAX_UTTERANCE_SECONDS): wavefile.WaveFile {
  let wav: wavefile.WaveFile;
  try {
    wav = new wavefile.WaveFile(bytes);
  } catch (error) {
    throw new UserError(`it is not a WAV file (${messageOf(error).replace(/\.$/, '')})`);
  }
  const { numChannels, sampleRate, bitsPerSample } = wav.fmt as Format;
  const coding = codingOf(wav.fmt as Format);
  const isPlain =
    coding === FLOATS
      ? [32, 64].includes(bitsPerSample)
      : coding === INTEGERS && bitsPerSample >= 8 && bitsPerSample <= 32;
  if (!isPlain || numChannels < 1 || sampleRate < 8000) {
    throw new UserError('save it as uncompressed WAV, at 8 kHz or more');
  }
  const frames = (wav.data as { samples: Uint8Array }).samples.length / numChannels / (bitsPerSample / 8);
  if (Math.floor(frames) * RATE < sampleRate) throw new UserError('it holds no sound');
  if (frames > maxSeconds * sampleRate) throw new UserError(`it is longer than ${maxSeconds} s`);
  return wav;
}

/** A WAV file's sound, in mono at our rate. */
export function samplesOf(bytes: Uint8Array, maxSeconds?: number): Float32Array {
  const wav = checkWav(bytes, maxSeconds);
  const { audioFormat, numChannels, sampleRate, bitsPerSample } = wav.fmt as Format;
  // ffmpeg writes floats under the extensible header, where the library would take them for integers.
  if (audioFormat === EXTENSIBLE && codingOf(wav.fmt as Format) === FLOATS && bitsPerSample === 32) {
    const { buffer, length } = new Uint8Array((wav.data as { samples: Uint8Array }).samples);
    wav.fromScratch(numChannels, sampleRate, '32f', new Float32Array(buffer, 0, length >> 2));
  }
  // Each conversion is slow, and what a device sends needs none.
  if (wav.bitDepth !== '16') wav.toBitDepth('16');
  if (sampleRate !== RATE) wav.toSampleRate(RATE);
  const all = toFloats(toSamples((wav.data as { samples: Uint8Array }).samples));
  const mono = new Float32Array(Math.floor(all.length / numChannels));
  all.forEach((sample, index) => {
    const at = Math.floor(index / numChannels);
    mono[at] = (mono[at] ?? 0) + sample / numChannels;
  });
  return mono;
}
