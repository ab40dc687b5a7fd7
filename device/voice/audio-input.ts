import { UserError } from '../../src/base/errors.ts';
import type { Logger } from '../../src/base/log.ts';
import { CATALOG, modelPath, VAD } from '../../src/speech/catalog.ts';
import { isInstalled } from '../../src/speech/installed.ts';
import type { VoiceSettings } from '../settings/voice.ts';
import type { Events } from '../state/events.ts';
import { alsaMicrophone, type Microphone } from './capture/microphone.ts';
import { MockMicrophone } from './capture/mock-microphone.ts';
import { FRAME_MS } from './capture/ring-buffer.ts';
import { Hearing, type HearingOptions } from './turn/speech-detector.ts';
import { type EarModels, Ears } from './wake/engine-host.ts';

/** A microphone that keeps failing is logged this often at most. */
const TELL_MS = 10 * 60_000;
const STUCK_MS = 30_000;

export interface CaptureOptions extends Pick<HearingOptions, 'isSayingOwnName' | 'onWake' | 'onListened'> {
  settings: VoiceSettings & { mic: string };
  profile: { wakePhrases: string[] };
  events: Events;
  log: Logger;
  onLost(): void;
}

/** The microphone and the models behind it. Neither costs anything until it is first started. */
export class Capture {
  models: EarModels;
  /** `down` is from a failure until audio comes again. */
  state: 'off' | 'starting' | 'up' | 'down' = 'off';
  fault: string | null = null;
  readonly #options: CaptureOptions;
  readonly #microphone: Microphone;
  #loaded: { ears: Ears; hearing: Hearing } | undefined;
  #toldAt = Number.NEGATIVE_INFINITY;
  #owesGoodNews = false;
  #newsAt = 0;

  constructor(options: CaptureOptions) {
    const listener = {
      onAudio: (chunk: Buffer) => this.#onAudio(chunk),
      onFailure: (cause: string) => this.#onFailure(cause),
    };
    const { mic } = options.settings;
    this.models = modelsOf(options);
    this.#options = options;
    this.#microphone = mic === 'mock' ? new MockMicrophone(listener) : alsaMicrophone(mic, listener);
  }

  get ears(): Ears | undefined {
    return this.#loaded?.ears;
  }

  get hearing(): Hearing | undefined {
    return this.#loaded?.hearing;
  }

  start(): Hearing {
    this.#loaded ??= this.#load();
    if (this.state === 'off') {
      this.state = 'starting';
      this.#newsAt = performance.now();
      this.#microphone.start();
    }
    return this.#loaded.hearing;
  }

  async stop(): Promise<void> {
    this.state = 'off';
    this.fault = null;
    this.hearing?.forget();
    await this.#microphone.stop();
  }

  /** Takes up new wake phrases. Gives whether they are new. */
  renew(): boolean {
    const models = modelsOf(this.#options);
    if (String(models.phrases) === String(this.models.phrases)) return false;
    this.#options.onLost();
    this.hearing?.forget();
    void this.ears?.close();
    this.models = models;
    this.#loaded = this.state === 'off' ? undefined : this.#load();
    return true;
  }

  /** Resolves when the mock microphone has heard these samples. */
  async feed(samples: Buffer): Promise<void> {
    if (!(this.#microphone instanceof MockMicrophone)) throw new UserError('This needs a device with --mic mock.');
    this.start();
    await this.ears?.opened;
    if (this.state !== 'off') await this.#microphone.feed(samples);
  }

  /** An unplugged microphone passes, as each try at it is news. A recorder that is stuck in the kernel does not. */
  checkHealth(): void {
    if (this.state !== 'off' && performance.now() - this.#newsAt > STUCK_MS) throw new Error('the recorder is stuck');
    if ((this.hearing?.lag ?? 0) * FRAME_MS > STUCK_MS) throw new Error('the listening models are stuck');
  }

  async close(): Promise<void> {
    await Promise.all([this.stop(), this.ears?.close()]);
  }

  #load(): { ears: Ears; hearing: Hearing } {
    const { settings, events, log } = this.#options;
    const { phrases } = this.models;
    const ears = new Ears(this.models, log, (cause) =>
      events.emit(cause === undefined ? { event: 'wake.ready', phrases } : { event: 'wake.down', cause }),
    );
    const limits = { minScore: minScoreOf(settings.wakeSensitivity), silenceSeconds: settings.endSilence };
    return { ears, hearing: new Hearing({ ...this.#options, ...limits, ears, phrases }) };
  }

  #onAudio(chunk: Buffer): void {
    this.#newsAt = performance.now();
    if (this.state !== 'up') {
      this.state = 'up';
      this.fault = null;
      if (this.#owesGoodNews) this.#options.log.info('The microphone works again.');
      this.#owesGoodNews = false;
      this.#options.events.emit({ event: 'mic.up' });
    }
    this.hearing?.take(chunk);
  }

  #onFailure(cause: string): void {
    const { events, log, onLost } = this.#options;
    this.#newsAt = performance.now();
    const isNews = this.state !== 'down';
    this.state = 'down';
    this.fault = cause;
    this.hearing?.forget();
    if (isNews && performance.now() - this.#toldAt >= TELL_MS) {
      log.warn(`No microphone: ${cause}. \`arecord -l\` lists the cards for --mic. The device keeps trying.`);
      this.#toldAt = performance.now();
      this.#owesGoodNews = true;
    }
    if (isNews) events.emit({ event: 'mic.down', cause });
    onLost();
  }
}

/** Each step of sensitivity is one nat. */
export function minScoreOf(sensitivity: number): number {
  return -2 - sensitivity;
}

function modelsOf({ settings, profile }: CaptureOptions): EarModels {
  const [{ wakeModel }, phrases] = [settings, profile.wakePhrases];
  // The user's own folder is tried even if it is missing, so that the log says so.
  const pathOf = (choice: string): string | undefined =>
    !CATALOG.has(choice) || isInstalled(choice, settings) ? modelPath(choice, settings) : undefined;
  return { vad: pathOf(VAD), wake: phrases.length > 0 ? pathOf(wakeModel) : undefined, phrases };
}
