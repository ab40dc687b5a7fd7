import { messageOf } from '../base/errors.ts';
import type { JsonObject } from '../base/json.ts';
import type { Logger } from '../base/log.ts';
import type { Language } from '../language/languages.ts';
import { ALARM_FAILED } from '../language/packs.ts';
import { type Func, type FuncArguments, isAlarmFunc, refusalOf } from '../linx/funcs.ts';
import type { FuncOutcome, Report } from '../linx/protocol.ts';
import { isControl } from '../playback/controls.ts';
import { type FuncStep, planResult } from '../playback/plan.ts';
import type { Alarms } from './alarms.ts';
import type { DoNotDisturb } from './do-not-disturb.ts';
import type { Events } from './events.ts';
import type { Speaker } from './speaker.ts';
import type { State } from './state.ts';

/** The settings that an owner chooses with `linx_configure`. */
export interface Profile {
  readonly language: Language;
  readonly timeZone: string;
  readonly wakePhrases: string[];
  /** Null takes a choice back. When it throws the reason, nothing has changed. */
  choose(given: FuncArguments<'linx_configure'>): void;
}

export interface ExecutorOptions {
  speaker: Speaker;
  state: State;
  alarms: Alarms;
  doNotDisturb: DoNotDisturb;
  events: Events;
  profile: Profile;
  log: Logger;
}

/** What is left to do of a func once its changes are on the disk. It returns the reason if the func was not done. */
type Action = () => string | undefined;

/** What a result's earlier funcs have done, for its later ones. */
interface Progress {
  hasPlayed: boolean;
  /** How many tracks it has put next. The following one goes behind those. */
  putNext: number;
  volume: number;
  hasEmittedSettings: boolean;
}

const DONE: Action = () => undefined;

/**
 * Does what a tool result says. Answers and pushes both come through here. It is synchronous, so two results never
 * interleave and nothing can hold up a stop.
 */
export class Executor {
  readonly #speaker: Speaker;
  readonly #state: State;
  readonly #alarms: Alarms;
  readonly #doNotDisturb: DoNotDisturb;
  readonly #events: Events;
  readonly #profile: Profile;
  readonly #log: Logger;

  constructor({ speaker, state, alarms, doNotDisturb, events, profile, log }: ExecutorOptions) {
    this.#speaker = speaker;
    this.#state = state;
    this.#alarms = alarms;
    this.#doNotDisturb = doNotDisturb;
    this.#events = events;
    this.#profile = profile;
    this.#log = log;
  }

  execute(result: JsonObject): Report {
    const plan = planResult(result);
    const report: Report = { funcs: this.#runAll(plan.funcs), said: [] };
    // The result's words would say that the alarm is set.
    const isUntrue = !refusalOf(result) && report.funcs.some((func) => func.status === 'skipped' && isAlarmFunc(func));
    const content =
      isUntrue && plan.content.length > 0 ? [{ speak: { text: ALARM_FAILED[this.#profile.language] } }] : plan.content;
    for (const step of content) {
      if ('emit' in step) this.#events.emit(step.emit);
      else if (!this.#speaker.speech.add(step.speak)) {
        const type = 'text' in step.speak ? 'text' : 'audio';
        this.#events.emit({ event: 'content.skipped', type, reason: 'too much speech is waiting' });
      } else if ('text' in step.speak) report.said.push(step.speak.text);
    }
    return report;
  }

  /** All that the funcs store goes to the disk in one write. Their sounds and events then follow, in order. */
  #runAll(steps: FuncStep[]): FuncOutcome[] {
    const outcomes: FuncOutcome[] = [];
    this.#state.batch(() => {
      const progress = { hasPlayed: false, putNext: 0, volume: this.#speaker.volume, hasEmittedSettings: false };
      for (const step of steps) {
        const name = 'skip' in step ? step.skip : step.run.name;
        let action: Action;
        try {
          action = 'skip' in step ? () => step.reason : this.#store(step.run, progress);
        } catch (error) {
          action = () => messageOf(error);
        }
        this.#state.afterSave(() => {
          const reason = action();
          if (reason) this.#events.emit({ event: 'func.skipped', name, reason });
          outcomes.push(reason ? { name, status: 'skipped', reason } : { name, status: 'done' });
        });
      }
      this.#alarms.followZone();
    });
    return outcomes;
  }

  /** Makes the func's changes to the stored state. Throws the reason if it cannot. */
  #store(func: Func, progress: Progress): Action {
    const speaker = this.#speaker;
    if (isControl(func)) {
      const isNext = func.name === 'linx_enqueue' && func.arguments.next;
      return () => speaker.control(func, isNext && speaker.music.playing ? progress.putNext++ : undefined);
    }
    switch (func.name) {
      case 'linx_play':
        return () => {
          if (progress.hasPlayed) speaker.queue.append(func.arguments);
          else speaker.play(func.arguments);
          progress.hasPlayed = true;
        };
      case 'linx_stop':
        return () => void speaker.stop();
      case 'linx_group': {
        const { id, rejoin = false } = func.arguments;
        return () => (id === null ? void speaker.group.leave() : speaker.join(id, rejoin));
      }
      case 'linx_do_not_disturb':
        this.#doNotDisturb.set(func.arguments.on, func.arguments.seconds);
        return DONE;
      case 'linx_volume':
        return this.#setVolume(func.arguments.level ?? progress.volume + (func.arguments.delta ?? 0), progress);
      case 'change_role':
        return this.#changeRole(func.arguments.role_prompt.trim());
      case 'linx_alarm':
        this.#alarms.followZone();
        this.#alarms.set(func.arguments);
        return DONE;
      case 'linx_alarm_cancel':
        this.#alarms.followZone();
        this.#alarms.cancel(func.arguments.id);
        return DONE;
      case 'linx_alarm_pause':
        this.#alarms.setPaused(func.arguments.id, func.arguments.paused);
        return DONE;
      case 'linx_configure':
        return this.#configure(func.arguments, progress);
      default:
        // A func that is added to src/linx/funcs.ts fails to compile here until it has a case above.
        return func satisfies never;
    }
  }

  #configure(choices: FuncArguments<'linx_configure'>, progress: Progress): Action {
    this.#profile.choose(choices);
    return () => {
      // The profile already holds the result's last choices, so one event tells them all.
      if (progress.hasEmittedSettings) return;
      progress.hasEmittedSettings = true;
      const { language, timeZone: time_zone, wakePhrases: wake_phrases } = this.#profile;
      this.#events.emit({ event: 'settings.changed', language, time_zone, wake_phrases });
    };
  }

  /** A full disk must not keep the speaker loud, so the volume changes even if it cannot be saved. */
  #setVolume(wanted: number, progress: Progress): Action {
    const level = Math.min(100, Math.max(0, Math.round(wanted)));
    if (level === progress.volume) return DONE;
    progress.volume = level;
    try {
      this.#state.save({ volume: level });
    } catch (error) {
      this.#log.warn(`The volume could not be saved: ${messageOf(error)}`);
    }
    return () => {
      this.#speaker.setVolume(level);
      this.#events.emit({ event: 'volume.changed', level });
    };
  }

  /** A role counts as changed only once it would survive a power cut. */
  #changeRole(prompt: string): Action {
    if (prompt === this.#state.saved.role_prompt) return DONE;
    try {
      this.#state.save({ role_prompt: prompt });
    } catch (error) {
      throw new Error(`the role could not be saved: ${messageOf(error)}`);
    }
    return () => void this.#events.emit({ event: 'role.changed', role_prompt: prompt });
  }
}
