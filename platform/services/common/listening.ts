// What podcasts and audiobooks share.
import { withDigits } from '../../../src/language/numerals.ts';
import type { Caller } from '../../base/caller.ts';
import type { Places } from '../../registry/devices/places.ts';

const NUMBERS = [
  /第 ?([\d零〇一二两三四五六七八九十百千]{1,7}) ?[集回章期讲話话]/,
  /(?:\b(?:episode|ep|chapter|folge|vol|no|e)\.? ?|\bs\d+ ?e|#)(\d{1,5})(?!\d)/i,
  /^(\d{1,5})(?:$|[.:、|：](?!\d)| [-–—|])/,
];

/** The number that a title gives its episode or chapter. */
export function episodeNumberIn(title: string): number | undefined {
  const written = NUMBERS.reduce<string | undefined>((found, pattern) => found ?? pattern.exec(title)?.[1], undefined);
  const number = written && Number(/^\d+$/.test(written) ? written : withDigits([...written])[0]);
  return typeof number === 'number' && !Number.isNaN(number) ? number : undefined;
}

/**
 * The episode of one kind that the caller means by naming none: the one that plays, or else the one heard last. With
 * `isMove`, as in "next episode", or on a guess, there is none if anything of another kind plays or was heard since.
 */
export async function placeInHand(
  places: Places,
  { accountId, state, isGuess }: Caller,
  kind: string,
  isMove: boolean,
): Promise<{ series: string; item: string; isPlaying: boolean } | undefined> {
  const [series = '', item = ''] = state?.playing?.bookmark?.split('/') ?? [];
  if (series.startsWith(kind)) return { series, item, isPlaying: true };
  const mustBeLast = isMove || isGuess;
  if (mustBeLast && state?.playing) return undefined;
  const [last] = await places.of(accountId, mustBeLast ? '' : kind, 1);
  return last?.series.startsWith(kind) ? { ...last, isPlaying: false } : undefined;
}
