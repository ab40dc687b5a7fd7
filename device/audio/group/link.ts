import { createWebSocketStream, WebSocket } from 'ws';
import { backoffMs } from '../../../src/base/backoff.ts';
import { parseJson } from '../../../src/base/json.ts';
import type { Logger } from '../../../src/base/log.ts';
import { musicState } from '../../../src/linx/protocol.ts';
import { PinnedAgent } from '../../../src/mcp/client/pinned.ts';
import {
  type Channel,
  GROUP_PATH,
  GROUP_PING_MS,
  type GroupNews,
  type GroupRequest,
  OVER,
} from '../../../src/playback/group.ts';
import { type Output, Snapclient } from './snapclient.ts';

const DIAL_MS = 10_000;
const MAX_MESSAGE_BYTES = 1 << 20;
/** A member that cannot get back in this time gives up. */
const GIVE_UP_MS = 10 * 60_000;

export interface PlatformAccess {
  readonly address: { base: string; pin?: string } | undefined;
  readonly headers: Record<string, string>;
}

interface GroupListener {
  onNews(news: GroupNews): void;
  onOver(): void;
}

/** A member's connections to its group: one for the queue, and one that carries Snapcast's stream. */
export class GroupLink {
  readonly #id: string;
  readonly #access: PlatformAccess;
  readonly #listener: GroupListener;
  readonly #log: Logger;
  readonly #snapclient: Snapclient | undefined;
  #socket: WebSocket;
  #unsent: GroupRequest[] = [];
  #heardAt = performance.now();
  #failures = 0;
  #timer: NodeJS.Timeout | undefined;
  #isClosed = false;

  constructor(
    id: string,
    { access, output, log }: { access: PlatformAccess; output: Output | undefined; log: Logger },
    listener: GroupListener,
  ) {
    this.#id = id;
    this.#access = access;
    this.#listener = listener;
    this.#log = log;
    this.#snapclient = output && new Snapclient(output, () => createWebSocketStream(this.#dial('audio')), log);
    this.#socket = this.#connect();
  }

  send(request: GroupRequest): void {
    if (this.#socket.readyState === WebSocket.OPEN) this.#socket.send(JSON.stringify(request));
    else if (this.#socket.readyState === WebSocket.CONNECTING) this.#unsent.push(request);
  }

  setVolume(level: number): void {
    this.#snapclient?.setVolume(level);
  }

  /** A socket that is still being dialled delivers what waits for it, which may be the news of this. */
  async close(): Promise<void> {
    this.#isClosed = true;
    clearTimeout(this.#timer);
    if (this.#unsent.length === 0) this.#socket.close();
    await this.#snapclient?.close();
  }

  #connect(): WebSocket {
    const socket = this.#dial(this.#snapclient ? 'control' : 'silent');
    const heard = (): void => {
      [this.#heardAt, this.#failures] = [performance.now(), 0];
      clearTimeout(this.#timer);
      this.#timer = setTimeout(() => socket.terminate(), 3 * GROUP_PING_MS).unref();
    };
    socket.on('ping', heard).on('open', () => {
      for (const request of this.#unsent.splice(0)) this.send(request);
      if (this.#isClosed) socket.close();
    });
    socket.on('message', (data) => {
      const news = parseJson(String(data)) as GroupNews | undefined;
      const state = musicState.safeParse(news?.state).data;
      if (!state || this.#isClosed) return;
      heard();
      this.#listener.onNews({ state, event: news?.event });
    });
    socket.on('unexpected-response', (_request, { statusCode = 0 }) => {
      if (statusCode < 500 && statusCode !== 429 && !this.#isClosed) {
        const hint = statusCode === 401 ? 'This speaker was unpaired' : 'A reverse proxy must pass WebSockets on';
        this.#log.warn(`The group cannot be joined: HTTP ${statusCode}. ${hint}.`);
        this.#listener.onOver();
      }
      socket.terminate();
    });
    socket.on('close', (code) => {
      clearTimeout(this.#timer);
      this.#unsent = [];
      if (this.#isClosed) return;
      if (code === OVER || performance.now() - this.#heardAt > GIVE_UP_MS) this.#listener.onOver();
      else this.#timer = setTimeout(() => (this.#socket = this.#connect()), backoffMs(this.#failures++));
    });
    return socket;
  }

  #dial(channel: Channel): WebSocket {
    const { base = '', pin } = this.#access.address ?? {};
    const url = new URL(`${base}${GROUP_PATH}/${this.#id}/${channel}`);
    const socket = new WebSocket(url, {
      agent: pin ? new PinnedAgent(url, pin) : undefined,
      headers: this.#access.headers,
      handshakeTimeout: DIAL_MS,
      maxPayload: MAX_MESSAGE_BYTES,
      perMessageDeflate: false,
    });
    // A failure also closes it.
    return socket.on('error', () => {});
  }
}
