// The funcs that act on the queue that is playing, whether that is a speaker's own or its group's.
import type { Func, FuncName } from '../linx/funcs.ts';
import type { Queue } from './queue.ts';

const CONTROLS = [
  ...(['linx_pause', 'linx_resume', 'linx_next', 'linx_previous', 'linx_enqueue'] as const),
  ...(['linx_seek', 'linx_repeat', 'linx_shuffle', 'linx_speed', 'linx_sleep'] as const),
] satisfies FuncName[];

export type Control = Extract<Func, { name: (typeof CONTROLS)[number] }>;

export function isControl(func: Func): func is Control {
  return CONTROLS.some((name) => name === func.name);
}

/** Gives the reason if it was not done. `ahead` is how many of the waiting tracks stay ahead of an enqueued one. */
export function control(queue: Queue, func: Control, ahead?: number): string | undefined {
  if (func.name !== 'linx_enqueue') return act(queue, func) ? undefined : 'nothing is playing';
  return queue.enqueue(func.arguments, ahead) ? undefined : 'the queue is full';
}

function act(queue: Queue, func: Exclude<Control, { name: 'linx_enqueue' }>): boolean {
  switch (func.name) {
    case 'linx_pause':
    case 'linx_resume':
      return queue.setPaused(func.name === 'linx_pause');
    case 'linx_next':
      return queue.next();
    case 'linx_previous':
      return queue.previous();
    case 'linx_seek': {
      const { seconds, position = 0 } = func.arguments;
      return queue.seek(seconds ?? position, seconds === undefined ? 'absolute' : 'relative');
    }
    case 'linx_repeat':
      return queue.setRepeat(func.arguments.mode);
    case 'linx_shuffle':
      return queue.shuffle();
    case 'linx_speed':
      return queue.setSpeed(func.arguments.speed);
    case 'linx_sleep':
      queue.sleepIn(func.arguments.seconds);
      return true;
  }
}
