import { messageOf } from '../../../src/base/errors.ts';
import type { Logger } from '../../../src/base/log.ts';
import type { Frame } from '../../../src/listening/ring-buffer.ts';
import { type ModelsPlace, modelPath, VAD } from '../../../src/speech/catalog.ts';
import { Helper } from '../../../src/speech/helper.ts';
import { isInstalled } from '../../../src/speech/installed.ts';
import type { BoardAudioApi, Codec } from './helper-main.ts';

const CALL_MS = 30_000;

/** One connection's audio, both ways. */
export interface AudioStream {
  encode(samples: Int16Array): Promise<Uint8Array>;
  /** Rejects for a packet that cannot be decoded. Each call must wait for the one before. */
  hear(packet: Uint8Array): Promise<Frame[]>;
  close(): void;
}

/** The helper process that all boards share. It starts with the first of them, and again if it dies. */
export class BoardAudio {
  readonly #place: ModelsPlace;
  readonly #log: Logger;
  #running: { helper: Helper<BoardAudioApi>; ready: Promise<void> } | undefined;
  #lastId = 0;

  constructor(place: ModelsPlace, log: Logger) {
    this.#place = place;
    this.#log = log;
  }

  async open(codec: Codec, rate: number): Promise<AudioStream> {
    this.#running ??= this.#start();
    const [{ helper, ready }, id] = [this.#running, ++this.#lastId];
    await ready;
    await helper.call(CALL_MS, 'open', id, codec, rate);
    return {
      encode: (samples) => helper.call(CALL_MS, 'encode', id, samples),
      hear: (packet) => helper.call(CALL_MS, 'hear', id, packet),
      close: () => void helper.call(CALL_MS, 'close', id).catch(() => {}),
    };
  }

  async close(): Promise<void> {
    await this.#running?.helper.end('the platform is stopping');
  }

  #start(): { helper: Helper<BoardAudioApi>; ready: Promise<void> } {
    const helper = new Helper<BoardAudioApi>('#board-audio');
    void helper.exited.then(() => (this.#running = undefined));
    const loaded = isInstalled(VAD, this.#place)
      ? helper.call(CALL_MS, 'openVad', modelPath(VAD, this.#place))
      : Promise.reject(new Error(`${VAD} is missing: run "linx-platform models pull"`));
    const warn = (error: unknown): void =>
      this.#log.warn(`The end of a board's request is told by loudness, which noise misleads (${messageOf(error)}).`);
    return { helper, ready: loaded.catch(warn) };
  }
}
