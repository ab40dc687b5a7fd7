import type { ChildProcess, StdioOptions } from 'node:child_process';
import { createInterface } from 'node:readline';
import type { Duplex } from 'node:stream';
import playSound from 'play-sound';
import { codeOf, messageOf } from '../../src/base/errors.ts';
import { isObject, type JsonObject, parseJson } from '../../src/base/json.ts';
import { tryLaunch } from '../../src/base/launch.ts';
import { outputOf } from './cards.ts';

/** An mpv that owes an answer for this long is hung, and is killed. Its start on a cold Pi gets longer. */
const ANSWER_MS = 3000;
const FIRST_ANSWER_MS = 20_000;
/** It is asked something this often, so that one which hangs while idle is replaced before it is needed. */
const CHECK_MS = 10_000;

const OPTIONS = [
  '--no-config',
  '--no-video',
  '--no-terminal',
  '--ytdl=no',
  '--load-scripts=no',
  // Each built-in script has a Lua of its own.
  ...['osc', 'load-stats-overlay', 'load-osd-console', 'load-auto-profiles'].map((script) => `--${script}=no`),
  '--audio-client-name=linxbox',
  '--tls-verify=yes',
  '--network-timeout=30',
  // FFmpeg searches a WAV file for DTS, which took a third of the time to the first sound. This much still finds it.
  '--demuxer-lavf-o=max_probe_packets=8',
  // Holds a whole song, so that it outlasts a restart of the platform, and still suits a 512 MB board.
  '--demuxer-max-bytes=16MiB',
  '--demuxer-max-back-bytes=1MiB',
  '--prefetch-playlist=yes',
  // Stations name their songs in any encoding.
  '--metadata-codepage=auto',
];

/** Asked for each track, since a card may have been plugged in since the last. */
export function audioDevice(speaker: string | undefined): string {
  const output = outputOf(speaker);
  return output ? `alsa/${output}` : 'auto';
}

/** Launches mpv with our options. `last` is its last argument, and never comes from a server. */
export function launchMpv(last: string, options: string[], stdio: StdioOptions): ChildProcess {
  const env = {
    ...process.env,
    // Makes glibc give freed buffers back: a third less memory while playing.
    MALLOC_MMAP_THRESHOLD_: '131072',
    no_proxy: [process.env.no_proxy, '127.0.0.1', 'localhost'].filter(Boolean).join(),
  };
  const launch = { mpv: [...OPTIONS, ...options], env };
  // play-sound sets `stdio` to 'ignore', which would cut off the IPC channel. This setter lets it try.
  Object.defineProperty(launch, 'stdio', { enumerable: true, get: () => stdio, set: () => {} });
  return playSound({ player: 'mpv' }).play(last, launch);
}

export function startFault(error: unknown): string {
  return codeOf(error) === 'ENOENT' ? 'mpv is not installed' : `mpv cannot be started (${messageOf(error)})`;
}

export interface MpvListener {
  event(event: JsonObject): void;
  exited(cause: string): void;
}

/**
 * One idle mpv and its JSON IPC. The channel is a socket that mpv inherits, not a path: nobody else can reach it, and
 * mpv quits when it closes, so a device that is killed leaves no music behind.
 */
export class MpvProcess {
  readonly exited: Promise<void>;
  readonly #child: ChildProcess | undefined;
  readonly #channel: Duplex | undefined;
  readonly #waiting = new Map<number, { onAnswer?: (answer: JsonObject) => void; deadline: NodeJS.Timeout }>();
  #nextId = 1;
  #hasAnswered = false;
  #killedFor: string | undefined;

  constructor(listener: MpvListener) {
    const { child, failure } = tryLaunch(() =>
      launchMpv('--idle=yes', ['--input-ipc-client=fd://3'], ['ignore', 'ignore', 'ignore', 'pipe']),
    );
    this.#child = child;
    this.#channel = child?.stdio[3] as Duplex | undefined;
    const checks = setInterval(() => this.send(['get_version']), CHECK_MS).unref();
    this.exited = (child ? this.#watch(child, listener) : failure.then(startFault)).then((cause) => {
      clearInterval(checks);
      for (const { deadline } of this.#waiting.values()) clearTimeout(deadline);
      this.#channel?.destroy();
      listener.exited(cause);
    });
  }

  /** `onAnswer` is a callback so that it runs in order with the events around it. */
  send(command: (string | number | boolean)[] | JsonObject, onAnswer?: (answer: JsonObject) => void): void {
    const id = this.#nextId++;
    const deadline = setTimeout(
      () => this.kill('mpv stopped answering'),
      this.#hasAnswered ? ANSWER_MS : FIRST_ANSWER_MS,
    );
    this.#waiting.set(id, { onAnswer, deadline });
    this.#channel?.write(`${JSON.stringify({ command, request_id: id })}\n`);
  }

  /** Calls back when it has answered, or has gone. */
  ping(done: (outcome: unknown) => void): void {
    if (!this.#child) void this.exited.then(done);
    this.#child?.once('exit', done);
    this.send(['get_version'], (answer) => {
      this.#child?.off('exit', done);
      done(answer);
    });
  }

  kill(cause: string): void {
    this.#killedFor ??= cause;
    this.#child?.kill('SIGKILL');
  }

  /** Gives the cause of its end. */
  #watch(child: ChildProcess, listener: MpvListener): Promise<string> {
    // A broken channel means a dead mpv, which 'exit' reports.
    const input = (this.#channel as Duplex).on('error', () => {});
    createInterface({ input })
      .on('error', () => {})
      .on('line', (line) => this.#read(line, listener));
    return new Promise((resolve) => {
      child.on('error', (error) => resolve(messageOf(error)));
      child.on('exit', (code, signal) => resolve(this.#killedFor ?? `mpv died (${signal ?? `exit code ${code}`})`));
    });
  }

  #read(line: string, listener: MpvListener): void {
    const message = parseJson(line);
    if (!isObject(message)) return;
    if (message.event) {
      listener.event(message);
      return;
    }
    const id = Number(message.request_id);
    const waiting = this.#waiting.get(id);
    this.#waiting.delete(id);
    this.#hasAnswered = true;
    clearTimeout(waiting?.deadline);
    waiting?.onAnswer?.(message);
  }
}
