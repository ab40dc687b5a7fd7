import { randomBytes, randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { WebSocket } from 'ws';
import type { Mode } from '../../../platform/entries/xiaozhi/messages.ts';
import { type Opus, openOpus } from '../../../platform/providers/board-audio/opus.ts';
import { RATE } from '../../../src/audio/wav.ts';
import type { JsonObject } from '../../../src/base/json.ts';
import { FirmwareTools } from './firmware-tools.ts';

const [FRAME_MS, QUEUE_PACKETS] = [60, 40];
const FRAME_SAMPLES = (RATE * FRAME_MS) / 1000;
/** The firmware's main loop acts on a `tts` message this much after its network task has read it. */
const MAIN_LOOP_MS = 40;

export interface OtaAnswer {
  websocket: { url: string; token: string };
  activation?: { code: string; challenge: string };
}

export interface FakeBoardOptions {
  mac?: string;
  clientId?: string;
  language?: string;
  /** The mode that its wake word and its button start. */
  mode?: Mode;
  /** Takes each packet that it plays, decoded. Without this, none is decoded. */
  onSound?(samples: Int16Array, rate: number): void;
}

let opus: Opus | undefined;

/**
 * A board as the Xiaozhi firmware's application.cc and audio_service.cc describe it. It takes sound only while it is
 * speaking, empties its queue when that begins, drops what its queue cannot hold, and opens its socket only when woken.
 */
export class FakeBoard {
  readonly mac: string;
  readonly tools = new FirmwareTools();
  readonly messages: JsonObject[] = [];
  state: 'idle' | 'listening' | 'speaking' = 'idle';
  /** Packets that were played and that were dropped, and the silences between those that were played. */
  readonly tally = { played: 0, dropped: 0, gapsMs: [] as number[] };
  closedWith: { code: number; reason: string } | undefined;
  socket: WebSocket | undefined;
  readonly #otaUrl: string;
  readonly #options: FakeBoardOptions;
  readonly #headers: Record<string, string>;
  #stored: OtaAnswer['websocket'] | undefined;
  #mode: Mode = 'auto';
  #play: (packet: Buffer) => void = () => {};
  /** When its queue will have been played. Undefined while nothing has come since it began to speak. */
  #playedAt: number | undefined;
  #microphone: NodeJS.Timeout | undefined;
  #voice: Int16Array = new Int16Array();
  #encode: ((samples: Int16Array) => Uint8Array) | undefined;

  constructor(otaUrl: string, options: FakeBoardOptions = {}) {
    this.mac = options.mac ?? `02:${randomBytes(5).toString('hex').match(/../g)?.join(':')}`;
    this.#otaUrl = otaUrl;
    this.#options = options;
    this.#headers = { 'Device-Id': this.mac, 'Client-Id': options.clientId ?? randomUUID() };
  }

  /** What it asks at each start. */
  async check(): Promise<OtaAnswer> {
    const answer = (await (await this.#post('', { version: 2, mac_address: this.mac })).json()) as OtaAnswer;
    this.#stored = answer.websocket;
    return answer;
  }

  async activate(body: JsonObject = {}): Promise<number> {
    return (await this.#post('activate', body)).status;
  }

  async connect(): Promise<void> {
    if (this.socket) return;
    const headers = { ...this.#headers, Authorization: `Bearer ${this.#stored?.token}`, 'Protocol-Version': '1' };
    const socket = new WebSocket(this.#stored?.url ?? '', { headers });
    await once(socket, 'open');
    this.socket = socket;
    this.closedWith = undefined;
    socket.on('close', (code, reason) => {
      this.closedWith = { code, reason: String(reason) };
      this.socket = undefined;
      this.#enter('idle');
    });
    socket.on('message', (data: Buffer, isBinary) =>
      isBinary ? this.#queue(data) : this.#read(JSON.parse(String(data))),
    );
    const audio_params = { format: 'opus', sample_rate: RATE, channels: 1, frame_duration: FRAME_MS };
    this.send({ type: 'hello', version: 1, features: { mcp: true }, transport: 'websocket', audio_params });
    await once(socket, 'message');
  }

  send(message: JsonObject): void {
    this.socket?.send(JSON.stringify(message));
  }

  /** It has heard its wake word, which sounded like `sound`. */
  async wake(word: string, sound: Int16Array): Promise<void> {
    if (this.state === 'idle') {
      await this.connect();
      for (let at = 0; at < sound.length; at += FRAME_SAMPLES) this.#sendSound(sound.subarray(at));
      this.send({ type: 'listen', state: 'detect', text: word });
    } else this.send({ type: 'abort', reason: 'wake_word_detected' });
    this.#mode = this.#options.mode ?? 'auto';
    this.#stopMicrophone();
    this.#enter('listening');
  }

  /** The button that begins a conversation, interrupts it, and ends it. */
  async toggle(): Promise<void> {
    if (this.state === 'speaking') return this.send({ type: 'abort' });
    if (this.state === 'listening') return this.socket?.close();
    await this.connect();
    this.#mode = this.#options.mode ?? 'auto';
    this.#enter('listening');
  }

  /** The button that is held down while the user speaks. */
  async hold(): Promise<void> {
    await this.connect();
    if (this.state === 'speaking') this.send({ type: 'abort' });
    this.#mode = 'manual';
    this.#enter('listening');
  }

  release(): void {
    this.send({ type: 'listen', state: 'stop' });
    this.#enter('idle');
  }

  /** Its microphone hears these samples next, in real time. */
  hear(samples: Int16Array): void {
    this.#voice = samples;
  }

  get hasHeardAll(): boolean {
    return this.#voice.length === 0;
  }

  #post(path: string, body: JsonObject): Promise<Response> {
    const headers = {
      ...this.#headers,
      'Activation-Version': '1',
      'Accept-Language': this.#options.language ?? 'en-US',
    };
    return fetch(`${this.#otaUrl}${path}`, { method: 'POST', headers, body: JSON.stringify(body) });
  }

  #read(message: JsonObject): void {
    this.messages.push(message);
    if (message.type === 'hello') this.#openLoudspeaker(message.audio_params as { sample_rate: number });
    const payload = message.type === 'mcp' && this.tools.answer(message.payload as { method: string });
    if (payload) this.send({ type: 'mcp', payload });
    if (message.type !== 'tts') return;
    setTimeout(() => {
      if (message.state === 'start' && this.socket) this.#enter('speaking');
      if (message.state === 'stop' && this.state === 'speaking')
        this.#enter(this.#mode === 'manual' ? 'idle' : 'listening');
    }, MAIN_LOOP_MS);
  }

  #openLoudspeaker({ sample_rate: rate }: { sample_rate: number }): void {
    const { onSound } = this.#options;
    if (!onSound) return;
    opus ??= openOpus();
    const decode = opus.decoder(rate);
    this.#play = (packet) => onSound(decode(packet), rate);
  }

  #queue(packet: Buffer): void {
    const now = performance.now();
    const playedAt = this.#playedAt ?? now;
    if (this.state !== 'speaking' || playedAt - now >= QUEUE_PACKETS * FRAME_MS) {
      this.tally.dropped++;
      return;
    }
    if (playedAt < now) this.tally.gapsMs.push(now - playedAt);
    this.#playedAt = Math.max(playedAt, now) + FRAME_MS;
    this.tally.played++;
    this.#play(packet);
  }

  #enter(state: FakeBoard['state']): void {
    this.state = state;
    if (state === 'speaking') this.#playedAt = undefined;
    if (state === 'idle' || (state === 'speaking' && this.#mode !== 'realtime')) this.#stopMicrophone();
    if (state !== 'listening' || this.#microphone) return;
    this.send({ type: 'listen', state: 'start', mode: this.#mode });
    this.#microphone = setInterval(() => {
      this.#sendSound(this.#voice);
      this.#voice = this.#voice.subarray(FRAME_SAMPLES);
    }, FRAME_MS);
  }

  #stopMicrophone(): void {
    clearInterval(this.#microphone);
    this.#microphone = undefined;
  }

  /** Sends the first frame of these samples, filled up with silence. */
  #sendSound(samples: Int16Array): void {
    const frame = new Int16Array(FRAME_SAMPLES);
    frame.set(samples.subarray(0, FRAME_SAMPLES));
    opus ??= openOpus();
    this.#encode ??= opus.encoder(RATE);
    this.socket?.send(this.#encode(frame));
  }
}
