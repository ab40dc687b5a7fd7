import { messageOf } from '../../../src/base/errors.ts';
import type { Logger } from '../../../src/base/log.ts';
import { ApiError } from '../../base/errors.ts';
import type { Places } from '../../registry/devices/places.ts';
import type { Content } from './content.ts';
import type { EpisodeUrls } from './episode-urls.ts';
import type { Feed, Feeds } from './feeds.ts';

/** What the news tools work with. */
export interface News {
  feeds: Feeds;
  episodeUrls: EpisodeUrls;
  places: Places;
  log: Logger;
}

/** A feed's content. If it cannot be read, this logs the cause and gives undefined. */
export function read({ feeds, log }: News, accountId: string, feed: Feed): Promise<Content | undefined> {
  return feeds.content(accountId, feed.id).catch((error) => {
    log.warn(
      `The feed "${feed.name}" could not be read: ${error instanceof ApiError ? error.detail : messageOf(error)}`,
    );
    return undefined;
  });
}
