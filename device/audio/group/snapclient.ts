import type { ChildProcessWithoutNullStreams } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { type AddressInfo, createServer, type Socket } from 'node:net';
import { type Duplex, pipeline } from 'node:stream';
import { spawnTied } from '../../../src/base/launch.ts';
import type { Logger } from '../../../src/base/log.ts';
import { SupervisedProcess } from '../../../src/base/supervised-process.ts';
import { hasSoundServer, outputOf } from '../cards.ts';
import type { SoundServer } from '../sound-server.ts';
import { VolumeSetter } from './volume-setter.ts';

export interface Output {
  /** `--speaker`. */
  speaker: string | undefined;
  soundServer: SoundServer;
}

/**
 * Runs Snapcast's client, which keeps its sound in step with the other members'. It knows neither TLS nor tokens, so it
 * is given a port on loopback that leads to the platform.
 */
export class Snapclient {
  readonly #output: Output;
  readonly #process: SupervisedProcess;
  readonly #server = createServer({ noDelay: true }, (socket) => this.#relay(socket));
  readonly #dial: () => Duplex;
  #connection: { socket: Socket; setter: VolumeSetter } | undefined;
  #volume = 0;

  constructor(output: Output, dial: () => Duplex, log: Logger) {
    let told = '';
    const onFailure = (cause: string): void => {
      if (cause !== told) log.warn(`The group's music cannot be played here: ${cause}. Trying again.`);
      told = cause;
    };
    this.#output = output;
    this.#dial = dial;
    this.#process = new SupervisedProcess({
      name: 'snapclient',
      aptPackage: 'util-linux',
      launch: () => this.#launch(),
      onOutput: () => {},
      onFailure,
    });
    this.#server.on('error', ({ message }) => onFailure(message)).listen(0, '127.0.0.1', () => this.#process.start());
  }

  setVolume(level: number): void {
    this.#volume = level;
    this.#connection?.setter.setVolume(level);
  }

  async close(): Promise<void> {
    this.#server.close();
    this.#connection?.socket.destroy();
    await this.#process.stop();
  }

  #relay(socket: Socket): void {
    const setter = new VolumeSetter(this.#volume);
    const platform = this.#dial();
    this.#connection?.socket.destroy();
    this.#connection = { socket, setter };
    socket.pipe(platform);
    socket.on('close', () => platform.destroy());
    pipeline(platform, setter, socket, () => socket.destroy());
  }

  #launch(): ChildProcessWithoutNullStreams {
    const { speaker, soundServer } = this.#output;
    const [own, card] = [soundServer.address(), outputOf(speaker)];
    const player = own
      ? [`--player=pulse:server=${own}`]
      : !card && hasSoundServer()
        ? ['--player=pulse']
        : ['--player=alsa', `--soundcard=${card ?? 'default'}`];
    const { port } = this.#server.address() as AddressInfo;
    // `poly` makes its volume cubic, as mpv's is.
    const options = [`--hostID=${randomUUID()}`, '--mixer=software:poly', '--logsink=stderr', '--logfilter=*:error'];
    return spawnTied('snapclient', ['--host=127.0.0.1', `--port=${port}`, ...player, ...options], process.env);
  }
}
