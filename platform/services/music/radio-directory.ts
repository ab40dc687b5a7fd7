import { z } from 'zod';
import { describeIssues, messageOf } from '../../../src/base/errors.ts';
import { isHttpUrl, oneLine } from '../../../src/base/text.ts';
import { tokensOf } from '../../../src/language/fold.ts';
import { withDigits } from '../../../src/language/numerals.ts';
import { ApiError } from '../../base/errors.ts';
import type { Outbound } from '../../http/outbound.ts';

const TIMEOUT_MS = 6000;
const ASKED = 40;

export const station = z.object({ name: z.string(), url: z.string(), country: z.string() });
export type Station = z.output<typeof station>;

const text = z.string().catch('');
/** `url` may be a playlist, and `url_resolved` is the stream in it. */
const listed = z.array(z.object({ name: text, url: text, url_resolved: text, countrycode: text }));

/** The public directory of stations at radio-browser.info, or a mirror of it. */
export class RadioDirectory {
  readonly #url: string | undefined;
  readonly #outbound: Outbound;

  /** With no URL it is off, and finds nothing. */
  constructor(url: string | undefined, outbound: Outbound) {
    this.#url = url;
    this.#outbound = outbound;
  }

  /** The stations whose names hold these words: one of just that name first, and then the most listened to. */
  async search(name: string): Promise<Station[]> {
    const wanted = wordsOf(name);
    if (!this.#url || wanted.length === 0) return [];
    // The directory matches text as it is written, and speech has "four" for "4".
    const inDigits = /\p{Script=Han}/u.test(name) ? name : wanted.join(' ');
    for (const words of new Set([name.toLowerCase(), inDigits.toLowerCase()])) {
      const found = (await this.#ask(words)).filter((each) =>
        ` ${wordsOf(each.name).join(' ')} `.includes(` ${wanted.join(' ')} `),
      );
      const isExact = (each: Station): number => Number(wordsOf(each.name).length === wanted.length);
      if (found.length > 0) return found.sort((a, b) => isExact(b) - isExact(a));
    }
    return [];
  }

  async #ask(name: string): Promise<Station[]> {
    const query = new URLSearchParams({
      name,
      order: 'clickcount',
      reverse: 'true',
      hidebroken: 'true',
      limit: String(ASKED),
    });
    const init = { signal: AbortSignal.timeout(TIMEOUT_MS) };
    try {
      const response = await this.#outbound.fetch(`${this.#url}/json/stations/search?${query}`, init, true);
      if (!response.ok) throw new Error(`it answered HTTP ${response.status}`);
      const { data, error } = listed.safeParse(await response.json());
      if (error) throw new Error(`its answer is no list of stations (${describeIssues(error)})`);
      return data
        .slice(0, ASKED)
        .map((each) => ({
          name: oneLine(each.name, 100),
          url: (each.url_resolved || each.url).trim(),
          country: oneLine(each.countrycode, 2),
        }))
        .filter(({ url }) => url.length <= 2048 && isHttpUrl(url));
    } catch (error) {
      throw new ApiError(502, 'radio directory failed', messageOf(error));
    }
  }
}

function wordsOf(name: string): string[] {
  return withDigits(tokensOf(name));
}
