import { MAX_UTTERANCE_SECONDS } from '../../../src/audio/wav.ts';
import { type RecorderOptions, type Recording, RequestRecorder } from '../../../src/listening/request-recorder.ts';
import { type Frame, frames, RingBuffer } from '../../../src/listening/ring-buffer.ts';
import type { Mode } from './messages.ts';

/** The pause that ends a request, as on our own device. */
const SILENCE_SECONDS = 0.6;
/** A recording in which nobody has spoken begins anew this often, with this much of the one before. */
const [RESTART_SECONDS, OVERLAP] = [2, frames(0.4)];
/** Some clients send nothing in silence. One whose button is held may only have a bad link. */
const STALL_MS = { auto: 1000, realtime: 1000, manual: 10_000 };
const LONGEST_HELD = frames(MAX_UTTERANCE_SECONDS - 1);

export interface MicrophoneOptions extends Pick<RecorderOptions, 'endingOf'> {
  onRequest(recording: Recording): void;
  /** `isHearing` may have changed. */
  onChange(): void;
}

/** Finds the requests in what a board sends, in each of its modes. */
export class Microphone {
  /** Undefined until the board begins to listen, and again once it has ceased to. */
  mode: Mode | undefined;
  readonly #options: MicrophoneOptions;
  readonly #buffer = new RingBuffer();
  #recorder: RequestRecorder | undefined;
  #from = 0;
  #hasSpeech = false;
  #stall: NodeJS.Timeout | undefined;

  constructor(options: MicrophoneOptions) {
    this.#options = options;
  }

  get isRecording(): boolean {
    return this.#recorder !== undefined;
  }

  /** The user has begun a request, or holds the button. */
  get isHearing(): boolean {
    return this.isRecording && (this.#hasSpeech || this.mode === 'manual');
  }

  /** Begins a recording. With `overlap`, it begins that many frames ago. */
  record(overlap: number = 0): void {
    this.cancel();
    const { endingOf, onRequest, onChange } = this.#options;
    const onListened = (recording: Recording | undefined): void => {
      this.cancel();
      if (this.mode === 'manual') this.mode = undefined;
      if (recording) onRequest(recording);
      else if (this.mode) this.record(OVERLAP);
      onChange();
    };
    this.#from = Math.max(0, this.#buffer.end - overlap);
    const listening = { from: this.#from, speechFrom: this.#buffer.end, seconds: RESTART_SECONDS };
    this.#recorder = new RequestRecorder(listening, this.#buffer, {
      silenceSeconds: SILENCE_SECONDS,
      endingOf,
      onListened,
    });
    if (this.mode === 'manual') this.#awaitMore();
  }

  add(heard: Frame[]): void {
    for (const frame of heard) {
      const recorder = this.#recorder;
      if (!recorder) return;
      this.#buffer.add(frame);
      if (frame.isSpeech && !this.#hasSpeech) {
        this.#hasSpeech = true;
        this.#options.onChange();
      }
      if (this.mode !== 'manual') recorder.advance();
      else if (this.#buffer.end - this.#from >= LONGEST_HELD) recorder.finish();
    }
    if (this.isHearing) this.#awaitMore();
  }

  /** The board has ceased to listen, so what was said so far is the request. */
  finish(): void {
    this.mode = undefined;
    this.#recorder?.finish();
  }

  cancel(): void {
    clearTimeout(this.#stall);
    this.#recorder?.cancel();
    this.#recorder = undefined;
    this.#hasSpeech = false;
  }

  #awaitMore(): void {
    clearTimeout(this.#stall);
    this.#stall = setTimeout(() => this.#recorder?.finish(), STALL_MS[this.mode ?? 'auto']);
  }
}
