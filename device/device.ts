import { UserError } from '../src/base/errors.ts';
import type { JsonObject } from '../src/base/json.ts';
import type { Logger } from '../src/base/log.ts';
import { VERSION } from '../src/base/version.ts';
import type { Language } from '../src/language/languages.ts';
import type { Diagnosis } from '../src/linx/doctor.ts';
import { funcsResult, MAX_FUNCS, textResult } from '../src/linx/funcs.ts';
import { type DeviceState, hasStopped, ownerIn, type Report } from '../src/linx/protocol.ts';
import type { Link } from '../src/mcp/client/link.ts';
import { tracksIn } from '../src/playback/plan.ts';
import type { Player } from '../src/playback/player.ts';
import { Alarms } from '../src/speaker/alarms.ts';
import { Conversation } from '../src/speaker/conversation.ts';
import { DoNotDisturb } from '../src/speaker/do-not-disturb.ts';
import { Executor } from '../src/speaker/executor.ts';
import { Speaker } from '../src/speaker/speaker.ts';
import { ClipPlayer } from './audio/clip-player.ts';
import { GroupMember } from './audio/group/member.ts';
import { MediaRelay } from './audio/media-relay.ts';
import { MockPlayer } from './audio/mock.ts';
import { MpvPlayer } from './audio/mpv.ts';
import { SoundServer } from './audio/sound-server.ts';
import { renderer } from './audio/voices.ts';
import type { ControlServer } from './control/server.ts';
import { withStateDir } from './control/server.ts';
import { Owner } from './executor/owner.ts';
import { Calls } from './link/calls.ts';
import { Reporter } from './link/reporter.ts';
import { ServerAccess } from './link/server-access.ts';
import { causeOf, createServerLink } from './link/server-link.ts';
import { Pairer } from './pairing/pairer.ts';
import { offerOwnServers } from './pipe/own-servers.ts';
import { type DeviceSettings, stateDirOf } from './settings/settings.ts';
import { cancelsEcho, micOf } from './settings/voice.ts';
import { Events } from './state/events.ts';
import { defaultDeviceId } from './state/identity.ts';
import { Profile } from './state/profile.ts';
import { StateFile } from './state/state.ts';
import { Controls, type VoiceStatus } from './voice/controls/controls.ts';
import { answerTo, endingOf, isPlainStop } from './voice/turn/spoken-turn.ts';
import { Voice } from './voice/voice.ts';

/** How long `call` and `ask` wait for a track to start or fail before they return. */
const SETTLE_MS = 5000;
const MOCK_CLIP_SECONDS = 1;

export interface Status extends DeviceState, VoiceStatus {
  device_id: string;
  session_id: string;
  link: 'up' | 'down';
  link_error: string | null;
  audio: DeviceSettings['audio'];
  pairing_code: string | null;
}

/** The composition root: it wires the link, the executor and the speaker, and offers what the CLI can ask for. */
export class Device {
  readonly id: string;
  readonly events: Events;
  readonly calls: Calls;
  readonly voice: Voice;
  readonly controls: Controls;
  readonly soundServer: SoundServer;
  readonly #settings: DeviceSettings;
  readonly #access: ServerAccess;
  readonly #relay: MediaRelay;
  readonly #control: ControlServer;
  readonly #conversation = new Conversation();
  readonly #state: StateFile;
  readonly #speaker: Speaker;
  readonly #profile: Profile;
  readonly #alarms: Alarms;
  readonly #doNotDisturb: DoNotDisturb;
  readonly #executor: Executor;
  readonly #link: Link;
  readonly #reporter: Reporter;
  readonly #pairer: Pairer;
  readonly #stopOfferingServers: () => Promise<void>;
  #linkError: string | null = null;
  #diagnosing: Promise<Diagnosis> | undefined;

  /**
   * Takes the state folder and starts the player. Subscribe to `events`, then call `connect`.
   * `sharesProcess`: its platform runs in this process, so its link needs no TLS.
   */
  static open(settings: DeviceSettings, log: Logger, { sharesProcess = false } = {}): Promise<Device> {
    return withStateDir(stateDirOf(settings), (control) => new Device(settings, control, log, sharesProcess));
  }

