import { MAX_UTTERANCE_SECONDS, toSamples } from '../../../src/audio/wav.ts';
import { syllablesIn } from '../../settings/wake-phrase.ts';
import { FRAME_SAMPLES, frames, joined, levelOf, RingBuffer } from '../capture/ring-buffer.ts';
import { countsAsSpeech } from '../vad/vad-engine.ts';
import type { EngineHost } from '../wake/engine-host.ts';
import { WakeWindows, type Window } from '../wake/wake-windows.ts';
import { endOfSpeech, withoutLongPauses } from './end-of-speech.ts';
import type { Listening, Wake } from './listening.ts';

/** The longest that a wake phrase may take: a slow speaker's time for each syllable, plus a breath. */
const [SYLLABLE_SECONDS, SLACK_SECONDS] = [0.3, 0.5];
/** Leaves room in the recording for the wake phrase before the request. */
const LONGEST_REQUEST = frames(MAX_UTTERANCE_SECONDS - 4);

/** No wake check begins while the VAD is further behind the microphone than this. */
const MAX_LAG = frames(0.16);

export interface Recording {
  samples: Int16Array;
  /** The wake phrase that it begins with. */
  phrase?: string;
  /** Where it ends in the ring buffer. Undefined for audio from a file. */
  to?: number;
}

export interface SpeechDetectorOptions {
  engines: Pick<EngineHost, 'canWake' | 'speechProbability' | 'detect'>;
  phrases: string[];
  minScore: number;
  silenceSeconds: number;
  isSayingOwnName(): boolean;
  onWake(wake: Wake): void;
  /** `recording` is undefined when nobody spoke. */
  onListened(recording: Recording | undefined): void;
}

/** Turns the microphone's samples into two facts: the wake phrase was said, and the user has finished speaking. */
export class SpeechDetector {
  readonly #options: SpeechDetectorOptions;
  readonly #buffer = new RingBuffer();
  readonly #windows: WakeWindows;
  readonly #phraseSeconds: number;
  #unframed: Buffer = Buffer.alloc(0);
  #captured = 0;
  #isSpeech = false;
  #erasedTo = 0;
  /** The wake phrase counts only from here, so that nothing that was already heard wakes us again. */
  #watchFrom = 0;
  #listening: Listening | undefined;
  #buffered: Promise<void> = Promise.resolve();
  #checking: Promise<void> | undefined;

  constructor(options: SpeechDetectorOptions) {
    this.#options = options;
    this.#phraseSeconds = Math.max(0, ...options.phrases.map(syllablesIn)) * SYLLABLE_SECONDS + SLACK_SECONDS;
    this.#windows = new WakeWindows(this.#phraseSeconds);
  }

  /** The position of the microphone's next frame. */
  get now(): number {
    return this.#captured;
  }

  /** Frames that were captured, and wait for the VAD. */
  get lag(): number {
    return this.#captured - this.#buffer.end;
  }

  /** The highest level of the last seconds. */
  loudest(seconds: number): number {
    return Math.max(0, ...this.#buffer.between(this.#buffer.end - frames(seconds)).map(({ level }) => level));
  }

  write(chunk: Buffer): void {
    let bytes = Buffer.concat([this.#unframed, chunk]);
    for (; bytes.length >= 2 * FRAME_SAMPLES; bytes = bytes.subarray(2 * FRAME_SAMPLES)) {
      const samples = toSamples(bytes.subarray(0, 2 * FRAME_SAMPLES));
      const [probability, isOwnName] = [
        this.#options.engines.speechProbability(samples),
        this.#options.isSayingOwnName(),
      ];
      this.#captured++;
      this.#buffered = this.#buffered.then(async () => this.#add(samples, await probability, isOwnName));
    }
    this.#unframed = bytes;
  }

  /** Resolves when the engines have dealt with all the audio so far. */
  async settled(): Promise<void> {
    await this.#buffered;
    while (this.#checking) await this.#checking;
  }

  /** Starts recording a request. Given undefined, it goes back to watching for the wake phrase. */
  listen(listening: Listening | undefined): void {
    if (this.#listening) this.#watchFrom = this.#buffer.end;
    this.#listening = listening;
    this.#windows.clear();
  }

  /** Ends the listening now, with whatever has been said. */
  finish(): void {
    const listening = this.#listening;
    if (!listening) return;
    const hasSpeech = this.#buffer.between(listening.speechFrom).some(({ isSpeech }) => isSpeech);
    this.#end(listening, hasSpeech ? this.#buffer.end : undefined);
  }

  /** Drops all the audio so far. Call it when the microphone stops. */
  reset(): void {
    this.#unframed = Buffer.alloc(0);
    this.#erasedTo = this.#captured;
    this.#watchFrom = this.#captured;
    this.#buffer.erase();
  }

  #add(samples: Int16Array, probability: number, isOwnName: boolean): void {
    const [at, level] = [this.#buffer.end, levelOf(samples)];
    const isSpeech = countsAsSpeech(probability, this.#isSpeech);
    this.#isSpeech = isSpeech;
    this.#buffer.add({ samples, level, isSpeech, isOwnName });
    if (at < this.#erasedTo) this.#buffer.erase();
    else if (this.#listening) this.#endIfOver(this.#listening);
    else if (this.#options.engines.canWake) {
      this.#windows.add(at, isSpeech);
      this.#checkNext();
    }
  }

  #endIfOver(listening: Listening): void {
    const { speechFrom, seconds, phrase, phraseBy = speechFrom } = listening;
    const limits = {
      timeout: frames(seconds),
      silence: frames(this.#options.silenceSeconds),
      minLength: phraseBy - speechFrom,
      maxLength: LONGEST_REQUEST,
    };
    const end = endOfSpeech(this.#buffer.between(speechFrom), limits);
    // What seemed to be the phrase alone may have held a short request, so it is sent all the same.
    if (end === 'never') this.#end(listening, phrase ? this.#buffer.end : undefined);
    else if (end !== undefined) this.#end(listening, speechFrom + end);
  }

  /** `to` is undefined when nobody spoke. */
  #end({ from, phrase }: Listening, to: number | undefined): void {
    this.listen(undefined);
    const samples = to === undefined ? undefined : joined(withoutLongPauses(this.#buffer.between(from, to)));
    this.#options.onListened(samples && { samples, phrase, to });
  }

  #checkNext(): void {
    // The VAD waits behind each check, so on a slow machine it must catch up first.
    const isBusy = this.#checking || this.lag > MAX_LAG;
    const window = isBusy ? undefined : this.#windows.take();
    if (!window) return;
    this.#checking = this.#check(window).then(() => {
      this.#checking = undefined;
      this.#checkNext();
    });
  }

  async #check(window: Window): Promise<void> {
    const { engines, minScore, onWake } = this.#options;
    const heard = this.#buffer.between(window.from, window.to);
    if (heard.some(({ isOwnName }) => isOwnName)) return;
    const match = await engines.detect(joined(heard));
    if (!match || match.score < minScore || this.#listening || window.to <= this.#watchFrom) return;
    this.#watchFrom = this.#buffer.end;
    this.#windows.clear();
    onWake({ ...window, ...match, isAlone: match.isAlone && window.isClosed });
  }
}
