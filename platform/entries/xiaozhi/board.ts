import type { JsonObject } from '../../../src/base/json.ts';
import type { ServiceText } from '../../../src/language/en/services/index.ts';
import { SERVICE_TEXT } from '../../../src/language/packs.ts';
import { repeats } from '../../../src/language/weekdays.ts';
import type { Diagnosis } from '../../../src/linx/doctor.ts';
import { type FuncName, MAX_FUNCS, type Playable } from '../../../src/linx/funcs.ts';
import type { DeviceState, Report } from '../../../src/linx/protocol.ts';
import { planResult, tracksIn } from '../../../src/playback/plan.ts';
import { Alarms } from '../../../src/speaker/alarms.ts';
import { Conversation } from '../../../src/speaker/conversation.ts';
import { DoNotDisturb } from '../../../src/speaker/do-not-disturb.ts';
import type { SpeakerEvent } from '../../../src/speaker/events.ts';
import { Executor } from '../../../src/speaker/executor.ts';
import { type Group, Speaker } from '../../../src/speaker/speaker.ts';
import type { Rendering } from '../../../src/speaker/speech.ts';
import type { Caller } from '../../base/caller.ts';
import { ApiError } from '../../base/errors.ts';
import type { LinkedSpeaker } from '../../cluster/connections.ts';
import { Mixer, MONO } from '../../providers/playback/mixer.ts';
import { StreamClips } from '../../providers/playback/stream-clips.ts';
import { StreamGate } from '../../providers/playback/stream-gate.ts';
import { StreamPlayer } from '../../providers/playback/stream-player.ts';
import type { BoardRecord } from '../../registry/devices/board-records.ts';
import { callerOf } from '../mcp/serve.ts';
import type { BoardParts } from './parts.ts';
import { Reminders } from './reminders.ts';
import { BoardStore } from './store.ts';

/** A board is kept awake for an alarm that is due within this time. Many run on a battery. */
const WAIT_MINUTES = 30;
/** From the mixer's input to the board's loudspeaker. */
const DELAY_SECONDS = 0.7;
/** The funcs that may start a stream. */
const STARTING: FuncName[] = ['linx_play', 'linx_enqueue', 'linx_resume', 'linx_next', 'linx_previous'];

const NO_GROUP: Group = {
  state: undefined,
  refusal: () => 'a board cannot play in step with others',
  join: () => {},
  send: () => {},
  leave: () => {},
  stopAll: () => {},
  setVolume: () => {},
  close: async () => {},
};

/** What serves a board's socket, for as long as it has one. */
export interface Attachment {
  onEvent(event: SpeakerEvent): void;
  /** A result that belongs to no turn has been executed. */
  onPush(report: Report): void;
  onVolume(level: number): void;
  close(reason: string): void;
}

/** What an account's boards may stream together. */
export interface StreamLimits {
  mayPlay(board: Board): boolean | Promise<boolean>;
  /** Throws once too much has been fetched. */
  count(accountId: string, bytes: number): void;
}

/**
 * A paired board, awake or asleep. It has no player and no memory, so the platform runs for it what our own device runs
 * itself: the same executor, queue, speech and alarms, which here sound into a mixer.
 */
export class Board implements LinkedSpeaker {
  grant: BoardRecord['grant'];
  attachment: Attachment | undefined;
  readonly linkId: string;
  readonly linkedAt = performance.now();
  readonly store: BoardStore;
  readonly speaker: Speaker;
  readonly reminders: Reminders;
  readonly mixer = new Mixer();
  readonly gate: StreamGate;
  readonly conversation = new Conversation();
  readonly #parts: BoardParts;
  readonly #limits: StreamLimits;
  readonly #alarms: Alarms;
  readonly #doNotDisturb: DoNotDisturb;
  readonly #executor: Executor;
  /** Set while a result waits for the other nodes to count their streams. Later results wait behind it. */
  #deciding: Promise<unknown> | undefined;

