import { UserError } from '../../../src/base/errors.ts';
import { isObject } from '../../../src/base/json.ts';
import type { Language } from '../../../src/language/languages.ts';
import { type ApiAccess, apiFault, openAiClient } from '../openai/client.ts';
import type { RecognitionEngine, Sound, SpeechModel, SpeechOptions, SynthesisEngine, Utterance } from './engine.ts';

/** Synthesis must give up well before the device does, so that another voice can still take over. */
const [RECOGNITION_MS, SYNTHESIS_MS] = [30_000, 8000];
/** The audio must fit in one message to a device, where base64 makes it a third larger. */
const MAX_AUDIO_BYTES = 2 << 20;

interface AudioApi extends ApiAccess {
  model: string;
}

/** The operator's OpenAI-compatible recognition API. */
export class OpenAiRecognition implements RecognitionEngine {
  readonly isRemote = true;
  readonly #options: SpeechOptions;

  constructor(options: SpeechOptions) {
    this.#options = options;
  }

  models(): SpeechModel<Utterance, string>[] {
    const { apis, outbound } = this.#options;
    const api = apis.get('asr');
    if (!api) return [];
    const name = `"${api.model}" at ${new URL(api.url).origin}`;
    return [{ name, run: (utterance, signal) => recognise({ ...api, outbound, trusted: true }, utterance, signal) }];
  }
}

/** The operator's OpenAI-compatible synthesis API. */
export class OpenAiSynthesis implements SynthesisEngine {
  readonly isRemote = true;
  readonly #options: SpeechOptions;

  constructor(options: SpeechOptions) {
    this.#options = options;
  }

  /** The agent's voice has its own name, so that one which the API refuses starts no cooldown for other agents. */
  models(_language: Language, chosen: string): SpeechModel<string, Sound>[] {
    const { apis, outbound, settings } = this.#options;
    const api = apis.get('tts');
    if (!api) return [];
    return [...new Set([chosen, ''])].map((choice) => {
      const voice = choice || api.voice || settings.ttsVoice;
      return {
        name: `${api.model} ${choice}`.trim(),
        variant: [api.url, voice],
        run: (text, signal) => synthesise({ ...api, outbound, trusted: true }, voice, text, signal),
      };
    });
  }
}

/** `POST /audio/transcriptions` */
function recognise(api: AudioApi, { wav, wakePhrase }: Utterance, signal?: AbortSignal): Promise<string> {
  return withDeadline(api, RECOGNITION_MS, signal, async (options) => {
    const file = new File([new Uint8Array(wav)], 'speech.wav', { type: 'audio/wav' });
    const body = { file, model: api.model, ...(wakePhrase && { prompt: wakePhrase }) };
    const answer: unknown = await (await openAiClient(api)).audio.transcriptions.create(body, options);
    if (!isObject(answer) || typeof answer.text !== 'string') throw new Error('its answer has no text');
    return answer.text;
  });
}

/** `POST /audio/speech`. It asks for MP3, the one format that every such server has. */
function synthesise(api: AudioApi, voice: string, input: string, signal?: AbortSignal): Promise<Sound> {
  return withDeadline(api, SYNTHESIS_MS, signal, async (options) => {
    const body = { model: api.model, voice, input, response_format: 'mp3' } as const;
    const response = await (await openAiClient(api)).audio.speech.create(body, options);
    const audio = Buffer.from(await response.arrayBuffer());
    const mimeType = response.headers.get('Content-Type') ?? 'audio/mpeg';
    if (audio.length === 0 || /json|^text/i.test(mimeType)) throw new Error('its answer is not audio');
    if (audio.length > MAX_AUDIO_BYTES) throw new Error(`its audio is over ${MAX_AUDIO_BYTES >> 20} MiB`);
    return { audio, mimeType };
  });
}

async function withDeadline<T>(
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
