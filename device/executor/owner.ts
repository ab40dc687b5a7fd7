import type { Alarms } from '../../src/speaker/alarms.ts';
import type { Speaker } from '../../src/speaker/speaker.ts';
import type { Events } from '../state/events.ts';
import type { StateFile } from '../state/state.ts';

export interface OwnerOptions {
  state: StateFile;
  alarms: Alarms;
  speaker: Speaker;
  events: Events;
  /** Drops what waits to be told to the platform. */
  forgetUntold(): void;
}

/** Keeps what one account left on this speaker from reaching the next. A refused token alone erases nothing. */
export class Owner {
  readonly #options: OwnerOptions;

  constructor(options: OwnerOptions) {
    this.#options = options;
  }

  /** A platform has said whose speaker this is. Call it before anything is reported there. */
  linked(owner: string): void {
    const { state } = this.#options;
    const before = state.saved.owner;
    const { role_prompt, alarms, doubtful_alarms = [], do_not_disturb } = state.saved;
    if (before !== undefined && before !== owner) this.#erase(owner);
    else if (role_prompt || do_not_disturb || alarms.length + doubtful_alarms.length > 0) state.apply({ owner });
    else state.defer({ owner });
  }

  /** A pairing has added the speaker to an account that did not have it. It matters only if no owner is stored yet. */
  joinedNewAccount(): void {
    if (this.#options.state.saved.owner === undefined) this.#erase(undefined);
  }

  #erase(owner: string | undefined): void {
    const { state, alarms, speaker, events, forgetUntold } = this.#options;
    const hadRole = state.saved.role_prompt !== '';
    state.batch(() => {
      state.apply({ owner, role_prompt: '', do_not_disturb: undefined });
      alarms.clear();
    });
    speaker.stop();
    forgetUntold();
    if (hadRole) events.emit({ event: 'role.changed', role_prompt: '' });
  }
}
