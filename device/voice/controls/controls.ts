import { messageOf, UserError } from '../../../src/base/errors.ts';
import type { Logger } from '../../../src/base/log.ts';
import type { SupervisedProcess } from '../../../src/base/supervised-process.ts';
import type { DeviceState } from '../../../src/linx/protocol.ts';
import { isRealMic, type VoiceSettings } from '../../settings/voice.ts';
import type { Events } from '../../state/events.ts';
import type { StateFile } from '../../state/state.ts';
import type { Voice } from '../voice.ts';
import { gpioButton } from './button.ts';
import { StateCommand } from './state-command.ts';

export interface ControlsOptions {
  voice: Voice;
  settings: VoiceSettings & { mic: string };
  state: StateFile;
  events: Events;
  log: Logger;
}

export interface VoiceStatus {
  voice: Voice['state'];
  muted: boolean;
  mic: Voice['capture']['state'];
  mic_error: string | null;
  /** The phrases that would wake it now. */
  wake_phrases: string[];
}

/** What a person does to voice by hand, and what shows them its state: the buttons, their commands and the LEDs. */
export class Controls {
  readonly #options: ControlsOptions;
  readonly #buttons: SupervisedProcess[] = [];

  constructor(options: ControlsOptions) {
    this.#options = options;
  }

  /** A device with nothing that could start a spoken turn leaves the microphone alone until it is told to listen. */
  get #isAlwaysOn(): boolean {
    const { voice, settings } = this.#options;
    return isRealMic(settings.mic) && Boolean(voice.capture.models.wake ?? settings.button);
  }

  get status(): VoiceStatus {
    const { state, isMuted, capture } = this.#options.voice;
    const wake_phrases = capture.engines?.canWake ? capture.models.phrases : [];
    return { voice: state, muted: isMuted, mic: capture.state, mic_error: capture.fault, wake_phrases };
  }

  /** Whether the wake phrase works, and if not, why. */
  get wake(): NonNullable<DeviceState['wake']> {
    const { voice, settings } = this.#options;
    const { phrases, wake } = voice.capture.models;
    if (phrases.length === 0 || settings.mic === 'off') return { phrases, state: 'off' };
    if (!wake || voice.capture.engines?.canWake === false) return { phrases, state: 'no-model' };
    return { phrases, state: voice.isMuted ? 'muted' : voice.capture.fault ? 'no-mic' : 'ready' };
  }

  start(): void {
    const { voice, settings, events, log } = this.#options;
    const { button, muteButton, onState } = settings;
    if (this.#isAlwaysOn && !voice.isMuted) voice.capture.start();
    events.subscribe(({ event }) => {
      if (event !== 'settings.changed' || !voice.capture.updatePhrases()) return;
      if (this.#isAlwaysOn && !voice.isMuted) voice.capture.start();
      else void voice.capture.stop();
    });
    if (button) this.#buttons.push(gpioButton(button, () => this.press(), log));
    if (muteButton) this.#buttons.push(gpioButton(muteButton, () => void this.setMuted(!voice.isMuted), log));
    for (const watcher of this.#buttons) watcher.start();
    if (!onState) return;
    const command = new StateCommand(onState, log);
    command.show(voice.state);
    events.subscribe((event) => event.event === 'voice.state' && command.show(event.state));
  }

  /** Begins listening, or ends it. Gives the reason if the microphone cannot hear. */
  press(): string | undefined {
    const { voice, settings } = this.#options;
    if (settings.mic === 'off') return 'This device has no microphone: it runs with --mic off.';
    voice.dispatch({ type: 'button' });
    if (voice.isMuted) return 'The microphone is muted. "linx-device unmute" turns it on.';
    return voice.capture.fault ? `No microphone: ${voice.capture.fault}.` : undefined;
  }

  /** Unlike the button, it never ends a listening that has begun. */
  listen(): void {
    const refusal = this.#options.voice.state === 'listening' ? undefined : this.press();
    if (refusal) throw new UserError(refusal);
  }

  /** Resolves when the recorder is gone. A full disk must not keep a microphone on, so it mutes even if it cannot save that. */
  async setMuted(muted: boolean): Promise<void> {
    const { voice, state, events, log } = this.#options;
    if (muted === voice.isMuted) return;
    voice.dispatch({ type: muted ? 'mute' : 'unmute' });
    const stopped = muted ? voice.capture.stop() : undefined;
    if (!muted && this.#isAlwaysOn) voice.capture.start();
    try {
      state.save({ muted });
    } catch (error) {
      log.warn(`The microphone's mute could not be saved: ${messageOf(error)}`);
    }
    events.emit({ event: 'mute.changed', muted });
    await stopped;
  }

  async hear(samples: Buffer): Promise<void> {
    const { voice } = this.#options;
    if (!voice.isMuted) await voice.capture.feed(samples);
  }

  async close(): Promise<void> {
    await Promise.all(this.#buttons.map((button) => button.stop()));
  }
}
