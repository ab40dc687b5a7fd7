import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { pipeline } from 'node:stream/promises';
import { entriesOf } from '../../../src/audio/playlist-file.ts';
import { messageOf } from '../../../src/base/errors.ts';
import { isHttpUrl } from '../../../src/base/text.ts';
import { ApiError } from '../../base/errors.ts';
import { fetchAudio } from '../../http/audio-relay.ts';
import type { Outbound } from '../../http/outbound.ts';

const ORIGIN = 'http://gate.invalid';
const MAX_PLAYLIST_BYTES = 1 << 20;
const MAX_MIRRORS = 5;
const PLAYLIST = /^\ufeff?\s*(#EXTM3U|\[playlist\]|https?:\/\/)/i;

/**
 * The only way out for a decoder: a proxy on loopback that fetches under the private-address rule. It follows redirects
 * and playlists itself, and rewrites those of HLS so that their parts come through it too.
 */
export class StreamGate {
  /** Why the last fetch failed. A decoder tells only the status. */
  failure: string | undefined;
  /** For `http_proxy`. It is set by `open`. */
  proxyUrl = '';
  readonly #outbound: Outbound;
  readonly #count: (bytes: number) => void;
  readonly #server = createServer((request, response) => void this.#serve(request, response));

  /** `count` is told of all that is fetched, and may throw to end the fetch. */
  constructor(outbound: Outbound, count: (bytes: number) => void = () => {}) {
    this.#outbound = outbound;
    this.#count = count;
  }

  async open(): Promise<void> {
    if (!this.#server.listening) await once(this.#server.listen(0, '127.0.0.1'), 'listening');
    this.proxyUrl = `http://127.0.0.1:${(this.#server.address() as AddressInfo).port}`;
  }

  close(): void {
    this.#server.close().closeAllConnections();
  }

  /** What a decoder asks for in place of `url`. FFmpeg looks at the extension, so that is kept. */
  urlFor(url: string): string {
    const extension = /\.\w{1,5}$/.exec(URL.parse(url)?.pathname ?? '')?.[0] ?? '';
    return `${ORIGIN}/${Buffer.from(url).toString('base64url')}${extension}`;
  }

  async #serve(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const hangUp = new AbortController();
    response.once('close', () => hangUp.abort());
    try {
      const asked = URL.parse(request.url ?? '');
      const encoded = asked?.origin === ORIGIN ? asked.pathname.slice(1).split('.')[0] : '';
      const url = Buffer.from(encoded ?? '', 'base64url').toString();
      if (!isHttpUrl(url)) throw new Error('its playlist names something that is no http(s) URL');
      const audio = await fetchAudio(this.#outbound, { url, trusted: false }, request.headers, hangUp.signal);
      const chunks = this.#counted(audio.body);
      const first: Buffer = (await chunks.next()).value ?? Buffer.alloc(0);
      if (audio.status >= 300 || !PLAYLIST.test(first.toString('utf8', 0, 64))) {
        response.writeHead(audio.status, audio.headers).write(first);
        await pipeline(chunks, response);
      } else await this.#answerPlaylist(await textOf(first, chunks), audio.url, response, hangUp.signal);
    } catch (error) {
      if (hangUp.signal.aborted) return;
      this.failure = error instanceof ApiError ? error.detail : messageOf(error);
      if (response.headersSent) response.destroy();
      else response.writeHead(502).end();
    }
  }

  async *#counted(body: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
    for await (const chunk of body) {
      this.#count(chunk.length);
      yield chunk;
    }
  }

  async #answerPlaylist(text: string, base: string, response: ServerResponse, signal: AbortSignal): Promise<void> {
    const gated = (entry: string): string => this.urlFor(URL.parse(entry.trim(), base)?.href ?? '');
    if (!/^#EXT-X-/m.test(text)) {
      response.writeHead(302, { Location: gated(await this.#workingMirror(entriesOf(text), base, signal)) }).end();
      return;
    }
    const lines = text
      .trim()
      .split(/[\r\n]+/)
      .map((line) => (line.startsWith('#') ? line.replace(/(?<=URI=")[^"]*/g, gated) : gated(line)));
    response.writeHead(200, { 'Content-Type': 'application/vnd.apple.mpegurl' }).end(`${lines.join('\n')}\n`);
  }

  /** The last is not tried, so that the decoder meets its failure. */
  async #workingMirror(entries: string[], base: string, signal: AbortSignal): Promise<string> {
    const mirrors = entries.slice(0, MAX_MIRRORS);
    for (const entry of mirrors.slice(0, -1)) {
      const address = { url: URL.parse(entry, base)?.href ?? '', trusted: false };
      const audio = await fetchAudio(this.#outbound, address, {}, signal).catch(() => undefined);
      audio?.body.destroy();
      if (audio && audio.status < 300) return entry;
    }
    return mirrors.at(-1) ?? 'about:blank';
  }
}

async function textOf(first: Buffer, rest: AsyncIterable<Buffer>): Promise<string> {
  let all = first;
  for await (const chunk of rest) {
    all = Buffer.concat([all, chunk]);
    if (all.length > MAX_PLAYLIST_BYTES) throw new Error(`its playlist is over ${MAX_PLAYLIST_BYTES >> 20} MiB`);
  }
  return all.toString();
}
