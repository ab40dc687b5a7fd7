import { MAX_UTTERANCE_SECONDS, toSamples } from '../../../src/audio/wav.ts';
import { syllablesIn } from '../../settings/wake-phrase.ts';
import { FRAME_SAMPLES, frames, joined, Tape } from '../capture/ring-buffer.ts';
import { levelOf, SpeechGate } from '../vad/loudness-vad.ts';
import type { Ears } from '../wake/engine-host.ts';
import { WakeWindows, type Window } from '../wake/wake-windows.ts';
import { endOfSpeech, withoutLongPauses } from './end-of-speech.ts';
import type { Listening, Wake } from './listening.ts';

/** A slow speaker's pace, and a breath. */
const [SYLLABLE_SECONDS, SLACK_SECONDS] = [0.3, 0.5];
/** Room for the wake phrase before it. */
const LONGEST_REQUEST = frames(MAX_UTTERANCE_SECONDS - 4);

const MAX_LAG = frames(0.16);

export interface Recording {
  samples: Int16Array;
  phrase?: string;
  /** Where it ends on the tape, if it is from there. */
  to?: number;
}

export interface HearingOptions {
  ears: Ears;
  phrases: string[];
  minScore: number;
  silenceSeconds: number;
  isSayingOwnName(): boolean;
  onWake(wake: Wake): void;
  /** With nothing, if nobody spoke. */
  onListened(recording: Recording | undefined): void;
}

/** Turns the microphone's samples into two facts: the wake phrase was said, and the user has finished speaking. */
export class Hearing {
  readonly #options: HearingOptions;
  readonly #tape = new Tape();
  readonly #gate = new SpeechGate();
  readonly #windows: WakeWindows;
  readonly #phraseSeconds: number;
  #unframed: Buffer = Buffer.alloc(0);
  #captured = 0;
  #erasedTo = 0;
  /** The wake phrase counts only from here, so that nothing that was already heard wakes us again. */
  #watchFrom = 0;
  #listening: Listening | undefined;
  #taped: Promise<void> = Promise.resolve();
  #checking: Promise<void> | undefined;

  constructor(options: HearingOptions) {
    this.#options = options;
    this.#phraseSeconds = Math.max(0, ...options.phrases.map(syllablesIn)) * SYLLABLE_SECONDS + SLACK_SECONDS;
    this.#windows = new WakeWindows(this.#phraseSeconds);
  }

  /** The place on the tape of what the microphone hears now. */
  get now(): number {
    return this.#captured;
  }

  /** Frames that were captured, and wait for the VAD. */
  get lag(): number {
    return this.#captured - this.#tape.end;
  }

  /** The highest level of the last seconds. */
  loudest(seconds: number): number {
    return Math.max(0, ...this.#tape.between(this.#tape.end - frames(seconds)).map(({ level }) => level));
  }

  take(chunk: Buffer): void {
    let bytes = Buffer.concat([this.#unframed, chunk]);
    for (; bytes.length >= 2 * FRAME_SAMPLES; bytes = bytes.subarray(2 * FRAME_SAMPLES)) {
      const samples = toSamples(bytes.subarray(0, 2 * FRAME_SAMPLES));
      const [chance, isOwnName] = [this.#options.ears.judge(samples), this.#options.isSayingOwnName()];
      this.#captured++;
      this.#taped = this.#taped.then(async () => this.#add(samples, await chance, isOwnName));
    }
    this.#unframed = bytes;
  }

  /** Resolves when all that was taken has been judged. */
  async settled(): Promise<void> {
    await this.#taped;
    while (this.#checking) await this.#checking;
  }

  /** With nothing, goes back to watching for the wake phrase. */
  listen(listening: Listening | undefined): void {
    if (this.#listening) this.#watchFrom = this.#tape.end;
    this.#listening = listening;
    this.#windows.clear();
  }

  /** Ends the listening now, with whatever has been said. */
  finish(): void {
    const listening = this.#listening;
    if (!listening) return;
    const hasSpeech = this.#tape.between(listening.judgeFrom).some(({ isSpeech }) => isSpeech);
    this.#end(listening, hasSpeech ? this.#tape.end : undefined);
  }

  /** For when the microphone has stopped. */
  forget(): void {
    this.#unframed = Buffer.alloc(0);
    this.#erasedTo = this.#captured;
    this.#watchFrom = this.#captured;
    this.#tape.erase();
  }

  #add(samples: Int16Array, chance: number | undefined, isOwnName: boolean): void {
    const [at, level] = [this.#tape.end, levelOf(samples)];
    const isSpeech = this.#gate.pass(level, chance);
    this.#tape.add({ samples, level, isSpeech, isOwnName });
    if (at < this.#erasedTo) this.#tape.erase();
    else if (this.#listening) this.#endIfOver(this.#listening);
    else if (this.#options.ears.canWake) {
      this.#windows.add(at, isSpeech);
      this.#checkNext();
    }
  }

  #endIfOver(listening: Listening): void {
    const { judgeFrom, seconds, phrase, phraseBy = judgeFrom } = listening;
    const limits = {
      patience: frames(seconds),
      silence: frames(this.#options.silenceSeconds),
      least: phraseBy - judgeFrom,
      most: LONGEST_REQUEST,
    };
    const end = endOfSpeech(this.#tape.between(judgeFrom), limits);
    // What seemed to be the phrase alone may have held a short request, so it is sent all the same.
    if (end === 'never') this.#end(listening, phrase ? this.#tape.end : undefined);
    else if (end !== undefined) this.#end(listening, judgeFrom + end);
  }

  /** With no `to`, nobody spoke. */
  #end({ from, phrase }: Listening, to: number | undefined): void {
    this.listen(undefined);
    const samples = to === undefined ? undefined : joined(withoutLongPauses(this.#tape.between(from, to)));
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
    const { ears, minScore, onWake } = this.#options;
    const heard = this.#tape.between(window.from, window.to);
    if (heard.some(({ isOwnName }) => isOwnName)) return;
    const spot = await ears.spot(joined(heard));
    if (!spot || spot.score < minScore || this.#listening || window.to <= this.#watchFrom) return;
    this.#watchFrom = this.#tape.end;
    this.#windows.clear();
    onWake({ ...window, ...spot, isAlone: spot.isAlone && window.isClosed });
  }
}
