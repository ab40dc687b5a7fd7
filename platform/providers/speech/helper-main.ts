// A helper process of the platform. It holds the recogniser, or the voices of one language.
import { availableParallelism, setPriority } from 'node:os';
import type { Tokenizer } from '@huggingface/tokenizers';
import { samplesOf } from '../../../src/audio/read-wav.ts';
import { toIntegers, wavOf } from '../../../src/audio/wav.ts';
import { LANGUAGES } from '../../../src/language/languages.ts';
import { SPEECH } from '../../../src/language/packs.ts';
import { serveParent } from '../../../src/speech/helper.ts';
import { prepareWhisper } from '../../../src/speech/installed.ts';
import { type Transcript, transcribe } from '../../../src/speech/whisper/transcribe.ts';
import { tokenizerIn, Whisper } from '../../../src/speech/whisper/whisper.ts';
import type { Utterance } from './engine.ts';
import { openVoice, sharedNetworks, type Voice } from './voices.ts';

const options = { threads: Math.min(4, availableParallelism()) };
const networks = sharedNetworks(options);
const recognisers = new Map<string, [Whisper, Tokenizer]>();
const voices = new Map<string, Voice>();
let job: AbortController | undefined;

/** `recognise` and `synthesise` take the path of a model that has been opened. */
const methods = {
  async openRecogniser(dir: string): Promise<void> {
    await prepareWhisper(dir);
    recognisers.set(dir, [await Whisper.open(dir, options), tokenizerIn(dir)]);
  },
  async openVoice(file: string): Promise<void> {
    voices.set(file, await openVoice(file, networks));
  },
  async recognise(
    dir: string,
    { wav, language, wakePhrase, woken, wantsAlternatives }: Utterance,
  ): Promise<Transcript> {
    job = new AbortController();
    const hints = LANGUAGES.map((candidate) => [candidate, SPEECH[candidate].recognitionHints(wakePhrase)]);
    return transcribe(...(recognisers.get(dir) as [Whisper, Tokenizer]), {
      samples: samplesOf(wav),
      language,
      signal: job.signal,
      hints: Object.fromEntries(hints),
      phrase: woken ? wakePhrase : undefined,
      wantsAlternatives,
    });
  },
  async abandon(): Promise<void> {
    job?.abort();
  },
  async synthesise(file: string, text: string): Promise<Uint8Array> {
    const { say, rate } = voices.get(file) as Voice;
    return wavOf(toIntegers(await say(text)), rate);
  },
};
export type SpeechApi = typeof methods;

// A lower priority, so that a busy model does not hold up the platform's connections or a speaker's music.
setPriority(10);
serveParent(methods);
