/** Mono 16-bit samples as a WAV file. */
export function wavOf(samples: Int16Array, rate: number): Buffer {
  return Buffer.concat([wavHeader(samples, rate), Buffer.from(samples.buffer, samples.byteOffset, samples.byteLength)]);
}

/** The header of a mono 16-bit WAV file. It uses no API of Node's, so that the console can call it too. */
export function wavHeader({ byteLength }: Int16Array, rate: number): Uint8Array<ArrayBuffer> {
  const header = new TextEncoder().encode('RIFF____WAVEfmt ____________________data____');
  const view = new DataView(header.buffer);
  view.setUint32(4, 36 + byteLength, true);
  view.setUint32(16, 16, true);
  view.setUint16(20, 1, true); // PCM
  view.setUint16(22, 1, true); // mono
  view.setUint32(24, rate, true);
  view.setUint32(28, rate * 2, true);
  view.setUint16(32, 2, true);
  view.setUint16(34, 16, true);
  view.setUint32(40, byteLength, true);
  return header;
}

/** Samples a second, from the microphone to the recogniser. */
export const RATE = 16_000;

export function toFloats(samples: Int16Array): Float32Array {
  const floats = new Float32Array(samples);
  for (let at = 0; at < floats.length; at++) floats[at] = (floats[at] ?? 0) / 32_768;
  return floats;
}

/** The samples with their peak at half of full scale. Whisper hears a soft microphone better so. */
export function atUsualLevel(samples: Float32Array): Float32Array {
  let peak = 0.001;
  for (const sample of samples) peak = Math.max(peak, Math.abs(sample));
  return samples.map((sample) => sample / peak / 2);
}

/** Samples outside -1 to 1 are clipped. */
export function toIntegers(samples: Float32Array): Int16Array {
  const integers = new Int16Array(samples.length);
  for (let at = 0; at < samples.length; at++) integers[at] = 32_767 * Math.max(-1, Math.min(1, samples[at] ?? 0));
  return integers;
}

/** A copy of little-endian 16-bit bytes, as samples. */
export function toSamples(bytes: Uint8Array): Int16Array {
  return new Int16Array(new Uint8Array(bytes).buffer, 0, bytes.length >> 1);
}

export const MAX_UTTERANCE_SECONDS = 30;
