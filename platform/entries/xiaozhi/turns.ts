import { RATE, wavOf } from '../../../src/audio/wav.ts';
import type { JsonObject } from '../../../src/base/json.ts';
import { DEVICE_TEXT, SERVICE_TEXT } from '../../../src/language/packs.ts';
import { errorResult, refusalOf } from '../../../src/linx/funcs.ts';
import type { Ending, Report } from '../../../src/linx/protocol.ts';
import type { Recording } from '../../../src/listening/request-recorder.ts';
import { ApiError } from '../../base/errors.ts';
import { endingOf } from '../../conversation/heard-words.ts';
import { type Recognition, recogniseAudio } from '../../conversation/speech-input.ts';
import type { Board } from './board.ts';
import type { Emotion } from './messages.ts';
import type { BoardParts } from './parts.ts';

export interface TurnEnd {
  /** The reply is a question. */
  asked: boolean;
  isUnderstood: boolean;
  emotion: Emotion;
}

/** A board's requests, on their way through the same recogniser and conversation as any speaker's. */
export class Turns {
  /** The user cut the last reply off, so they may not have heard its question. */
  wasCutOff = false;
  readonly #board: Board;
  readonly #parts: BoardParts;

  constructor(board: Board, parts: BoardParts) {
    this.#board = board;
    this.#parts = parts;
  }

  /** Rejects if the board has asked too often. */
  async recognise({ samples }: Recording, signal: AbortSignal, isEarly?: boolean): Promise<Recognition> {
    const [{ engine, recogniser, calls }, { caller, grant }] = [this.#parts, this.#board];
    await calls.take(`${grant.tokenId} hear`);
    const about = { language: caller.language, isAnswer: await engine.isAsking(caller), isEarly };
    return recogniseAudio(wavOf(samples, RATE).toString('base64'), about, recogniser, signal);
  }

  /** Whether the user, who has paused, is likely to go on. Undefined if that cannot be told. */
  async endingOf(recording: Recording, signal: AbortSignal): Promise<Ending | undefined> {
    if (!this.#parts.recogniser.hearsEarly) return undefined;
    const recognition = await this.recognise(recording, signal, true);
    return recognition.fault ? undefined : endingOf(recognition.words, this.#board.store.language);
  }

  /** Has the board say why nothing was recognised. */
  apologise(fault: NonNullable<Recognition['fault']>): void {
    const text = SERVICE_TEXT[this.#board.store.language].recognition[fault === 'notSetUp' ? fault : 'failed'];
    this.#board.speaker.speech.add({ text });
  }

  /** Takes the turn, and has the board execute its results. Undefined if `signal` ended it first. */
  async take(text: string, isSpoken: boolean, signal: AbortSignal): Promise<TurnEnd | undefined> {
    const [{ engine, inFlight, log }, board, afterStop] = [this.#parts, this.#board, this.wasCutOff];
    let caveat: string | undefined;
    const push = async (result: JsonObject): Promise<Report> => {
      signal.throwIfAborted();
      const report = await board.execute(result);
      caveat ??= report.caveat;
      return report;
    };
    this.wasCutOff = false;
    try {
      const { result, asked, isUnderstood } = await board.conversation.turn(() =>
        inFlight.track(() => engine.turn({ text, isSpoken, afterStop, push }, { caller: board.caller, signal })),
      );
      await push(result);
      if (caveat) board.speaker.speech.add({ text: caveat });
      return { asked, isUnderstood, emotion: !isUnderstood ? 'confused' : refusalOf(result) ? 'sad' : 'happy' };
    } catch (error) {
      if (signal.aborted) return undefined;
      if (!(error instanceof ApiError)) log.error({ err: error }, "A board's turn failed");
      await push(errorResult(DEVICE_TEXT[board.store.language].turn.failed));
      return { asked: false, isUnderstood: true, emotion: 'sad' };
    }
  }
}
