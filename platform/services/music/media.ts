import { createHmac, timingSafeEqual } from 'node:crypto';
import { extname, join } from 'node:path';
import send from '@fastify/send';
import type { FastifyInstance } from 'fastify';
import type { Caller } from '../../base/caller.ts';
import { absent, forbidden } from '../../base/errors.ts';
import type { Library } from './library.ts';
import { NOISES, type Noise, noiseStream } from './noise.ts';
import { AUDIO_TYPES, type Track } from './track.ts';

/** How long a signed URL lasts. The longest queue plays for about a day and a half, and may be paused for days. */
const URL_SECONDS = 7 * 24 * 3600;
const MEDIA_PATH = /\/media\/([0-9a-f]+)\.\w+\?/;

interface MediaRequest {
  Params: { file: string };
  Querystring: { expires?: string; signature?: string };
}

/** Serves the library's files on signed URLs, since a player cannot send a token. */
export class Media {
  readonly #library: Library;
  readonly #key: Buffer;

  constructor(library: Library, key: Buffer) {
    this.#library = library;
    this.#key = key;
  }

  urlOf({ id, path }: Track, baseUrl: string): string {
    return this.#signedUrl(`${id}${extname(path).toLowerCase()}`, baseUrl);
  }

  noiseUrl(noise: Noise, baseUrl: string): string {
    return this.#signedUrl(`${noise}.wav`, baseUrl);
  }

  #signedUrl(file: string, baseUrl: string): string {
    const expires = String(Math.floor(Date.now() / 1000) + URL_SECONDS);
    return `${baseUrl}/media/${file}?expires=${expires}&signature=${this.#sign(file, expires)}`;
  }

  addRoute(app: FastifyInstance): void {
    app.route<MediaRequest>({
      method: ['GET', 'HEAD'],
      url: '/media/:file',
      handler: async (request, reply) => {
        const { file } = request.params;
        this.#verify(file, String(request.query.expires), String(request.query.signature));
        const noise = NOISES.find((name) => file === `${name}.wav`);
        if (noise) return reply.type('audio/wav').send(request.method === 'HEAD' ? undefined : noiseStream(noise));
        await this.#library.ready();
        const track = this.#library.index.get(file.replace(/\..*/, ''));
        const path = track && encodeURI(join(this.#library.root, track.path));
        const sent = path
          ? await send(request.raw, path, { dotfiles: 'allow', index: false, contentType: false, cacheControl: false })
          : undefined;
        if (!sent || sent.type === 'directory' || sent.statusCode === 404 || sent.statusCode >= 500) {
          throw absent('track', 'the file is gone or unreadable, or its mount is away');
        }
        const type = sent.type === 'file' && { 'Content-Type': AUDIO_TYPES[extname(file)] };
        return reply
          .status(sent.statusCode)
          .headers({ ...sent.headers, ...type })
          .send(sent.stream);
      },
    });
  }

  #verify(file: string, expires: string, signature: string): void {
    const [given, right] = [Buffer.from(signature), Buffer.from(this.#sign(file, expires))];
    if (given.length !== right.length || !timingSafeEqual(given, right))
      throw forbidden("the URL's signature is wrong");
    if (Number(expires) < Date.now() / 1000) throw forbidden('the URL has expired. Ask for the track again');
  }

  #sign(file: string, expires: string): string {
    return createHmac('sha256', this.#key).update(`${file}\n${expires}`).digest('hex').slice(0, 32);
  }
}

/** The track that the caller's device is playing, if it is one of the library's. */
export function playingTrack(library: Library, { state }: Caller): Track | undefined {
  return library.index.get(MEDIA_PATH.exec(state?.playing?.url ?? '')?.[1] ?? '');
}
