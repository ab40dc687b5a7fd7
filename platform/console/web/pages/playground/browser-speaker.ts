import './without-eval.ts';
import { messageOf } from '../../../../../src/base/errors.ts';
import { isObject, type JsonObject } from '../../../../../src/base/json.ts';
import { systemTimeZone } from '../../../../../src/linx/alarms.ts';
import { blocksOf, type Func, funcsOf } from '../../../../../src/linx/funcs.ts';
import type { DeviceState, FuncOutcome, Report } from '../../../../../src/linx/protocol.ts';
import type { Speaker } from '../../../../../src/linx/speaker.ts';
import { control, isControl } from '../../../../../src/playback/controls.ts';
import { planFunc } from '../../../../../src/playback/plan.ts';
import { Queue } from '../../../../../src/playback/queue.ts';
import { textOf } from '../../format.ts';
import { language } from '../../preferences.ts';
import { AudioPlayer } from './audio-player.ts';
import { BrowserAlarms } from './browser-alarms.ts';
import { Voice } from './voice.ts';

/** The share of its volume level that music keeps while a reply is spoken. */
const DUCKED = 0.5;
export const NEEDS_REAL_SPEAKER = 'only a real speaker can';

/** The browser as a speaker, with the same queue and the same reading of funcs as a device. */
export class BrowserSpeaker implements Speaker {
  readonly voice: Voice;
  readonly queue: Queue;
  readonly alarms: BrowserAlarms;
  readonly #player = new AudioPlayer();
  readonly #onChange: () => void;
  #volume = 70;
  #role = '';

  constructor(agentId: string, onChange: () => void) {
    this.#onChange = onChange;
    this.voice = new Voice(agentId, () => this.#applyVolume());
    this.queue = new Queue(this.#player, { onEvent: onChange });
    this.alarms = new BrowserAlarms(onChange, (words) => this.voice.say(words));
  }

  get state(): DeviceState {
    return {
      ...this.queue.state,
      volume: this.#volume,
      role_prompt: this.#role,
      language: language(),
      time_zone: systemTimeZone(),
      alarms: this.alarms.pending,
      rung: this.alarms.rung,
    };
  }

  /** The funcs have run when this returns. The result's text and audio blocks go on sounding after that. */
  async push(result: JsonObject): Promise<Report> {
    const progress = { hasPlayed: false, putNext: 0 };
    const funcs = funcsOf(result).map((entry): FuncOutcome => {
      const step = planFunc(entry);
      if ('skip' in step) return { name: step.skip, status: 'skipped', reason: step.reason };
      try {
        this.#run(step.run, progress);
        return { name: step.run.name, status: 'done' };
      } catch (error) {
        return { name: step.run.name, status: 'skipped', reason: messageOf(error) };
      }
    });
    const said: string[] = [];
    for (const { type, text, mimeType, data } of blocksOf(result).filter(isObject)) {
      if (type === 'audio') this.voice.play({ mime_type: textOf(mimeType), audio: textOf(data) });
      if (type !== 'text') continue;
      said.push(textOf(text));
      this.voice.say(textOf(text));
    }
    this.#applyVolume();
    this.#onChange();
    return { funcs, said };
  }

  /** Throws the reason if the func is not done. */
  #run(func: Func, progress: { hasPlayed: boolean; putNext: number }): void {
    const { queue, alarms } = this;
    if (isControl(func)) {
      const isNext = func.name === 'linx_enqueue' && func.arguments.next && queue.playing;
      const reason = control(queue, func, isNext ? progress.putNext++ : undefined);
      if (reason) throw new Error(reason);
      return;
    }
    switch (func.name) {
      case 'linx_play':
        if (progress.hasPlayed) queue.append(func.arguments);
        else queue.replace(func.arguments);
        progress.hasPlayed = true;
        break;
      case 'linx_stop':
        queue.stop();
        this.voice.stop();
        alarms.silence();
        break;
      case 'linx_volume':
        this.#volume = Math.min(
          100,
          Math.max(0, Math.round(func.arguments.level ?? this.#volume + (func.arguments.delta ?? 0))),
        );
        break;
      case 'change_role':
        this.#role = func.arguments.role_prompt.trim();
        break;
      case 'linx_alarm':
        alarms.set(func.arguments);
        break;
      case 'linx_alarm_cancel':
        alarms.cancel(func.arguments.id);
        break;
      case 'linx_alarm_pause':
        alarms.setPaused(func.arguments.id, func.arguments.paused);
        break;
      default:
        throw new Error(NEEDS_REAL_SPEAKER);
    }
  }

  #applyVolume(): void {
    this.voice.setVolume(this.#volume);
    this.#player.setVolume(this.#volume * (this.voice.isSounding ? DUCKED : 1));
  }
}
