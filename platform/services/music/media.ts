import { stat } from 'node:fs/promises';
import { join } from 'node:path';
import send from '@fastify/send';
import type { FastifyInstance, FastifyReply } from 'fastify';
import pLimit from 'p-limit';
import { DAY_SECONDS } from '../../../src/linx/funcs.ts';
import type { Caller } from '../../base/caller.ts';
import { absent } from '../../base/errors.ts';
import type { Relay } from '../../cluster/relay.ts';
import type { SignedRequest, SignedUrls } from '../../http/signed-urls.ts';
import { coverOf } from './covers.ts';
import { audioTypeOf, extensionOf } from './formats.ts';
import type { Library } from './library.ts';
import { NOISES, type Noise, noiseStream } from './noise.ts';
import type { Track } from './track.ts';

const MEDIA_PATH = /\/media\/([0-9a-f]+)\.\w+\?/;
const COVER = '.cover';

/** Serves the library's files and covers. A node that lacks a file has the node that found it serve it. */
export class Media {
  readonly #library: Library;
  readonly #urls: SignedUrls;
  /** A page of albums asks for all its covers at once, and each may be megabytes. */
  readonly #inTurn = pLimit(2);

  constructor(library: Library, urls: SignedUrls) {
    this.#library = library;
    this.#urls = urls;
  }

  urlOf({ id, path }: Track, baseUrl: string): string {
    return this.#urls.urlOf(`${id}${extensionOf(path)}`, baseUrl);
  }

  coverUrl({ id }: Track, baseUrl: string): string {
    return this.#urls.urlOf(`${id}${COVER}`, baseUrl, DAY_SECONDS);
  }

  noiseUrl(noise: Noise, baseUrl: string): string {
    return this.#urls.urlOf(`${noise}.wav`, baseUrl);
  }

  addRoute(app: FastifyInstance, relay: Relay): void {
    app.route<SignedRequest & { Params: { file: string } }>({
      method: ['GET', 'HEAD'],
      url: '/media/:file',
      handler: async (request, reply) => {
        const { file } = request.params;
        this.#urls.verify(file, request.query);
        const noise = NOISES.find((name) => file === `${name}.wav`);
        if (noise) return reply.type('audio/wav').send(request.method === 'HEAD' ? undefined : noiseStream(noise));
        await this.#library.ready();
        const track = this.#library.index.get(file.replace(/\..*/, ''));
        const { scanner, root } = this.#library;
        if (scanner && relay.mayRelay(request) && !(track && (await stat(join(root, track.path)).catch(() => {}))))
          return relay.request(scanner, request, reply);
        if (track && file.endsWith(COVER)) return this.#sendCover(track, reply);
        const path = track && encodeURI(join(this.#library.root, track.path));
        const sent = path
          ? await send(request.raw, path, { dotfiles: 'allow', index: false, contentType: false, cacheControl: false })
          : undefined;
        if (!sent || sent.type === 'directory' || sent.statusCode === 404 || sent.statusCode >= 500) {
          throw absent('track', 'the file is gone or unreadable, or its mount is away');
        }
        const type = sent.type === 'file' && { 'Content-Type': audioTypeOf(file) };
        return reply
          .status(sent.statusCode)
          .headers({ ...sent.headers, ...type })
          .send(sent.stream);
      },
    });
  }

  async #sendCover({ path }: Track, reply: FastifyReply): Promise<FastifyReply> {
    const cover = await this.#inTurn(() => coverOf(this.#library.root, path)).catch(() => undefined);
    if (!cover) return reply.status(204).send();
    const headers = { 'Cache-Control': 'private, max-age=3600', 'X-Content-Type-Options': 'nosniff' };
    return reply.type(cover.type).headers(headers).send(cover.bytes);
  }
}

/** The track that the caller's device is playing, if it is one of the library's. */
export function playingTrack(library: Library, { state }: Caller): Track | undefined {
  return library.index.get(MEDIA_PATH.exec(state?.playing?.url ?? '')?.[1] ?? '');
}
