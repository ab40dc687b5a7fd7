import { UserError } from '../../src/base/errors.ts';
import type { Logger } from '../../src/base/log.ts';
import { FRAME_MS } from '../../src/listening/ring-buffer.ts';
import { CATALOG, type ModelsPlace, modelPath, VAD } from '../../src/speech/catalog.ts';
import { isInstalled } from '../../src/speech/installed.ts';
import type { SoundServer } from '../audio/sound-server.ts';
import type { VoiceSettings } from '../settings/voice.ts';
import type { Events } from '../state/events.ts';
import { alsaMicrophone, type Microphone } from './capture/microphone.ts';
import { MockMicrophone } from './capture/mock-microphone.ts';
import { Echo } from './echo/echo.ts';
import { SpeechDetector, type SpeechDetectorOptions } from './turn/speech-detector.ts';
import { EngineHost, type EngineModels } from './wake/engine-host.ts';
import { minScoreOf } from './wake/wake-engine.ts';

/** A microphone that keeps failing is logged this often at most. */
const WARN_EVERY_MS = 10 * 60_000;
const STUCK_MS = 30_000;

export interface AudioInputOptions
  extends Pick<SpeechDetectorOptions, 'isSayingOwnName' | 'endingOf' | 'onWake' | 'onListened'> {
  settings: VoiceSettings & { mic: string };
  profile: { wakePhrases: string[] };
  /** Undefined if echo is not to be cancelled. */
  soundServer: SoundServer | undefined;
  events: Events;
  log: Logger;
  isSounding(): boolean;
  onLost(): void;
}

/** The microphone and the models behind it. Neither costs anything until it is first started. */
export class AudioInput {
  models: EngineModels;
  /** `down` is from a failure until audio comes again. */
  state: 'off' | 'starting' | 'up' | 'down' = 'off';
  fault: string | null = null;
  readonly echo: Echo | undefined;
  readonly #options: AudioInputOptions;
  readonly #microphone: Microphone;
  #loaded: { engines: EngineHost; detector: SpeechDetector } | undefined;
  #warnedAt = Number.NEGATIVE_INFINITY;
  #shouldLogRecovery = false;
  #lastActivityAt = 0;

  constructor(options: AudioInputOptions) {
    const listener = {
      onAudio: (chunk: Buffer) => this.#onAudio(chunk),
      onFailure: (cause: string) => this.#onFailure(cause),
    };
    const {
      settings: { mic },
      soundServer,
    } = options;
    this.echo =
      soundServer && new Echo({ ...options, server: soundServer, onAudio: (chunk) => this.detector?.write(chunk) });
    this.models = modelsOf(options.settings, options.profile.wakePhrases);
    this.#options = options;
    this.#microphone = mic === 'mock' ? new MockMicrophone(listener) : alsaMicrophone(mic, listener);
  }

  get engines(): EngineHost | undefined {
    return this.#loaded?.engines;
  }

  get detector(): SpeechDetector | undefined {
    return this.#loaded?.detector;
  }

  start(): SpeechDetector {
    this.#loaded ??= this.#load();
    if (this.state === 'off') {
      this.state = 'starting';
      this.#lastActivityAt = performance.now();
      this.#microphone.start();
    }
    return this.#loaded.detector;
  }

  async stop(): Promise<void> {
    this.state = 'off';
    this.fault = null;
    this.detector?.reset();
    await Promise.all([this.#microphone.stop(), this.echo?.reset()]);
  }

  /** Reloads the engines if the profile's wake phrases have changed, and gives whether they had. */
  updatePhrases(): boolean {
    const models = modelsOf(this.#options.settings, this.#options.profile.wakePhrases);
    if (String(models.phrases) === String(this.models.phrases)) return false;
    this.#options.onLost();
    this.detector?.reset();
    void this.engines?.close();
    this.models = models;
    this.#loaded = this.state === 'off' ? undefined : this.#load();
    return true;
  }

  /** Resolves when the mock microphone has heard these samples. */
  async feed(samples: Buffer): Promise<void> {
    if (!(this.#microphone instanceof MockMicrophone)) throw new UserError('This needs a device with --mic mock.');
    this.start();
    await this.engines?.opened;
    if (this.state !== 'off') await this.#microphone.feed(samples);
  }

  /** Throws if the recorder or an engine is stuck. An unplugged microphone passes, as each retry counts as activity. */
  checkHealth(): void {
    if (this.state !== 'off' && performance.now() - this.#lastActivityAt > STUCK_MS)
      throw new Error('the recorder is stuck');
    if ((this.detector?.lag ?? 0) * FRAME_MS > STUCK_MS) throw new Error('the listening models are stuck');
  }

  async close(): Promise<void> {
    await Promise.all([this.stop(), this.engines?.close()]);
  }

  #load(): { engines: EngineHost; detector: SpeechDetector } {
    const { settings, events, log } = this.#options;
    const { phrases } = this.models;
    const engines = new EngineHost(this.models, log, (cause) =>
      events.emit(cause === undefined ? { event: 'wake.ready', phrases } : { event: 'wake.down', cause }),
    );
    const limits = { minScore: minScoreOf(settings.wakeSensitivity), silenceSeconds: settings.endSilence };
    return { engines, detector: new SpeechDetector({ ...this.#options, ...limits, engines, phrases }) };
  }

  #onAudio(chunk: Buffer): void {
    this.#lastActivityAt = performance.now();
    if (this.state !== 'up') {
      this.state = 'up';
      this.fault = null;
      if (this.#shouldLogRecovery) this.#options.log.info('The microphone works again.');
      this.#shouldLogRecovery = false;
      this.#options.events.emit({ event: 'mic.up' });
    }
    (this.echo ?? this.detector)?.write(chunk);
  }

  #onFailure(cause: string): void {
    const { events, log, onLost } = this.#options;
    this.#lastActivityAt = performance.now();
    const wasWorking = this.state !== 'down';
    this.state = 'down';
    this.fault = cause;
    void this.echo?.reset();
    this.detector?.reset();
    if (wasWorking && performance.now() - this.#warnedAt >= WARN_EVERY_MS) {
      log.warn(`No microphone: ${cause}. \`arecord -l\` lists the cards for --mic. The device keeps trying.`);
      this.#warnedAt = performance.now();
      this.#shouldLogRecovery = true;
    }
    if (wasWorking) events.emit({ event: 'mic.down', cause });
    onLost();
  }
}

export function modelsOf(settings: ModelsPlace & { wakeModel: string }, phrases: string[]): EngineModels {
  // The user's own folder is tried even if it is missing, so that the log says so.
  const pathOf = (choice: string): string | undefined =>
    !CATALOG.has(choice) || isInstalled(choice, settings) ? modelPath(choice, settings) : undefined;
  return { vad: pathOf(VAD), wake: phrases.length > 0 ? pathOf(settings.wakeModel) : undefined, phrases };
}