  private constructor(settings: DeviceSettings, control: ControlServer, log: Logger, sharesProcess: boolean) {
    const soundServer = new SoundServer(settings.speaker);
    const createPlayer = (use: 'music' | 'speech'): Player =>
      settings.audio === 'mpv'
        ? new MpvPlayer(log, { speaker: settings.speaker, soundServer })
        : new MockPlayer(use === 'music' ? settings.mockTrackSeconds : MOCK_CLIP_SECONDS);

    this.id = settings.deviceId ?? defaultDeviceId(settings.audio, stateDirOf(settings), log);
    this.events = new Events(this.id);
    this.#settings = settings;
    this.#control = control;
    this.#state = new StateFile(stateDirOf(settings), log);
    this.#profile = new Profile(settings, this.#state);
    const [{ events }, profile, access] = [
      this,
      this.#profile,
      new ServerAccess(settings, this.id, log, sharesProcess),
    ];
    const link = createServerLink({
      access,
      deviceId: this.id,
      conversation: this.#conversation,
      events,
      log,
      onDoctor: () => this.diagnose(),
      onQueue: () => this.#speaker.queue.rest.slice(0, MAX_FUNCS),
      onPush: (result, turnId) => this.#push(result, turnId),
    });
    // The status has the latest attempt's fault, though the events give each kind only once. These listeners go
    // first, so that whoever reads the status on an event finds it up to date.
    link.prependListener('up', () => (this.#linkError = null));
    link.prependListener('down', (error) => (this.#linkError = causeOf(error, access)));
    const { volume, muted } = this.#state.saved;
    const render = settings.audio === 'mpv' ? renderer(link, profile, log) : undefined;
    const output = settings.audio === 'mpv' ? { speaker: settings.speaker, soundServer } : undefined;
    const relay = new MediaRelay(access);
    link.prependListener('up', () => relay.open());
    const speaker = new Speaker({
      music: createPlayer('music'),
      clips: new ClipPlayer(() => createPlayer('speech')),
      render,
      urlFor: (url) => relay.urlFor(url),
      onPlace: (place) => this.#reporter.notePlace(place),
      group: new GroupMember({ access, output, events, log }),
      findMusic: (query) => this.calls.call('play_music', { query }).then(tracksIn),
      events,
      volume,
      profile,
    });
    const shared = { state: this.#state, profile, events, log };
    this.#link = link;
    this.#access = access;
    this.#relay = relay;
    this.#speaker = speaker;
    this.soundServer = soundServer;
    this.#alarms = new Alarms({ ...shared, ringer: speaker.ringer });
    this.#doNotDisturb = new DoNotDisturb({ ...shared, speech: speaker.speech });
    this.#executor = new Executor({ ...shared, speaker, alarms: this.#alarms, doNotDisturb: this.#doNotDisturb });
    const owner = new Owner({
      ...shared,
      speaker,
      alarms: this.#alarms,
      forgetUntold: () => this.#reporter.forgetPlaces(),
    });
    link.prependListener('up', () => {
      const account = ownerIn(link.capabilities);
      if (account) owner.linked(account);
    });
    this.#pairer = new Pairer({
      ...shared,
      url: settings.url,
      deviceId: this.id,
      access,
      owner,
      link,
      speech: speaker.speech,
    });
    this.#stopOfferingServers = offerOwnServers(settings.servers, access, link, log);
    this.#reporter = new Reporter(link, () => this.#liveState());
    this.calls = new Calls(link, this.#conversation, this.#reporter, () => this.#state.saved.role_prompt);
    const voiceSettings = { ...settings, mic: micOf(settings) };
    this.voice = new Voice({
      ...shared,
      settings: voiceSettings,
      isMuted: muted,
      soundServer: cancelsEcho(settings) ? soundServer : undefined,
      speaker,
      runTurn: (turn) => {
        const { sentence } = this.#pairer;
        const { language } = profile;
        return this.#apply(
          sentence ? textResult(sentence) : answerTo({ ...turn, language, calls: this.calls, link, log }),
          turn.signal,
        );
      },
      endingOf: (turn) => endingOf({ ...turn, link }),
      interrupt: () => this.#interrupt(),
    });
    this.controls = new Controls({ ...shared, settings: voiceSettings, voice: this.voice });
    this.events.subscribe(() => this.#reporter.report());
    this.events.subscribe(() => this.#conversation.notePlayer(Boolean(speaker.music.playing)));
    control.serve(this, log);
  }

  get language(): Language {
    return this.#profile.language;
  }

  connect(): void {
    this.#alarms.start();
    this.#doNotDisturb.start();
    this.#link.start();
    this.controls.start();
  }

  async call(tool: string, args: JsonObject, signal?: AbortSignal): Promise<JsonObject> {
    return this.#apply(this.calls.call(tool, args, signal));
  }

  /** A typed turn. It cuts off the last reply, as a spoken one does. */
  async ask(text: string, signal?: AbortSignal): Promise<JsonObject> {
    this.voice.dispatch({ type: 'stop' });
    this.#speaker.speech.stop();
    if (!this.#link.isUp && isPlainStop(text)) {
      this.calls.cancelAll();
      return this.#apply(funcsResult([{ name: 'linx_stop' }]));
    }
    return this.#apply(this.calls.ask({ text }, signal));
  }

  /** Stops all sound and cancels all calls. It needs no link. */
  stop(): void {
    this.#cancelAll();
    this.#speaker.stop();
  }

  status(): Status {
    return {
      device_id: this.id,
      session_id: this.#conversation.id,
      link: this.#link.isUp ? 'up' : 'down',
      link_error: this.#linkError,
      ...this.#liveState(),
      ...this.controls.status,
      audio: this.#settings.audio,
      pairing_code: this.#pairer.code,
    };
  }

  /** Runs the doctor's checks, whose code is loaded on demand. Callers at the same time share one run. */
  diagnose(): Promise<Diagnosis> {
    const context = {
      deviceId: this.id,
      events: this.events,
      voice: this.voice,
      profile: this.#profile,
      pairer: this.#pairer,
      settings: this.#settings,
      speaker: this.#speaker,
      access: this.#access,
      link: this.#link,
    };
    this.#diagnosing ??= import('./doctor/doctor.ts')
      .then(({ diagnose }) => diagnose(context))
      .finally(() => (this.#diagnosing = undefined));
    return this.#diagnosing;
  }

  /** For the watchdog. The link is left out, since a restart fixes no outage. */
  async checkHealth(): Promise<void> {
    this.voice.capture.checkHealth();
    await this.#speaker.checkHealth();
  }

  async close(): Promise<void> {
    this.#link.close();
    this.#pairer.close();
    this.#relay.close();
    this.#alarms.stop();
    this.#doNotDisturb.stop();
    await Promise.all([
      this.voice.close(),
      this.controls.close(),
      this.#speaker.close().then(() => this.soundServer.close()),
      this.#control.close(),
      this.#stopOfferingServers(),
    ]);
  }

  async #push(result: JsonObject, turnId: string | undefined): Promise<Report> {
    if (turnId !== undefined && !this.calls.isCurrent(turnId)) throw new Error('that turn is over');
    if (turnId !== undefined) this.voice.noteTranscript(result);
    if (turnId === undefined && this.#doNotDisturb.holds(result)) return { funcs: [], said: [] };
    const report = this.#executor.execute(result);
    // A turn that stops the music may have more to do.
    if (hasStopped(report) && turnId === undefined) this.#cancelAll();
    await this.#reporter.flush();
    return report;
  }

  /** Executes a result. Then waits for any track that it, or a push before it, started to begin or fail. */
  async #apply(answer: JsonObject | Promise<JsonObject>, signal?: AbortSignal): Promise<JsonObject> {
    const before = this.#speaker.music.playing?.url;
    const result = await answer;
    if (signal?.aborted) throw new UserError('The turn was cancelled.');
    if (signal) this.voice.noteTranscript(result);
    const { funcs } = this.#executor.execute(result);
    if (funcs.length > 0 || this.#speaker.music.playing?.url !== before)
      await this.events.until(() => this.#speaker.music.playing?.state !== 'loading', SETTLE_MS);
    await this.#reporter.flush();
    return result;
  }

  #cancelAll(): void {
    this.voice.dispatch({ type: 'stop' });
    this.calls.cancelAll();
  }

  /** It counts as a stop only if it cuts something off: a question that was heard to its end can still be answered. */
  #interrupt(): void {
    if (this.calls.isInTurn || !this.#speaker.speech.isQuiet) this.calls.cancelAll();
    this.#speaker.interrupt();
  }

  #liveState(): DeviceState {
    const { music, group, volume, ringer } = this.#speaker;
    const { role_prompt } = this.#state.saved;
    return {
      ...music,
      ...(group.state && { in_group: true }),
      ...(this.#doNotDisturb.isOn && { do_not_disturb: true }),
      volume,
      role_prompt,
      language: this.language,
      time_zone: this.#profile.timeZone,
      alarms: this.#alarms.pending,
      rung: ringer.last,
      wake: this.controls.wake,
      version: VERSION,
    };
  }
}
