import { MAX_UTTERANCE_SECONDS } from '../audio/wav.ts';
import type { Ending } from '../linx/protocol.ts';
import { endOfSpeech, withoutLongPauses } from './end-of-speech.ts';
import { frames, joined, type RingBuffer } from './ring-buffer.ts';

/** Leaves room in the recording for the wake phrase before the request. */
const LONGEST_REQUEST = frames(MAX_UTTERANCE_SECONDS - 4);
/** After a pause this long, the words so far are recognised. A recording ends this long after them. */
const SHORT_PAUSE = frames(0.19);
/** The share of `--end-silence` that ends a request, by what its words are. */
const WAIT_SHARES = { whole: 2 / 3, open: 1, unfinished: 2 };
/** After the wake phrase, speech is awaited this long, twice: before and after the platform finds no request. */
export const AFTER_PHRASE_SECONDS = 3;

/** Which audio to record as a request. Its positions are those of the ring buffer. */
export interface Listening {
  /** The audio begins here, and the user's speech is looked for from `speechFrom`. */
  from: number;
  speechFrom: number;
  /** How long to wait for speech to begin. */
  seconds: number;
  /** The wake phrase that was heard at `from`. */
  phrase?: string;
  /** The phrase may end as late as this. Talk and a pause before it are not the request. */
  phraseBy?: number;
  /** The wake engine heard nothing after the phrase. */
  isAlone?: boolean;
}

export interface Recording {
  samples: Int16Array;
  /** The wake phrase that it begins with. */
  phrase?: string;
  /** Where the listening ended in the ring buffer. Undefined for audio from a file. */
  to?: number;
}

export interface RecorderOptions {
  silenceSeconds: number;
  /** What the words so far are, if the platform can tell. It never rejects. */
  endingOf?(recording: Recording, signal: AbortSignal): Promise<Ending | undefined>;
  /** `recording` is undefined when nobody spoke. */
  onListened(recording: Recording | undefined): void;
}

/**
 * Records one request. At each short pause it has the platform recognise the words so far, which tells how long to wait
 * for more. If none come, the very same samples are sent as the turn, and the platform already knows their words.
 */
export class RequestRecorder {
  readonly #listening: Listening;
  readonly #buffer: RingBuffer;
  readonly #options: RecorderOptions;
  /** By the frame at which the speech stopped, counted from `speechFrom`. */
  readonly #endings = new Map<number, Ending>();
  #asked: { speechEnd: number; abort: AbortController } | undefined;
  /** A platform that cannot tell once is not sent the rest twice. */
  #canAsk = true;
  #isOver = false;

  constructor(listening: Listening, buffer: RingBuffer, options: RecorderOptions) {
    this.#listening = listening;
    this.#buffer = buffer;
    this.#options = options;
  }

  /** Call it after each new frame. */
  advance(): void {
    const { speechFrom, seconds, phrase, phraseBy = speechFrom, isAlone } = this.#listening;
    const heard = this.#buffer.between(speechFrom);
    const progress = endOfSpeech(heard, {
      timeout: frames(seconds),
      silenceAfter: (speechEnd) => this.#silenceAfter(speechEnd),
      minLength: phraseBy - speechFrom,
      freshFrom: isAlone || [...this.#endings.values()][0] === 'empty' ? phraseBy - speechFrom : undefined,
      maxLength: LONGEST_REQUEST,
    });
    if (progress === undefined) return;
    if (progress === 'never') {
      // The VAD may have missed a short request after the phrase, so that is sent all the same.
      this.#end(phrase ? this.#recordingTo(this.#buffer.end) : undefined);
      return;
    }
    const { speechEnd, end } = progress;
    if (this.#asked?.speechEnd !== speechEnd) this.#abandon();
    const recording = (): Recording => this.#recordingTo(speechFrom + Math.min(speechEnd + SHORT_PAUSE, heard.length));
    if (end !== undefined) this.#end({ ...recording(), to: speechFrom + end });
    else if (this.#canAsk && !this.#asked && heard.length - speechEnd >= SHORT_PAUSE) this.#ask(speechEnd, recording());
  }

  /** Ends it now, with whatever has been said. */
  finish(): void {
    const hasSpeech = this.#buffer.between(this.#listening.speechFrom).some(({ isSpeech }) => isSpeech);
    this.#abandon();
    this.#end(hasSpeech ? this.#recordingTo(this.#buffer.end) : undefined);
  }

  cancel(): void {
    this.#isOver = true;
    this.#abandon();
  }

  #endingAt(speechEnd: number): Ending {
    const { speechFrom, phraseBy = speechFrom, isAlone } = this.#listening;
    return this.#endings.get(speechEnd) ?? (isAlone && speechFrom + speechEnd <= phraseBy ? 'empty' : 'open');
  }

  #silenceAfter(speechEnd: number): number {
    const [ending, { silenceSeconds }] = [this.#endingAt(speechEnd), this.#options];
    if (ending !== 'empty') return Math.max(SHORT_PAUSE, frames(silenceSeconds * WAIT_SHARES[ending]));
    return frames(Math.max(silenceSeconds, this.#listening.phrase ? AFTER_PHRASE_SECONDS : 0));
  }

  #ask(speechEnd: number, recording: Recording): void {
    const [abort, usual] = [new AbortController(), this.#endingAt(speechEnd)];
    const asking = this.#options.endingOf?.(recording, abort.signal);
    this.#asked = { speechEnd, abort };
    // The turn must wait for this recognition anyway, so until it is over, listening on costs no time.
    if (asking && usual === 'open') this.#endings.set(speechEnd, 'unfinished');
    void asking?.then((ending) => {
      if (abort.signal.aborted || this.#isOver) return;
      this.#canAsk = ending !== undefined;
      this.#endings.set(speechEnd, ending ?? usual);
      this.advance();
    });
  }

  #abandon(): void {
    this.#asked?.abort.abort();
    this.#asked = undefined;
  }

  #recordingTo(to: number): Recording {
    const { from, phrase } = this.#listening;
    return { samples: joined(withoutLongPauses(this.#buffer.between(from, to))), phrase, to };
  }

  /** A recognition that is under way is left to finish, as the turn needs it. */
  #end(recording: Recording | undefined): void {
    this.#asked = undefined;
    this.#isOver = true;
    this.#options.onListened(recording);
  }
}
