import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { RATE } from '../../src/audio/wav.ts';

const RAW = ['--raw', '--format=s16le', `--rate=${RATE}`, '--channels=1'];
const AHEAD_MS = 100;

/** A loudspeaker and a microphone with no sound card: a private PulseAudio with two null sinks, `spk` and `mic`. */
export class Rig {
  /** Programs that run with this play into `spk`, and record from `mic` through ALSA. */
  readonly env: { PULSE_SERVER: string; ALSA_CONFIG_PATH: string };
  /** With this `env` they see no sound server, as in a service. ALSA's device `card` is then both ends of the rig. */
  readonly asCard: Pick<Rig, 'env'>;
  readonly #dir: string;
  readonly #children = new Set<ChildProcess>();

  constructor(dir: string) {
    this.#dir = dir;
    this.env = { PULSE_SERVER: `unix:${join(dir, 'socket')}`, ALSA_CONFIG_PATH: join(dir, 'alsa.conf') };
    this.asCard = { env: { ...this.env, PULSE_SERVER: '' } };
  }

  async start(): Promise<void> {
    const socket = join(this.#dir, 'socket');
    const devices = ['default', 'card'].map((name) => `pcm.${name} { type pulse server "${this.env.PULSE_SERVER}" }\n`);
    writeFileSync(this.env.ALSA_CONFIG_PATH, devices.join(''));
    const script = [
      ...['spk', 'mic'].map((sink) => `load-module module-null-sink sink_name=${sink} norewinds=1`),
      'set-default-sink spk',
      'set-default-source mic.monitor',
      `load-module module-native-protocol-unix socket=${socket} auth-anonymous=1`,
    ];
    writeFileSync(join(this.#dir, 'rig.pa'), `${script.join('\n')}\n`);
    const flags = ['-n', '--daemonize=no', '--exit-idle-time=-1', '--disable-shm=yes', '-F', join(this.#dir, 'rig.pa')];
    const daemon = this.#run('pulseaudio', flags);
    process.once('exit', this.#kill);
    while (!existsSync(socket)) {
      if (!this.#children.has(daemon)) throw new Error('pulseaudio did not start');
      await sleep(10);
    }
  }

  /** Gives what sounds there, in real time, as 16-bit samples. */
  listen(sink: 'spk' | 'mic', onAudio: (chunk: Buffer) => void, chunkMs: number = 10): void {
    this.#run('parec', ['-d', `${sink}.monitor`, ...RAW, `--latency-msec=${chunkMs}`]).stdout?.on('data', onAudio);
  }

  /** Resolves when the microphone has heard all of it. */
  async speak(samples: Int16Array): Promise<void> {
    const player = this.#run('pacat', ['-d', 'mic', ...RAW, '--latency-msec=200']);
    player.stdin?.on('error', () => {}).end(new Uint8Array(samples.buffer));
    await once(player, 'close');
  }

  /** Gives a function that feeds the microphone without a break, as long as it is called in real time. */
  microphone(): (samples: Int16Array) => void {
    const input = this.#run('pacat', ['-d', 'mic', ...RAW, '--latency-msec=60']).stdin?.on('error', () => {});
    let dueAt = 0;
    return (samples) => {
      const now = performance.now();
      // After a stall, what has piled up is dropped, or the microphone would lag for ever.
      if (dueAt > now + 2 * AHEAD_MS) return;
      // Some silence goes ahead, so that a late call finds the microphone still supplied.
      const ahead = new Int16Array(dueAt < now ? (AHEAD_MS * RATE) / 1000 : 0);
      dueAt = Math.max(dueAt, now) + ((ahead.length + samples.length) * 1000) / RATE;
      input?.write(Buffer.concat([ahead, samples].map(({ buffer }) => new Uint8Array(buffer))));
    };
  }

  /** Lets the microphone hear the loudspeaker, as it does in a room. */
  async connectEcho(): Promise<void> {
    const loopback = ['module-loopback', 'source=spk.monitor', 'sink=mic', 'latency_msec=60', 'adjust_time=0'];
    await once(this.#run('pactl', ['load-module', ...loopback]), 'close');
  }

  async close(): Promise<void> {
    process.off('exit', this.#kill);
    await Promise.all([...this.#children].map((child) => child.kill('SIGKILL') && once(child, 'close')));
  }

  readonly #kill = (): void => {
    for (const child of this.#children) child.kill('SIGKILL');
  };

  #run(program: string, args: string[]): ChildProcess {
    const env = { PATH: process.env.PATH, HOME: this.#dir, XDG_RUNTIME_DIR: this.#dir, ...this.env };
    const child = spawn(program, args, { env, stdio: ['pipe', 'pipe', 'ignore'] });
    this.#children.add(child.on('close', () => this.#children.delete(child)));
    return child;
  }
}
