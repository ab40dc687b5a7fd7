import { messageOf } from '../../../src/base/errors.ts';
import { hasStopped, type Report } from '../../../src/linx/protocol.ts';
import type { Recording } from '../../../src/listening/request-recorder.ts';
import { FRAME_MS } from '../../../src/listening/ring-buffer.ts';
import type { SpeakerEvent } from '../../../src/speaker/events.ts';
import type { AudioStream } from '../../providers/board-audio/board-audio.ts';
import type { Attachment, Board } from './board.ts';
import { type BoardMessage, EMOTIONS, type Emotion, type Hello, type Mode } from './messages.ts';
import { Microphone } from './microphone.ts';
import { Output } from './output.ts';
import type { BoardParts } from './parts.ts';
import { type BoardSocket, CLOSE, type Handlers, Refusal } from './socket.ts';
import { BoardTools } from './tools.ts';
import { Turns } from './turns.ts';
import { Volume } from './volume.ts';
import { DEFAULT_WAKE_WORD, isUsualWakeWord, requestOverSound } from './wake-words.ts';

const TICK_MS = 500;
/** After an interruption or a question, the music waits this long for the user to speak. */
const LISTEN_MS = 8000;
/** A conversation ends when nothing has happened for this long: with the microphone open, or with it shut. */
const [OPEN_QUIET_MS, QUIET_MS] = [30_000, 120_000];
/** With the microphone open, so many requests in a row that mean nothing, or so many of any kind, are a television. */
const [MAX_UNMET, MAX_FOLLOW_UPS] = [3, 30];
/** Music ends when nobody has asked for anything in this time. */
const MAX_PLAY_MS = 12 * 3_600_000;
/** Missed alarms are told after the first reply, or after this long. */
const MISSED_AFTER_MS = 3000;
/** A wake word's own sound comes no longer than this before its `detect`. */
const WAKE_SOUND_MS = 500;
/** The firmware takes a link with no message for 120 s to be dead, and may then turn itself off. Pings do not count. */
const REFRESH_MS = 60_000;
/** A station that has given no sound for this long is given up. The board is deaf while it waits. */
const MAX_LOADING_MS = 60_000;

export interface SessionOptions {
  board: Board;
  socket: BoardSocket;
  hello: Hello;
  audio: AudioStream;
  parts: BoardParts;
  /** Throws once the board has sent too much sound. */
  countSound(seconds: number): void;
}

/**
 * A conversation with a board, from its hello until its socket closes. A board either listens or speaks, and music is
 * speaking too. So `#update` decides, after everything that happens, which of the two it does.
 */
export class Session implements Handlers, Attachment {
  readonly #options: SessionOptions;
  readonly #board: Board;
  readonly #socket: BoardSocket;
  readonly #output: Output;
  readonly #microphone: Microphone;
  readonly #turns: Turns;
  readonly #tools: BoardTools | undefined;
  readonly #volume: Volume;
  readonly #tick = setInterval(() => this.#update(), TICK_MS);
  readonly #startedAt = performance.now();
  #recognising: AbortController | undefined;
  #turn: AbortController | undefined;
  /** Until then the user has the word. */
  #listenUntil = 0;
  /** The reply is a question, so the user has the word once it has been said. */
  #hasAsked = false;
  /** The board's button stopped its sound. Unless a request follows, the music stays off. */
  #isStoppedByButton = false;
  /** The board is kept speaking, in silence, until its alarm. It would otherwise listen all that time. */
  #isWaiting = false;
  #activeAt = performance.now();
  #askedAt = performance.now();
  /** When sound last came while it was listening, and while it was not. */
  #soundAt = -Infinity;
  #straySoundAt = -Infinity;
  #unmet = 0;
  #followUps = 0;
  #refreshedAt = performance.now();
  #notLoadingAt = performance.now();
  #wakeWord = DEFAULT_WAKE_WORD;

