import { toSamples } from '../../../src/audio/wav.ts';
import {
  type Listening,
  type RecorderOptions,
  type Recording,
  RequestRecorder,
} from '../../../src/listening/request-recorder.ts';
import { FRAME_SAMPLES, frames, joined, levelOf, RingBuffer } from '../../../src/listening/ring-buffer.ts';
import { countsAsSpeech } from '../../../src/listening/vad-engine.ts';
import { syllablesIn } from '../../settings/wake-phrase.ts';
import type { EngineHost } from '../wake/engine-host.ts';
import { WakeWindows, type Window } from '../wake/wake-windows.ts';
import type { Wake } from './listening.ts';

/** No wake check begins while the VAD is further behind the microphone than this. */
const MAX_LAG = frames(0.16);

export interface SpeechDetectorOptions extends RecorderOptions {
  engines: Pick<EngineHost, 'canWake' | 'speechProbability' | 'detect'>;
  phrases: string[];
  minScore: number;
  isSayingOwnName(): boolean;
  onWake(wake: Wake): void;
}

/** Turns the microphone's samples into two facts: the wake phrase was said, and the user has finished speaking. */
export class SpeechDetector {
  readonly #options: SpeechDetectorOptions;
  readonly #buffer = new RingBuffer();
  readonly #windows: WakeWindows;
  #unframed: Buffer = Buffer.alloc(0);
  #captured = 0;
  #isSpeech = false;
  #erasedTo = 0;
  /** The wake phrase counts only from here, so that nothing that was already heard wakes us again. */
  #watchFrom = 0;
  #recorder: RequestRecorder | undefined;
  #buffered: Promise<void> = Promise.resolve();
  #checking: Promise<void> | undefined;

  constructor(options: SpeechDetectorOptions) {
    this.#options = options;
    this.#windows = new WakeWindows(options.phrases.map(syllablesIn));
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
    const onListened = (recording: Recording | undefined): void => {
      this.listen(undefined);
      this.#options.onListened(recording);
    };
    if (this.#recorder) this.#watchFrom = this.#buffer.end;
    this.#recorder?.cancel();
    this.#recorder = listening && new RequestRecorder(listening, this.#buffer, { ...this.#options, onListened });
    this.#windows.clear();
  }

  /** Ends the listening now, with whatever has been said. */
  finish(): void {
    this.#recorder?.finish();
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
    else if (this.#recorder) this.#recorder.advance();
    else if (this.#options.engines.canWake) {
      this.#windows.add(at, { isSpeech, level });
      this.#checkNext();
    }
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
    // The buffer may not reach as far back as the window does.
    const samples = new Int16Array((window.to - window.from) * FRAME_SAMPLES);
    samples.set(joined(heard), samples.length - heard.length * FRAME_SAMPLES);
    const match = await engines.detect(samples, window.isOnset);
    if (!match || match.score < minScore || this.#recorder || window.to <= this.#watchFrom) return;
    this.#watchFrom = this.#buffer.end;
    this.#windows.clear();
    onWake({ ...window, ...match, isAlone: match.isAlone && window.isClosed });
  }
}
