import type { FastifyInstance } from 'fastify';
import { messageOf } from '../../../src/base/errors.ts';
import { ApiError, absent } from '../../base/errors.ts';
import { fetchAudio } from '../../http/audio-relay.ts';
import type { Outbound } from '../../http/outbound.ts';
import type { SignedRequest, SignedUrls } from '../../http/signed-urls.ts';
import type { Episode } from './content.ts';
import type { Feed, Feeds } from './feeds.ts';

/** Where a speaker gets an episode. One that needs its feed's password comes through us, so that the password stays here. */
export class EpisodeUrls {
  readonly #feeds: Feeds;
  readonly #urls: SignedUrls;
  readonly #outbound: Outbound;

  constructor(feeds: Feeds, urls: SignedUrls, outbound: Outbound) {
    this.#feeds = feeds;
    this.#urls = urls;
    this.#outbound = outbound;
  }

  urlOf(
    feed: Feed,
    { key, audioUrl }: Episode,
    { accountId, baseUrl }: { accountId: string; baseUrl: string },
  ): string {
    return withLogin(audioUrl, feed.url)
      ? this.#urls.urlOf(`episodes/${accountId}/${feed.id}/${key}`, baseUrl)
      : audioUrl;
  }

  addRoute(app: FastifyInstance): void {
    type Params = { account: string; feed: string; key: string };
    app.get<SignedRequest & { Params: Params }>('/media/episodes/:account/:feed/:key', async (request, reply) => {
      const { account, feed, key } = request.params;
      this.#urls.verify(`episodes/${account}/${feed}/${key}`, request.query);
      const hangUp = new AbortController();
      reply.raw.once('close', () => hangUp.abort());
      const address = await this.#feeds.addressOf(account, feed);
      const episode = (await this.#feeds.content(account, feed)).episodes.find((each) => each.key === key);
      const url = episode && withLogin(episode.audioUrl, address.url);
      if (!url) throw absent('episode', 'its feed no longer has it');
      const audio = await fetchAudio(this.#outbound, { ...address, url }, request.headers, hangUp.signal).catch(
        (error) => {
          throw new ApiError(502, 'fetch episode failed', messageOf(error));
        },
      );
      return reply.status(audio.status).headers(audio.headers).send(audio.body);
    });
  }
}

/** The episode's URL with the feed's user and password, if the feed has those and both are at one origin. */
function withLogin(audioUrl: string, feedUrl: string): string | undefined {
  const [audio, { origin, username, password }] = [new URL(audioUrl), new URL(feedUrl)];
  return origin === audio.origin && (username || password)
    ? Object.assign(audio, { username, password }).href
    : undefined;
}
