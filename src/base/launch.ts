import { type ChildProcess, type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { subscribe, unsubscribe } from 'node:diagnostics_channel';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { codeOf } from './errors.ts';

export type Launch<Child> = { child: Child; failure?: undefined } | { child?: undefined; failure: Promise<unknown> };

/**
 * Gives the child that `start` spawns, or else the promise of why there is none. Node tells that in three ways: it throws
 * when memory has run out, emits an error later for a missing program, and with no file descriptors left does the
 * latter on a child that has no pipes.
 */
export function tryLaunch<Child extends ChildProcess>(start: () => Child): Launch<Child> {
  // A library that trips over the missing pipes never hands its child over, and that child's error would end us.
  let child: Child | undefined;
  const note = (message: unknown): void => {
    child = (message as { process: Child }).process;
  };
  subscribe('child_process', note);
  try {
    child = start();
    if (child.pid !== undefined) return { child };
  } catch (error) {
    // An error from Node's own spawn has a code, and no 'error' event follows it.
    if (!child || codeOf(error)) return { failure: Promise.resolve(error) };
  } finally {
    unsubscribe('child_process', note);
  }
  // The library's own 'close' listener would throw on the missing streams.
  child.removeAllListeners('close');
  return { failure: once(child, 'error').then(([error]) => error) };
}

export function isOnPath(program: string): boolean {
  return (process.env.PATH ?? '').split(delimiter).some((dir) => dir && existsSync(join(dir, program)));
}

/** For a program that would outlive us if we were killed. Linux ends it with us. */
export function spawnTied(program: string, args: string[], env: NodeJS.ProcessEnv): ChildProcessWithoutNullStreams {
  return spawn('setpriv', ['--pdeathsig', 'KILL', program, ...args], { env });
}
