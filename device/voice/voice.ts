import { UserError } from '../../src/base/errors.ts';
import type { JsonObject } from '../../src/base/json.ts';
import type { Logger } from '../../src/base/log.ts';
import { type Ending, heardIn } from '../../src/linx/protocol.ts';
import type { Recording } from '../../src/listening/request-recorder.ts';
import type { Speaker } from '../../src/speaker/speaker.ts';
import { LISTENING_CHIME } from '../../src/speaker/tones.ts';
import { namesAny } from '../settings/wake-phrase.ts';
import type { Events, VoiceState } from '../state/events.ts';
import { AudioInput, type AudioInputOptions } from './audio-input.ts';
import { listeningAfter } from './turn/listening.ts';
import { atRest, DEADLINE_MS, type Effect, type Input, type Machine, step } from './turn/machine.ts';
import type { SpokenTurn } from './turn/spoken-turn.ts';

export interface VoiceOptions {
  settings: AudioInputOptions['settings'];
  profile: AudioInputOptions['profile'];
  soundServer: AudioInputOptions['soundServer'];
  isMuted: boolean;
  speaker: Speaker;
  events: Events;
  log: Logger;
  /** Gets the answer, and executes it unless `signal` has aborted. */
  runTurn(turn: Pick<SpokenTurn, 'recording' | 'usualPhrase' | 'engines' | 'signal'>): Promise<JsonObject>;
  /** Asks the platform what the words so far are. */
  endingOf(turn: Pick<SpokenTurn, 'recording' | 'usualPhrase' | 'signal'>): Promise<Ending | undefined>;
  /** Cuts off the calls and the speech that are under way. */
  interrupt(): void;
}

/** Runs the state machine of turn/machine.ts: feeds it its inputs, and carries out its effects. */
export class Voice {
  readonly capture: AudioInput;
  readonly #options: VoiceOptions;
  readonly #inputs: Input[] = [];
  #machine: Machine;
  #deadline: NodeJS.Timeout | undefined;
  #turn: { abort: AbortController; result: Promise<JsonObject>; hasTranscript: boolean } | undefined;
  #hasInterrupted = false;

  constructor(options: VoiceOptions) {
    const { speaker } = options;
    const { speech } = speaker;
    this.#options = options;
    this.#machine = atRest(options.isMuted);
    this.capture = new AudioInput({
      ...options,
      isSayingOwnName: () => speech.recentTexts.some((text) => namesAny(text, this.capture.models.phrases)),
      endingOf: (recording, signal) =>
        options.endingOf({ recording, usualPhrase: this.capture.models.phrases[0], signal }),
      onWake: (wake) => this.dispatch({ type: 'wake', wake }),
      onListened: (recording) => this.dispatch(recording ? { type: 'recorded', recording } : { type: 'silence' }),
      isSounding: () => !speech.isQuiet || (speaker.music.playing?.state ?? 'paused') !== 'paused',
      onLost: () => this.dispatch({ type: 'mic-lost' }),
    });
    speech.onQuiet = () => this.dispatch({ type: 'quiet' });
    options.events.subscribe(({ event }) => {
      if (event === 'mic.up') speech.warmUp();
      if (event === 'speech.started') this.dispatch({ type: 'sound' });
    });
  }

  get state(): VoiceState {
    return this.#machine.state;
  }

  get isMuted(): boolean {
    return this.#machine.isMuted;
  }

  /** Inputs that an effect causes wait their turn, so each step sees the state that the last one left. */
  dispatch(input: Input): void {
    if (this.#inputs.push(input) > 1) return;
    try {
      for (const next of this.#inputs) this.#step(next);
    } finally {
      this.#inputs.length = 0;
    }
  }

  /** Takes a turn as if the button was pressed and this was said. */
  async ask(samples: Int16Array, signal?: AbortSignal): Promise<JsonObject> {
    this.dispatch({ type: 'recorded', recording: { samples } });
    const turn = this.#turn;
    const cancel = (): void => void (this.#turn === turn && this.dispatch({ type: 'stop' }));
    signal?.addEventListener('abort', cancel);
    return turn?.result.finally(() => signal?.removeEventListener('abort', cancel)) ?? {};
  }

  /** Emits `heard` once a turn, from the first push or result that has the platform's transcript. */
  noteTranscript(result: JsonObject): void {
    const heard = heardIn(result);
    if (!heard || this.#turn?.hasTranscript !== false) return;
    this.#turn.hasTranscript = true;
    this.#options.events.emit({ event: 'heard', text: heard.text, recognition_ms: heard.recognition_ms });
  }

  async close(): Promise<void> {
    this.dispatch({ type: 'stop' });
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
      if (ms) this.#deadline = setTimeout(() => this.dispatch({ type: 'deadline' }), ms);
    }
    if (state !== 'listening' && before.state === 'listening') this.capture.detector?.listen(undefined);
    if (state !== before.state) events.emit({ event: 'voice.state', state, cause: input.type });
    for (const effect of effects) this.#do(effect);
    speaker.setConversing(state === 'idle' || state === 'muted' ? undefined : state);
  }

  #do(effect: Effect): void {
    const { speaker, interrupt } = this.#options;
    if (effect.type === 'listen') {
      const detector = this.capture.start();
      detector.listen(listeningAfter(effect.after, detector.now, this.#hasInterrupted));
      if (typeof effect.after === 'string' || 'phrase' in effect.after) speaker.speech.cue(LISTENING_CHIME);
    } else if (effect.type === 'send') this.#send(effect.recording);
    else if (effect.type === 'finish') this.capture.detector?.finish();
    else this.#turn?.abort.abort();
    if (effect.type !== 'interrupt') return;
    this.#hasInterrupted = !speaker.speech.isQuiet;
    interrupt();
  }

  #send(recording: Recording): void {
    const { settings, speaker, log, runTurn } = this.#options;
    const { engines, detector, models } = this.capture;
    const abort = new AbortController();
    const { signal } = abort;
    const result = runTurn({ recording, usualPhrase: models.phrases[0], engines, signal });
    this.#turn = { abort, result, hasTranscript: false };
    const finish = (answer: JsonObject): void => {
      if (signal.aborted) return;
      const [heard, { phrase, to }] = [heardIn(answer), recording];
      if (heard?.text === '' && phrase && to !== undefined && detector === this.capture.detector)
        this.dispatch({ type: 'phrase-only', to });
      else
        this.dispatch({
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