  constructor(options: SessionOptions) {
    const { board, socket, hello, audio, parts } = options;
    this.#options = options;
    this.#board = board;
    this.#socket = socket;
    this.#output = new Output(socket, board.mixer, audio, hello.audio_params);
    this.#turns = new Turns(board, parts);
    this.#microphone = new Microphone({
      endingOf: (recording, signal) => this.#turns.endingOf(recording, signal).catch(() => undefined),
      onRequest: (recording) => void this.#hear(recording).catch((error) => socket.fail(error)),
      onChange: () => this.#update(),
    });
    board.attachment = this;
    board.reminders.isAwake = true;
    board.speaker.speech.onQuiet = () => this.#updateSoon();
    socket.send({ type: 'hello', version: 1, transport: 'websocket', audio_params: this.#output.audioParams });
    this.#tools = hello.features.mcp ? new BoardTools(socket, board.grant, parts.pipes, parts.memory) : undefined;
    this.#volume = new Volume(board, this.#tools);
    void this.#volume.read();
    this.#update();
  }

  onMessage(message: BoardMessage): void {
    if (message.type === 'mcp') this.#tools?.receive(message.payload);
    else if (message.type === 'abort') this.#interrupt(message.reason !== 'wake_word_detected');
    else if (message.state === 'start') this.#listen(message.mode);
    else if (message.state === 'stop') this.#stopListening();
    else this.#detect(message.text, message.text_response);
    this.#update();
  }

  async onAudio(packet: Buffer): Promise<void> {
    if (this.#microphone.mode) this.#soundAt = performance.now();
    else this.#straySoundAt = performance.now();
    if (!this.#microphone.isRecording || packet.length === 0) return;
    const heard = await this.#options.audio.hear(packet).catch((error) => {
      throw new Refusal(CLOSE.badData, `an audio frame cannot be decoded (${messageOf(error)})`);
    });
    this.#options.countSound((heard.length * FRAME_MS) / 1000);
    this.#microphone.add(heard);
  }

  onEvent(event: SpeakerEvent): void {
    if (event.event === 'speech.started') this.#caption(event.text);
    if (event.event === 'play.started' || event.event === 'play.song') {
      this.#caption(event.event === 'play.song' ? event.song : event.title);
      this.#show('relaxed');
    }
    if (event.event === 'alarm.rang') this.#show('surprised');
    if (event.event === 'alarm.rang' || event.event === 'say') this.#listenUntil = 0;
    if (event.event === 'speech.ended' && event.reason === 'failed') {
      this.#caption(event.text);
      this.#options.parts.log.warn(`A board's sentence could not be said: ${event.cause}`);
    }
    this.#updateSoon();
  }

  onPush(report: Report): void {
    if (hasStopped(report)) this.#cancelTurn();
    if (report.funcs.some(({ name }) => /^linx_(play|resume|next|previous)$/.test(name))) {
      this.#listenUntil = 0;
      this.#isStoppedByButton = false;
      this.#askedAt = performance.now();
    }
    this.#update();
  }

  onVolume(level: number): void {
    this.#volume.set(level);
  }

  close(reason: string): void {
    this.#socket.close(CLOSE.normal, reason);
  }

  /** Its socket has closed. */
  end(): void {
    clearInterval(this.#tick);
    this.#cancelTurn();
    this.#microphone.cancel();
    this.#output.cut();
    this.#tools?.close();
    this.#options.audio.close();
    this.#board.sleep();
  }

  #listen(mode: Mode): void {
    this.#microphone.mode = mode;
    // In the other modes this message has only crossed our `tts start`.
    if (mode === 'manual' && this.#output.isSpeaking) this.#interrupt(true);
    if (this.#output.isSpeaking && mode === 'auto') return;
    this.#microphone.record();
    this.#activeAt = performance.now();
    if (!this.#output.isSpeaking) this.#listenUntil = performance.now() + LISTEN_MS;
  }

  #stopListening(): void {
    this.#listenUntil = 0;
    this.#microphone.finish();
  }

  /** A typed request, unless it is the wake word: a known one, or one whose sound came while it was not listening. */
  #detect(text: string, response: string | undefined): void {
    const followsItsSound = performance.now() - this.#straySoundAt < WAKE_SOUND_MS;
    this.#activeAt = performance.now();
    if (response) {
      this.#count()?.catch((error) => this.#socket.fail(error));
      this.#board.speaker.speech.add({ text: response });
      this.#hasAsked = true;
    } else if (followsItsSound || isUsualWakeWord(text)) this.#wakeWord = text;
    else if (text !== '') {
      this.#microphone.cancel();
      this.#answer(text, false).catch((error) => this.#socket.fail(error));
    }
  }

  #count(): Promise<void> | undefined {
    const { cluster, calls } = this.#options.parts;
    const take = (): Promise<void> | undefined => calls.take(this.#board.grant.tokenId);
    return cluster.whenCurrent()?.then(take) ?? take();
  }

  #interrupt(isByButton: boolean): void {
    this.#silence();
    this.#unmet = this.#followUps = 0;
    this.#isStoppedByButton = isByButton;
    this.#listenUntil = performance.now() + LISTEN_MS;
    this.#activeAt = performance.now();
    this.#output.cut();
  }

  /** Ends the turn, the reply and an alarm's chime. */
  #silence(): void {
    this.#turns.wasCutOff ||= this.#turn !== undefined || !this.#board.speaker.speech.isQuiet;
    this.#cancelTurn();
    this.#board.reminders.answered();
    this.#board.speaker.interrupt();
    // The board keeps its volume, so an alarm's is taken back while there is still a link.
    this.#board.speaker.speech.setUrgent(false);
    this.#isWaiting = false;
  }

  #cancelTurn(): void {
    this.#recognising?.abort();
    this.#turn?.abort();
    this.#recognising = this.#turn = undefined;
    this.#hasAsked = false;
  }

  async #hear(recording: Recording): Promise<void> {
    const [recognising, isOverSound] = [new AbortController(), this.#output.isSpeaking];
    const ownWords = this.#board.speaker.speech.recentTexts;
    this.#recognising?.abort();
    this.#recognising = recognising;
    const recognition = await this.#turns.recognise(recording, recognising.signal);
    if (recognising.signal.aborted) return;
    this.#recognising = undefined;
    if (recognition.fault && !isOverSound) this.#turns.apologise(recognition.fault);
    const words = recognition.fault ? '' : recognition.words;
    const request = isOverSound ? requestOverSound(words, this.#wakeWord, ownWords) : words;
    if (request) await this.#answer(request, true);
    else this.#update();
  }

  async #answer(text: string, isSpoken: boolean): Promise<void> {
    const turn = new AbortController();
    const counted = this.#count();
    this.#silence();
    this.#turn = turn;
    this.#listenUntil = 0;
    this.#isStoppedByButton = false;
    this.#askedAt = performance.now();
    this.#socket.send({ type: 'stt', text });
    this.#show('thinking');
    this.#update();
    await Promise.all([counted, this.#volume.read()]);
    if (turn.signal.aborted) return;
    const end = await this.#turns.take(text, isSpoken, turn.signal);
    if (!end || this.#turn !== turn) return;
    this.#turn = undefined;
    this.#hasAsked = end.asked;
    if (!end.asked) this.#board.reminders.tell();
    this.#followUps += Number(isSpoken);
    this.#unmet = end.isUnderstood || !isSpoken ? 0 : this.#unmet + 1;
    this.#show(end.emotion);
    this.#update();
    await this.#volume.read();
  }

  /** For what happens inside the speaker, which must not be entered again from its own events. */
  #updateSoon(): void {
    queueMicrotask(() => this.#update());
  }

  #update(): void {
    if (this.#socket.isClosed) return;
    const [board, microphone, now] = [this.#board, this.#microphone, performance.now()];
    const { speaker } = board;
    if (this.#hasAsked && speaker.speech.isQuiet) {
      this.#hasAsked = false;
      this.#listenUntil = now + LISTEN_MS;
    }
    const isTalking = microphone.isHearing || this.#recognising !== undefined;
    board.reminders.ringDue(!isTalking && !this.#turn && speaker.speech.isQuiet);
    this.#endHopelessMusic(now);
    // Only in the realtime mode does a board listen while it speaks.
    const isHeld = now < this.#listenUntil || (isTalking && (this.#listenUntil > 0 || microphone.mode !== 'realtime'));
    if (!isHeld) {
      if (this.#isStoppedByButton) speaker.queue.setPaused(true);
      if (now - this.#startedAt > MISSED_AFTER_MS && !this.#turn && !this.#hasAsked) board.reminders.tell();
      this.#isStoppedByButton = false;
      this.#listenUntil = 0;
    }
    speaker.setConversing(isHeld ? 'listening' : this.#turn ? 'thinking' : undefined);

    const isBusy =
      this.#turn !== undefined || !speaker.speech.isQuiet || board.isPlaying || speaker.ringer.last?.ringing;
    if (isBusy) this.#activeAt = now;
    if (isBusy || (this.#isWaiting && !board.awaitsAlarm)) this.#isWaiting = false;
    else if (!isTalking && !this.#isWaiting) this.#endIfQuiet(now);
    if (this.#socket.isClosed) return;
    if (!isBusy && now - Math.max(this.#activeAt, this.#refreshedAt) > REFRESH_MS && board.awaitsAlarm) {
      this.#refreshedAt = now;
      this.#show('neutral');
    }
    this.#output.want(isHeld ? 'hold' : isBusy || this.#isWaiting ? 'sound' : 'finish');

    const listens = microphone.mode === 'realtime' || (microphone.mode === 'auto' && !this.#output.isSpeaking);
    if (!listens && microphone.mode === 'auto') microphone.cancel();
    else if (listens && !microphone.isRecording && !this.#recognising) microphone.record();
  }

  #endHopelessMusic(now: number): void {
    const { speaker, words } = this.#board;
    if (now - this.#askedAt > MAX_PLAY_MS) speaker.queue.setPaused(true);
    if (speaker.music.playing?.state !== 'loading') this.#notLoadingAt = now;
    if (now - this.#notLoadingAt < MAX_LOADING_MS) return;
    speaker.queue.stop();
    speaker.speech.add({ text: words.cannotPlay });
  }

  #endIfQuiet(now: number): void {
    const isOpen = this.#microphone.mode !== undefined && now - this.#soundAt < OPEN_QUIET_MS;
    const isTelevision =
      isOpen && (this.#unmet >= MAX_UNMET || this.#followUps >= MAX_FOLLOW_UPS) && !this.#output.isSpeaking;
    if (!isTelevision && now - this.#activeAt < (isOpen ? OPEN_QUIET_MS : QUIET_MS)) return;
    if (!this.#board.awaitsAlarm) this.close('the conversation is over');
    else if (isOpen) {
      this.#isWaiting = true;
      this.#listenUntil = this.#unmet = this.#followUps = 0;
      this.#output.want('sound');
      this.#caption(this.#board.words.waiting);
    }
  }

  #caption(text: string): void {
    this.#socket.send({ type: 'tts', state: 'sentence_start', text });
  }

  #show(emotion: Emotion): void {
    this.#socket.send({ type: 'llm', emotion, text: EMOTIONS[emotion] });
  }
}
