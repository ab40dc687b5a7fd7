import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { RATE } from '../../src/audio/wav.ts';
import { SupervisedProcess } from '../../src/base/supervised-process.ts';
import { hasSoundServer, outputOf } from './cards.ts';

const OPTIONS = [
  ...['-n', '--daemonize=no', '--use-pid-file=no', '--exit-idle-time=-1', '--log-level=error', '--log-target=stderr'],
  ...['--disable-shm=yes', '--realtime=no', '--high-priority=no', '--resample-method=speex-float-3'],
];
const MONITOR = ['--raw', '--format=s16le', '--channels=1', `--rate=${RATE}`, '--latency-msec=64'];
const CHECK_MS = 3000;

export interface PlaybackListener {
  /** All that is being played, as mono 16-bit samples, cut anywhere. It flows in silence too. */
  onAudio(chunk: Buffer): void;
  onFailure(cause: string): void;
}

/**
 * Tells what the loudspeaker is playing, which a sound card cannot. A desktop's sound server knows. Where there is none,
 * as in a service, this runs a PulseAudio of its own between the players and the card.
 */
export class SoundServer {
  readonly #speaker: string | undefined;
  readonly #server: SupervisedProcess;
  readonly #monitor: SupervisedProcess;
  #listener: PlaybackListener | undefined;
  #dir: string | undefined;
  /** The ALSA device that our own server was last started on. */
  #card: string | undefined;
  #isUp = false;
  #isMonitoring = false;
  /** Another card is now the better one. */
  #isOutdated = false;
  #isClosed = false;

  /** `speaker` is `--speaker`. */
  constructor(speaker: string | undefined) {
    this.#speaker = speaker;
    this.#server = new SupervisedProcess({
      name: 'pulseaudio',
      aptPackage: 'pulseaudio',
      quietMs: 5 * CHECK_MS,
      launch: () => this.#launchServer(),
      onOutput: (chunk) => this.#onAnswer(chunk.toString()),
      onFailure: (cause) => {
        this.#isUp = false;
        void this.#monitor.stop();
        this.#listener?.onFailure(cause);
      },
    });
    this.#monitor = new SupervisedProcess({
      name: 'parec',
      aptPackage: 'pulseaudio-utils',
      quietMs: 5000,
      launch: () => this.#launchMonitor(),
      onOutput: (chunk) => this.#listener?.onAudio(chunk),
      onFailure: (cause) => this.#listener?.onFailure(cause),
    });
  }

  /** The address of our own server, if a player is to play through it now. Otherwise it plays as if there were none. */
  address(): string | undefined {
    this.#isOutdated = this.#isUp && this.#card !== this.#wantedCard();
    return this.#isUp && !this.#isOutdated ? this.#address : undefined;
  }

  /** Starts our own server, unless the desktop's will do. `listener` gets audio only while the monitor runs. */
  start(listener: PlaybackListener): void {
    this.#listener = listener;
    if (!this.#isClosed && !this.#isDesktops()) this.#server.start();
  }

  /** While it runs, the card is kept awake. */
  startMonitor(): void {
    this.#isMonitoring = !this.#isClosed;
    if (this.#isMonitoring && (this.#isUp || this.#isDesktops())) this.#monitor.start();
  }

  async stopMonitor(): Promise<void> {
    this.#isMonitoring = false;
    await this.#monitor.stop();
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    this.#isUp = false;
    await Promise.all([this.stopMonitor(), this.#server.stop()]);
    if (this.#dir) rmSync(this.#dir, { recursive: true, force: true });
  }

  get #address(): string {
    return `unix:${join(this.#dir ?? '', 'socket')}`;
  }

  #isDesktops(): boolean {
    return hasSoundServer() && (this.#speaker ?? 'default') === 'default';
  }

  #wantedCard(): string {
    return outputOf(this.#speaker) ?? 'default';
  }

  /** Its command line answers `list-sinks` only once the modules before it have loaded. */
  #onAnswer(text: string): void {
    // The server outlives a card that was unplugged, but never opens it again. A better card waits for silence.
    if (/^0 sink/m.test(text) || (this.#isOutdated && text.includes('state: SUSPENDED'))) {
      this.#restart();
      return;
    }
    if (this.#isUp) return;
    this.#isUp = true;
    if (this.#isMonitoring) this.#monitor.start();
  }

  #restart(): void {
    this.#isUp = false;
    this.#isOutdated = false;
    void Promise.all([this.#monitor.stop(), this.#server.stop()]).then(() => this.#isClosed || this.#server.start());
  }

  #launchServer(): ChildProcessWithoutNullStreams {
    // Only this account can enter the folder, which is why the socket asks for no password.
    this.#dir ??= mkdtempSync(join(tmpdir(), 'linx-sound-'));
    this.#card = this.#wantedCard();
    const modules = [
      `module-alsa-sink sink_name=speaker device=${quoted(this.#card)}`,
      `module-native-protocol-unix auth-anonymous=1 auth-cookie-enabled=0 socket=${quoted(join(this.#dir, 'socket'))}`,
      'module-suspend-on-idle timeout=1',
      // So that it ends with the device, however that ends.
      'module-cli exit_on_eof=1',
    ];
    const server = spawn('pulseaudio', [...OPTIONS, ...modules.map((module) => `--load=${module}`)], {
      env: this.#env(),
    });
    const ask = (): boolean => server.stdin.write('list-sinks\n');
    const timer = setInterval(ask, CHECK_MS);
    server.stdin.on('error', () => {});
    server.on('close', () => clearInterval(timer));
    ask();
    return server;
  }

  #launchMonitor(): ChildProcessWithoutNullStreams {
    if (!this.#isUp) return spawn('parec', [...MONITOR, '--device=@DEFAULT_MONITOR@']);
    return spawn('parec', [...MONITOR, '--device=speaker.monitor', `--server=${this.#address}`], { env: this.#env() });
  }

  /** It keeps PulseAudio away from the account's own settings and session. */
  #env(): NodeJS.ProcessEnv {
    const { PATH, ALSA_CONFIG_PATH, HOME = this.#dir } = process.env;
    const own = this.#dir;
    return { PATH, ALSA_CONFIG_PATH, HOME, XDG_CONFIG_HOME: own, PULSE_RUNTIME_PATH: own, PULSE_STATE_PATH: own };
  }
}

/** A value for a module's arguments. */
function quoted(value: string): string {
  return `'${value.replace(/['\\]/g, '\\$&').replace(/[\r\n]/g, ' ')}'`;
}
