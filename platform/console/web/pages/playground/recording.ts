import { RATE, toIntegers, wavHeader } from '../../../../../src/audio/wav.ts';
import { ApiError } from '../../api.ts';
import { MAX_UTTERANCE_SECONDS } from '../../limits.ts';

/** A little under the platform's limit. */
const MAX_SECONDS = MAX_UTTERANCE_SECONDS - 2;

export interface Recording {
  stop(): void;
  /** The WAV file in base64. It resolves once the recording has stopped. */
  wav: Promise<string>;
}

export async function record(): Promise<Recording> {
  const stream = await (async () => navigator.mediaDevices.getUserMedia({ audio: true }))().catch((error) => {
    throw new ApiError('no_microphone', isSecureContext ? error.message : '');
  });
  const recorder = new MediaRecorder(stream);
  const stop = (): void => {
    clearTimeout(deadline);
    recorder.stop();
    for (const track of stream.getTracks()) track.stop();
  };
  const deadline = setTimeout(stop, MAX_SECONDS * 1000);
  const recorded = new Promise<Blob>((resolve) =>
    recorder.addEventListener('dataavailable', ({ data }) => resolve(data)),
  );
  recorder.start();
  return { stop, wav: recorded.then(asWav) };
}

async function asWav(recorded: Blob): Promise<string> {
  const sound = await new OfflineAudioContext(1, 1, RATE).decodeAudioData(await recorded.arrayBuffer());
  const samples = toIntegers(sound.getChannelData(0).subarray(0, MAX_SECONDS * RATE));
  const reader = new FileReader();
  reader.readAsDataURL(new Blob([wavHeader(samples, RATE), new Int16Array(samples)]));
  await new Promise((resolve) => reader.addEventListener('load', resolve));
  return String(reader.result).replace(/^.*?,/, '');
}
