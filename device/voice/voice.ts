import { UserError } from '../../src/base/errors.ts';
import type { JsonObject } from '../../src/base/json.ts';
import type { Logger } from '../../src/base/log.ts';
import { heardIn } from '../../src/linx/protocol.ts';
import type { Speaker } from '../audio/speaker.ts';
import { LISTENING_CHIME } from '../audio/tones.ts';
import { namesAny } from '../settings/wake-phrase.ts';
import type { Events, VoiceState } from '../state/events.ts';
import { Capture, type CaptureOptions } from './audio-input.ts';
import { listeningAfter } from './turn/listening.ts';
import { atRest, DEADLINE_MS, type Effect, type Input, type Machine, step } from './turn/machine.ts';
import type { Recording } from './turn/speech-detector.ts';
import type { SpokenTurn } from './turn/spoken-turn.ts';

export interface VoiceOptions {
  settings: CaptureOptions['settings'];
  profile: CaptureOptions['profile'];
  isMuted: boolean;
  speaker: Speaker;
  events: Events;
  log: Logger;
  /** Gets the answer, and executes it unless `signal` has aborted. */
  take(turn: Pick<SpokenTurn, 'recording' | 'usualPhrase' | 'ears' | 'signal'>): Promise<JsonObject>;
  /** Cuts off the calls and the speech that are under way. */
  interrupt(): void;
}

/** Runs the state machine: it feeds it what is heard, and does what it says. */
export class Voice {
  readonly capture: Capture;
  readonly #options: VoiceOptions;
  readonly #inputs: Input[] = [];
  #machine: Machine;
  #deadline: NodeJS.Timeout | undefined;
  #turn: { abort: AbortController; result: Promise<JsonObject>; wasTold: boolean } | undefined;
  #hasInterrupted = false;

  constructor(options: VoiceOptions) {
    const { speech } = options.speaker;
    this.#options = options;
    this.#machine = atRest(options.isMuted);
    this.capture = new Capture({
      ...options,
      isSayingOwnName: () => speech.lately.some((text) => namesAny(text, this.capture.models.phrases)),
      onWake: (wake) => this.tell({ type: 'wake', wake }),
      onListened: (recording) => this.tell(recording ? { type: 'recorded', recording } : { type: 'silence' }),
      onLost: () => this.tell({ type: 'mic-lost' }),
    });
    speech.onQuiet = () => this.tell({ type: 'quiet' });
    options.events.subscribe(({ event }) => {
      if (event === 'mic.up') speech.warmUp();
      if (event === 'speech.started') this.tell({ type: 'sound' });
    });
  }

  get state(): VoiceState {
    return this.#machine.state;
  }

  get isMuted(): boolean {
    return this.#machine.isMuted;
  }

  /** Inputs that an effect causes wait their turn, so each step sees the state that the last one left. */
  tell(input: Input): void {
    if (this.#inputs.push(input) > 1) return;
    try {
      for (const next of this.#inputs) this.#step(next);
    } finally {
      this.#inputs.length = 0;
    }
  }

  /** Takes a turn as if the button was pressed and this was said. */
  async ask(samples: Int16Array, signal?: AbortSignal): Promise<JsonObject> {
    this.tell({ type: 'recorded', recording: { samples } });
    const turn = this.#turn;
    const cancel = (): void => void (this.#turn === turn && this.tell({ type: 'stop' }));
    signal?.addEventListener('abort', cancel);
    return turn?.result.finally(() => signal?.removeEventListener('abort', cancel)) ?? {};
  }

  /** A turn's first push, or else its result, tells what the platform heard. */
  note(result: JsonObject): void {
    const heard = heardIn(result);
    if (!heard || this.#turn?.wasTold !== false) return;
    this.#turn.wasTold = true;
    this.#options.events.emit({ event: 'heard', text: heard.text, recognition_ms: heard.recognition_ms });
  }

  async close(): Promise<void> {
    this.tell({ type: 'stop' });
    await this.capture.close();
  }

  #step(input: Input): void {
    const { speaker, events } = this.#options;
    const before = this.#machine;
    const [machine, effects] = step(before, input);
    const { state } = machine;
    this.#machine = machine;
    if (input.type === 'wake' && effects.length > 0) {
      events.emit({ event: 'wake', phrase: input.wake.phrase, score: Number(input.wake.score.toFixed(1)) });
    }
    if (state !== before.state || (input.type === 'sound' && state === 'speaking') || input.type === 'recorded') {
      clearTimeout(this.#deadline);
      const ms = DEADLINE_MS[state];
      if (ms) this.#deadline = setTimeout(() => this.tell({ type: 'deadline' }), ms);
    }
    if (state !== 'listening' && before.state === 'listening') this.capture.hearing?.listen(undefined);
    if (state !== before.state) events.emit({ event: 'voice.state', state, cause: input.type });
    for (const effect of effects) this.#do(effect);
    speaker.setConversing(state === 'idle' || state === 'muted' ? undefined : state);
  }

  #do(effect: Effect): void {
    const { speaker, interrupt } = this.#options;
    if (effect.type === 'listen') {
      const hearing = this.capture.start();
      hearing.listen(listeningAfter(effect.after, hearing.now, this.#hasInterrupted));
      if (typeof effect.after === 'string' || 'phrase' in effect.after) speaker.speech.cue(LISTENING_CHIME);
    } else if (effect.type === 'send') this.#send(effect.recording);
    else if (effect.type === 'finish') this.capture.hearing?.finish();
    else this.#turn?.abort.abort();
    if (effect.type !== 'interrupt') return;
    this.#hasInterrupted = !speaker.speech.isQuiet;
    interrupt();
  }

  #send(recording: Recording): void {
    const { settings, speaker, log, take } = this.#options;
    const { ears, hearing, models } = this.capture;
    const abort = new AbortController();
    const { signal } = abort;
    const result = take({ recording, usualPhrase: models.phrases[0], ears, signal });
    this.#turn = { abort, result, wasTold: false };
    const finish = (answer: JsonObject): void => {
      if (signal.aborted) return;
      const [heard, { phrase, to }] = [heardIn(answer), recording];
      if (heard?.text === '' && phrase && to !== undefined && hearing === this.capture.hearing)
        this.tell({ type: 'phrase-only', to });
      else
        this.tell({
          type: 'answered',
          asked: heard?.asked === true && settings.mic !== 'off',
          isQuiet: speaker.speech.isQuiet,
        });
    };
    result.then(finish, (error) => {
      if (!(error instanceof UserError)) log.error({ err: error }, 'A spoken turn failed');
      finish({});
    });
  }
}
