// To add a speech engine, implement one of the two interfaces at the end of this file, and add the class to `ENGINES`
// in recogniser.ts or synthesiser.ts.
import type { Logger } from '../../../src/base/log.ts';
import type { Language } from '../../../src/language/languages.ts';
import type { SpeechSettings } from '../../base/speech-settings.ts';
import type { Outbound } from '../../http/outbound.ts';
import type { Apis } from '../../registry/models/apis.ts';

/** What an engine's constructor is given. */
export interface SpeechOptions {
  settings: SpeechSettings;
  apis: Pick<Apis, 'get'>;
  outbound: Outbound;
  log: Logger;
}

export interface Utterance {
  wav: Uint8Array;
  language: Language;
  wakePhrase?: string;
  /** The device heard the wake phrase at the start of `wav`. */
  woken?: boolean;
  /** The user may yet go on. If they do not, the same utterance comes again without this. */
  isEarly?: boolean;
  /** A question is open, so any words may make sense. */
  isAnswer?: boolean;
  /** Set on a second try, after an answer that `isDoubtful`. */
  wantsAlternatives?: boolean;
}

export interface Words {
  text: string;
  /** The model could give `alternatives`: other texts that are nearly as likely, the likeliest first. */
  isDoubtful?: boolean;
  alternatives?: string[];
}

export interface Sound {
  audio: Uint8Array;
  mimeType: string;
}

/** One model or voice of an engine. When `run` rejects, the next model is tried. */
export interface SpeechModel<Input, Output> {
  /** Shown in the log, and the key of the model's failure cooldown. */
  name: string;
  /** For the cache of spoken sentences: whatever else decides how a voice of this name sounds. */
  variant?: unknown;
  run(input: Input, signal?: AbortSignal): Promise<Output>;
  /** Called when the platform starts, if this model is the first choice. */
  preload?(): Promise<unknown>;
}

interface Engine {
  /** Whether it calls another server. */
  readonly isRemote: boolean;
  close?(): Promise<void>;
}

export interface RecognitionEngine extends Engine {
  /** The models to try, or none if the engine is not set up. Asked for each utterance, so changes apply at once. */
  models(): SpeechModel<Utterance, Words>[];
}

export interface SynthesisEngine extends Engine {
  /** The voices to try for a sentence. `chosen` is the agent's choice: any text that a user typed, or empty. */
  models(language: Language, chosen: string): SpeechModel<string, Sound>[];
  /** The names that agents are offered. Choosing one skips the engines that come before this one. */
  voices?(language: Language): string[];
}
