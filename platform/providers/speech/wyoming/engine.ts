import { z } from 'zod';
import { checkWav, monoOf } from '../../../../src/audio/read-wav.ts';
import { RATE, toSamples, wavOf } from '../../../../src/audio/wav.ts';
import { messageOf } from '../../../../src/base/errors.ts';
import type { Language } from '../../../../src/language/languages.ts';
import { isWyoming } from '../../../base/base-url.ts';
import type { ApiConfig } from '../../../registry/models/apis.ts';
import type {
  RecognitionEngine,
  Sound,
  SpeechModel,
  SpeechOptions,
  SynthesisEngine,
  Utterance,
  Words,
} from '../engine.ts';
import { checkAudioSize, RECOGNITION_MS, SYNTHESIS_MS, withDeadline } from '../remote.ts';
import { exchange, type WyomingEvent } from './protocol.ts';

const CHUNK_BYTES = 8192;
const speechFormat = z.object({ rate: z.int().min(8000).max(192_000), width: z.literal(2), channels: z.literal(1) });

/** A Wyoming server that recognises speech, such as wyoming-faster-whisper. */
export class WyomingRecognition implements RecognitionEngine {
  readonly isRemote = true;
  readonly #options: SpeechOptions;

  constructor(options: SpeechOptions) {
    this.#options = options;
  }

  models(): SpeechModel<Utterance, Words>[] {
    const api = this.#options.apis.get('asr');
    if (!api || !isWyoming(api.url)) return [];
    const run = (utterance: Utterance, signal?: AbortSignal): Promise<Words> =>
      withDeadline(RECOGNITION_MS, signal, messageOf, (deadline) => recognise(api, utterance, deadline));
    return [{ name: `Wyoming at ${api.url}`, run }];
  }
}

/** A Wyoming server that speaks, such as wyoming-piper. */
export class WyomingSynthesis implements SynthesisEngine {
  readonly isRemote = true;
  readonly #options: SpeechOptions;

  constructor(options: SpeechOptions) {
    this.#options = options;
  }

  models(language: Language, chosen: string): SpeechModel<string, Sound>[] {
    const api = this.#options.apis.get('tts');
    if (!api || !isWyoming(api.url)) return [];
    const voices = new Set([chosen || api.voice, api.voice].filter((voice) => speaks(voice, language)));
    return [...voices].map((name) => ({
      name: `wyoming ${name ?? ''}`.trim(),
      variant: api.url,
      run: (text, signal) =>
        withDeadline(SYNTHESIS_MS, signal, messageOf, (deadline) =>
          synthesise(api.url, { text, voice: name ? { name } : undefined }, deadline),
        ),
    }));
  }
}

/** Piper's voices begin with their locale, and one that is given another language's text spells it out. */
function speaks(voice: string | undefined, language: Language): boolean {
  return (/^([a-z]{2})_[A-Z]{2}-/.exec(voice ?? '')?.[1] ?? language) === language;
}

async function recognise({ url, model }: ApiConfig, { wav, language }: Utterance, signal: AbortSignal): Promise<Words> {
  // The server resamples. Here that would hold up every connection.
  const sound = checkWav(wav);
  const [audio, format] = [new Uint8Array(monoOf(sound).buffer), { rate: sound.rate, width: 2, channels: 1 }];
  const chunks = Array.from({ length: Math.ceil(audio.length / CHUNK_BYTES) }, (_, index): WyomingEvent => {
    return {
      type: 'audio-chunk',
      data: format,
      payload: audio.subarray(index * CHUNK_BYTES, (index + 1) * CHUNK_BYTES),
    };
  });
  const request = [
    { type: 'transcribe', data: { name: model || undefined, language } },
    { type: 'audio-start', data: format },
    ...chunks,
    { type: 'audio-stop', data: {} },
  ];
  let text: unknown;
  for await (const { type, data } of exchange(url, request, signal)) {
    text = data.text;
    if (type === 'transcript') break;
  }
  if (typeof text !== 'string') throw new Error('its answer has no text');
  return { text };
}

async function synthesise(url: string, request: WyomingEvent['data'], signal: AbortSignal): Promise<Sound> {
  const chunks: Uint8Array[] = [];
  let [rate, bytes] = [RATE, 0];
  for await (const { type, data, payload } of exchange(url, [{ type: 'synthesize', data: request }], signal)) {
    if (type === 'audio-stop') break;
    if (type !== 'audio-chunk' || !payload?.length) continue;
    const format = speechFormat.safeParse(data).data;
    if (!format) throw new Error('its audio is not 16-bit mono');
    rate = format.rate;
    bytes += payload.length;
    checkAudioSize(bytes);
    chunks.push(new Uint8Array(payload));
  }
  if (bytes === 0) throw new Error('its answer is not audio');
  return { audio: wavOf(toSamples(Buffer.concat(chunks)), rate), mimeType: 'audio/wav' };
}