  constructor(record: BoardRecord, parts: BoardParts, limits: StreamLimits) {
    const [{ accountId }, { mixer }] = [record.grant, this];
    this.grant = record.grant;
    this.linkId = record.grant.tokenId;
    this.store = new BoardStore(record, parts);
    this.gate = new StreamGate(parts.outbound, (bytes) => limits.count(accountId, bytes));
    this.#parts = parts;
    this.#limits = limits;
    const events = { emit: (event: SpeakerEvent) => this.#onEvent(event) };
    const shared = { state: this.store.state, profile: this.store, events, log: parts.log };
    const speaker = new Speaker({
      ...shared,
      music: new StreamPlayer({
        ...{ sink: mixer.music, format: MONO, delaySeconds: DELAY_SECONDS, gate: this.gate, ownUrl: parts.ownUrl },
        onVolume: (level) => (mixer.music.level = level),
      }),
      clips: new StreamClips(mixer.speech, (level) => this.attachment?.onVolume(level)),
      render: (text, _isUrgent, signal) => this.#render(text, signal),
      onPlace: (place) => parts.places.note(accountId, place),
      findMusic: (query) => this.#findMusic(query),
      group: NO_GROUP,
      volume: this.store.state.saved.volume,
    });
    this.speaker = speaker;
    this.reminders = new Reminders(speaker, this.store);
    this.#alarms = new Alarms({ ...shared, ringer: this.reminders });
    this.#doNotDisturb = new DoNotDisturb({ ...shared, speech: this.reminders });
    this.#executor = new Executor({ ...shared, speaker, alarms: this.#alarms, doNotDisturb: this.#doNotDisturb });
    this.#alarms.start();
    this.#doNotDisturb.start();
  }

  get baseUrl(): string {
    return this.store.link.baseUrl;
  }

  get board(): LinkedSpeaker['board'] {
    return { isAwake: this.attachment !== undefined, isEncrypted: this.store.link.isEncrypted };
  }

  get state(): DeviceState {
    const [{ music, volume, ringer }, { state, language, timeZone }] = [this.speaker, this.store];
    return {
      ...music,
      ...(this.#doNotDisturb.isOn && { do_not_disturb: true }),
      volume,
      role_prompt: state.saved.role_prompt,
      language,
      time_zone: timeZone,
      alarms: this.#alarms.pending,
      rung: ringer.last,
    };
  }

  get caller(): Caller {
    return callerOf(this.grant, { baseUrl: this.baseUrl }, this.conversation.id, this.state);
  }

  get words(): ServiceText['boards'] {
    return SERVICE_TEXT[this.store.language].boards;
  }

  get isPlaying(): boolean {
    return (this.speaker.music.playing?.state ?? 'paused') !== 'paused';
  }

  /** It is asleep with no music that waits, so all that it has is stored. */
  get isAtRest(): boolean {
    return !this.attachment && !this.speaker.music.playing;
  }

  /** Whether an alarm is near enough to keep the board awake for it. */
  get awaitsAlarm(): boolean {
    return (
      this.reminders.hasDue || this.#alarms.pending.some(({ at, paused_at }) => paused_at === undefined && isNear(at))
    );
  }

  async push(result: JsonObject): Promise<Report> {
    if (this.#doNotDisturb.holds(result)) return this.store.saving.then(() => ({ funcs: [], said: [] }));
    const report = await this.execute(result);
    this.attachment?.onPush(report);
    return report;
  }

  /** Resolves once what the result changed is stored. A board that is asleep takes only what needs no sound. */
  async execute(result: JsonObject): Promise<Report> {
    while (this.#deciding) await this.#deciding;
    const { funcs, content } = planResult(result);
    const run = funcs.flatMap((step) => ('run' in step ? [step.run] : []));
    const startsSound = run.some(({ name }) => STARTING.includes(name));
    const needsBoard =
      startsSound || run.some(({ name }) => name === 'linx_volume') || (run.length === 0 && content.length > 0);
    if (!this.attachment && needsBoard) {
      const detail = `"${this.grant.device.id}" is asleep, and only its wake word or button wakes it. Nothing was sent`;
      throw new ApiError(409, 'device offline', detail).because('board_asleep');
    }
    const hasRoom = !startsSound || this.#limits.mayPlay(this);
    if (hasRoom instanceof Promise)
      this.#deciding = Promise.allSettled([hasRoom]).then(() => (this.#deciding = undefined));
    if (hasRoom !== true && !(await hasRoom)) {
      const [text, reason] = [this.words.tooManyStreams, "too many of the account's boards are playing"];
      this.speaker.speech.add({ text });
      return { funcs: run.map(({ name }) => ({ name, status: 'skipped', reason })), said: [text] };
    }
    const earlier = this.store.saving;
    const report = this.#executor.execute(this.attachment ? result : { ...result, content: [] });
    const caveat = this.#caveatFor(run.flatMap((func) => (func.name === 'linx_alarm' ? [func.arguments.id] : [])));
    if (this.store.saving !== earlier) await this.store.saving;
    return { ...report, ...(caveat && { caveat }) };
  }

  async queue(): Promise<Playable[]> {
    return this.speaker.queue.rest.slice(0, MAX_FUNCS);
  }

  async diagnose(): Promise<Diagnosis> {
    throw new ApiError(409, 'is a board', 'a board has no checks of its own');
  }

  /** Its socket has closed. The music waits where it is. */
  sleep(): void {
    this.attachment = undefined;
    this.reminders.sleep();
    this.speaker.speech.stop();
    this.speaker.queue.setPaused(true);
    this.gate.close();
  }

  async close(reason: string): Promise<void> {
    this.attachment?.close(reason);
    this.#alarms.stop();
    this.#doNotDisturb.stop();
    await this.speaker.close();
    await this.store.saving.catch(() => {});
  }

  #onEvent(event: SpeakerEvent): void {
    const isCut = event.event === 'play.paused' || (event.event === 'play.ended' && event.reason !== 'finished');
    if (isCut) this.mixer.music.clear();
    if (event.event === 'role.changed') this.#parts.roles.reported(this);
    if (event.event === 'play.ended' && !this.speaker.music.playing) {
      this.mixer.endMusic();
      if (event.reason === 'failed' && this.attachment) this.speaker.speech.add({ text: this.words.cannotPlay });
    }
    this.reminders.onEvent(event);
    this.conversation.notePlayer(this.isPlaying);
    this.attachment?.onEvent(event);
  }

  /** What the user must be told of these alarms, if the board may sleep through one. */
  #caveatFor(ids: string[]): string | undefined {
    const set = ids.length > 0 ? this.#alarms.pending.filter(({ id }) => ids.includes(id)) : [];
    if (set.length > 0 && !this.attachment) return this.words.isAsleep;
    return set.some(({ at, repeat }) => repeats(repeat) || !isNear(at))
      ? this.words.mayBeAsleep(WAIT_MINUTES)
      : undefined;
  }

  async #render(text: string, signal: AbortSignal): Promise<Rendering> {
    const { agents, synthesiser } = this.#parts;
    const { voice } = await agents.get(this.grant.accountId, this.grant.agentId);
    const spoken = await synthesiser.speak(text, this.store.language, voice, signal);
    return { audio: Buffer.from(spoken.audio, 'base64'), voice: spoken.voice, synthesisMs: spoken.synthesis_ms };
  }

  async #findMusic(query: string): Promise<Playable[]> {
    const call = { name: 'play_music', arguments: { query } };
    const tracks = tracksIn(await this.#parts.gateway.agents.request('tools/call', call, { caller: this.caller }));
    return (await this.#limits.mayPlay(this)) ? tracks : [];
  }
}

function isNear(at: string): boolean {
  return Date.parse(at) - Date.now() <= WAIT_MINUTES * 60_000;
}
