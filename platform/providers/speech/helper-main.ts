// A helper process of the platform. It holds the recogniser, or the voices of one language.
import { availableParallelism, setPriority } from 'node:os';
import type { Tokenizer } from '@huggingface/tokenizers';
import { samplesOf } from '../../../src/audio/read-wav.ts';
import { toIntegers, wavOf } from '../../../src/audio/wav.ts';
import type { Language } from '../../../src/language/languages.ts';
import { serveParent } from '../../../src/speech/helper.ts';
import { prepareWhisper } from '../../../src/speech/installed.ts';
import { transcribe } from '../../../src/speech/whisper/transcribe.ts';
import { asWritten, tokenizerIn, Whisper } from '../../../src/speech/whisper/whisper.ts';
import { hintsWith } from './hints.ts';
import { openVoice, sharedNetworks, type Voice } from './voices.ts';

export interface Utterance {
  wav: Uint8Array;
  language: Language;
  wakePhrase?: string;
  /** The device heard the wake phrase at its start. */
  woken?: boolean;
}

const options = { threads: Math.min(4, availableParallelism()) };
const networks = sharedNetworks(options);
const recognisers = new Map<string, [Whisper, Tokenizer]>();
const voices = new Map<string, Voice>();

/** Each job takes the path that was opened. */
const methods = {
  async openRecogniser(dir: string): Promise<void> {
    await prepareWhisper(dir);
    recognisers.set(dir, [await Whisper.open(dir, options), tokenizerIn(dir)]);
  },
  async openVoice(file: string): Promise<void> {
    voices.set(file, await openVoice(file, networks));
  },
  async recognise(dir: string, { wav, language, wakePhrase, woken }: Utterance): Promise<string> {
    return transcribe(...(recognisers.get(dir) as [Whisper, Tokenizer]), {
      samples: samplesOf(wav),
      language,
      hints: hintsWith(wakePhrase),
      begins: woken && wakePhrase ? asWritten(wakePhrase) : '',
    });
  },
  async synthesise(file: string, text: string): Promise<Uint8Array> {
    const { say, rate } = voices.get(file) as Voice;
    return wavOf(toIntegers(await say(text)), rate);
  },
};
export type SpeechApi = typeof methods;

// Links and music come first.
setPriority(10);
serveParent(methods);
