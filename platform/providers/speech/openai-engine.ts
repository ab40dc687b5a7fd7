import { UserError } from '../../../src/base/errors.ts';
import { isObject } from '../../../src/base/json.ts';
import { type ApiAccess, apiFault, openAiClient } from '../openai/client.ts';
import type { Utterance } from './helper-main.ts';

/** Synthesis must give up well before the device does, so that another voice can still take over. */
const [RECOGNITION_MS, SYNTHESIS_MS] = [30_000, 8000];
/** A third more, as base64, must fit in one message to a device. */
const MAX_AUDIO_BYTES = 2 << 20;

export interface AudioApi extends ApiAccess {
  model: string;
}

/** `POST /audio/transcriptions` */
export function recogniseByApi(api: AudioApi, { wav, wakePhrase }: Utterance, signal?: AbortSignal): Promise<string> {
  return guarded(api, RECOGNITION_MS, signal, async (options) => {
    const file = new File([new Uint8Array(wav)], 'speech.wav', { type: 'audio/wav' });
    const body = { file, model: api.model, ...(wakePhrase && { prompt: wakePhrase }) };
    const answer: unknown = await (await openAiClient(api)).audio.transcriptions.create(body, options);
    if (!isObject(answer) || typeof answer.text !== 'string') throw new Error('its answer has no text');
    return answer.text;
  });
}

/** `POST /audio/speech`. It asks for MP3, the one format that every such server has. */
export function synthesiseByApi(
  api: AudioApi,
  voice: string,
  input: string,
  signal?: AbortSignal,
): Promise<{ audio: Buffer; mimeType: string }> {
  return guarded(api, SYNTHESIS_MS, signal, async (options) => {
    const body = { model: api.model, voice, input, response_format: 'mp3' } as const;
    const response = await (await openAiClient(api)).audio.speech.create(body, options);
    const audio = Buffer.from(await response.arrayBuffer());
    const mimeType = response.headers.get('Content-Type') ?? 'audio/mpeg';
    if (audio.length === 0 || /json|^text/i.test(mimeType)) throw new Error('its answer is not audio');
    if (audio.length > MAX_AUDIO_BYTES) throw new Error(`its audio is over ${MAX_AUDIO_BYTES >> 20} MiB`);
    return { audio, mimeType };
  });
}

async function guarded<T>(
  { key }: AudioApi,
  ms: number,
  signal: AbortSignal | undefined,
  ask: (options: { signal: AbortSignal }) => Promise<T>,
): Promise<T> {
  const deadline = AbortSignal.timeout(ms);
  try {
    return await ask({ signal: AbortSignal.any([deadline, ...(signal ? [signal] : [])]) });
  } catch (error) {
    throw new UserError(deadline.aborted ? `it gave no answer in ${ms / 1000} s` : apiFault(error, key));
  }
}
