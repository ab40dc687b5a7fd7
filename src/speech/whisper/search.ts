import type { Decoding } from './whisper.ts';

/** In nats: a transcript that is this much less likely than the first is no alternative to it. */
export const MAX_GAP = 3;
/** A token that is a little further off may still lead to one, as what follows it can fit better. */
const MAX_DETOUR = 4;
/** Commands are shorter than this many tokens. */
export const MAX_BRANCHING = 16;

export interface Path {
  ids: number[];
  logProbability: number;
  /** Some other token came near one of these. */
  hasRivals: boolean;
}

export interface Search {
  decoding: Decoding;
  prompt: number[];
  end: number;
  maxTokens: number;
  /** Another choice in the place of such a token changes no word. */
  isPunctuation(id: number): boolean;
  signal?: AbortSignal;
}

/** A transcript so far, and the tokens that the decoder is to be given next. */
interface Branch extends Omit<Path, 'hasRivals'> {
  decoding: Decoding;
  next: number[];
  /** How far its tokens are under the likeliest ones, in all. */
  detour: number;
}

/** First the transcript of each likeliest token. Then, as they are asked for, those that leave it by the least. */
export async function* pathsOf(search: Search): AsyncGenerator<Path> {
  const { end, maxTokens, isPunctuation, signal } = search;
  const branches: Branch[] = [
    { decoding: search.decoding, next: search.prompt, ids: [], logProbability: 0, detour: 0 },
  ];
  for (let branch = branches.shift(); branch; branch = branches.sort((a, b) => a.detour - b.detour).shift()) {
    const waiting = branches.length;
    while (branch.next[0] !== end && branch.ids.length < maxTokens) {
      signal?.throwIfAborted();
      const { ids, logProbability, detour }: Branch = branch;
      const decoding = branch.decoding.fork();
      const [scores = new Float32Array(0)] = await decoding.add(branch.next);
      const [best = end, ...rivals] = likeliest(scores, end, MAX_DETOUR - detour);
      const by = (id: number): Branch => ({
        decoding,
        next: [id],
        ids: id === end ? ids : [...ids, id],
        logProbability: logProbability + (scores[id] ?? 0),
        detour: detour + (scores[best] ?? 0) - (scores[id] ?? 0),
      });
      // Each branch holds the decoder's memory, so a long transcript gets none.
      if (ids.length < MAX_BRANCHING && !isPunctuation(best)) branches.push(...rivals.map(by));
      branch = by(best);
    }
    yield { ids: branch.ids, logProbability: branch.logProbability, hasRivals: branches.length > waiting };
  }
}

/** The best tokens, in order, as far as they are within `margin` of the first. Those after `end` are not text. */
function likeliest(scores: Float32Array, end: number, margin: number): number[] {
  let top = Number.NEGATIVE_INFINITY;
  for (let id = 0; id <= end; id++) top = Math.max(top, scores[id] ?? top);
  const near: number[] = [];
  for (let id = 0; id <= end; id++) if ((scores[id] ?? top) >= top - margin) near.push(id);
  return near.sort((a, b) => (scores[b] ?? 0) - (scores[a] ?? 0)).slice(0, 10);
}
