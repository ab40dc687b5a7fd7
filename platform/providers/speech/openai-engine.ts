import { isObject } from '../../../src/base/json.ts';
import type { Language } from '../../../src/language/languages.ts';
import { isWyoming } from '../../base/base-url.ts';
import { type ApiAccess, apiFault, objectionIn, openAiClient } from '../openai/client.ts';
import type {
  RecognitionEngine,
  Sound,
  SpeechModel,
  SpeechOptions,
  SynthesisEngine,
  Utterance,
  Words,
} from './engine.ts';
import { checkAudioSize, RECOGNITION_MS, SYNTHESIS_MS, withDeadline } from './remote.ts';

const DEFAULT_VOICE = 'alloy';

type Format = 'mp3' | 'wav';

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

  models(): SpeechModel<Utterance, Words>[] {
    const { apis, outbound } = this.#options;
    const api = apis.get('asr');
    if (!api || isWyoming(api.url)) return [];
    const name = `"${api.model}" at ${new URL(api.url).origin}`;
    return [{ name, run: (utterance, signal) => recognise({ ...api, outbound, trusted: true }, utterance, signal) }];
  }
}

/** The operator's OpenAI-compatible synthesis API. */
export class OpenAiSynthesis implements SynthesisEngine {
  readonly isRemote = true;
  /** The formats in the order of asking. MP3 is smaller, but some servers have only WAV. The last that worked leads. */
  readonly #formats: Format[] = ['mp3', 'wav'];
  readonly #options: SpeechOptions;

  constructor(options: SpeechOptions) {
    this.#options = options;
  }

  /** The agent's voice has its own name, so that one which the API refuses starts no cooldown for other agents. */
  models(_language: Language, chosen: string): SpeechModel<string, Sound>[] {
    const { apis, outbound } = this.#options;
    const api = apis.get('tts');
    if (!api || isWyoming(api.url)) return [];
    return [...new Set([chosen, ''])].map((choice) => {
      const voice = choice || api.voice || DEFAULT_VOICE;
      return {
        name: `${api.model} ${choice}`.trim(),
        variant: [api.url, voice],
        run: (text, signal) =>
          synthesise({ ...api, outbound, trusted: true }, { voice, input: text }, this.#formats, signal),
      };
    });
  }
}

/** `POST /audio/transcriptions` */
function recognise(api: AudioApi, { wav, wakePhrase }: Utterance, signal?: AbortSignal): Promise<Words> {
  return withDeadline(
    RECOGNITION_MS,
    signal,
    (error) => apiFault(error, api.key),
    async (deadline) => {
      const file = new File([new Uint8Array(wav)], 'speech.wav', { type: 'audio/wav' });
      const body = { file, model: api.model, ...(wakePhrase && { prompt: wakePhrase }) };
      const answer: unknown = await (await openAiClient(api)).audio.transcriptions.create(body, { signal: deadline });
      if (!isObject(answer) || typeof answer.text !== 'string') throw new Error('its answer has no text');
      return { text: answer.text };
    },
  );
}

/** `POST /audio/speech`. If the first of `formats` is refused and the second works, they change places. */
function synthesise(
  api: AudioApi,
  asked: { voice: string; input: string },
  formats: Format[],
  signal?: AbortSignal,
): Promise<Sound> {
  return withDeadline(
    SYNTHESIS_MS,
    signal,
    (error) => apiFault(error, api.key),
    async (deadline) => {
      const [client, [first, second]] = [await openAiClient(api), formats as [Format, Format]];
      const ask = (response_format: Format): Promise<Response> =>
        client.audio.speech.create({ model: api.model, ...asked, response_format }, { signal: deadline });
      const response = await ask(first).catch(async (error) => {
        if (!/format|wav|mp3/i.test(objectionIn(error) ?? '')) throw error;
        const other = await ask(second);
        formats.splice(0, 2, second, first);
        return other;
      });
      const audio = Buffer.from(await response.arrayBuffer());
      const mimeType = response.headers.get('Content-Type') ?? 'audio/mpeg';
      if (audio.length === 0 || /json|^text/i.test(mimeType)) throw new Error('its answer is not audio');
      checkAudioSize(audio.length);
      return { audio, mimeType };
    },
  );
}
