// A rare phrase is unlikely to Whisper even when it is said, so what counts is how much likelier the audio makes it than
// silence does. The numbers were tuned on people's recordings, which docs/performance.md names.

/** Log probabilities of a whole phrase, and of its first token. */
export interface Odds {
  whole: number;
  first: number;
}

/** In nats: how unlikely a one-word name is in silence. */
const USUAL = 12.5;
/** Talk seldom brings a common word much above its prior, so it counts as up to this many times as rare. */
const COMMON_FACTOR = 1.25;
/** Chance fits a long phrase hardly better than a short one, so each further nat asks for only this much more. */
const LONG_SHARE = 0.5;
/** Any talk may begin with "Hello". So the first token counts for this much, if the rest is this unlikely by itself. */
const [GREETING_SHARE, RARE_REST] = [0.4, -8];
/** In the middle of talk, a window cuts words in two, and their halves can sound like anything. */
const MID_TALK_PENALTY = 0.2;

/** From 0, if the phrase is as unlikely as its `prior` in silence, to 1. One threshold suits every phrase. */
export function evidenceOf(heard: Odds, prior: Odds, isOnset: boolean): number {
  const discount = prior.whole - prior.first < RARE_REST ? 1 - GREETING_SHARE : 0;
  const rarity = Math.min(-COMMON_FACTOR * prior.whole, Math.max(-prior.whole, USUAL)) + discount * prior.first;
  const gain = rarity + heard.whole - discount * heard.first - (isOnset ? 0 : MID_TALK_PENALTY * rarity);
  return Math.min(1, gain / Math.min(rarity, USUAL + LONG_SHARE * (rarity - USUAL)));
}

/** Evidence of 0.4 scores -7, which wakes at the default sensitivity. */
export function scoreOf(evidence: number): number {
  return 25 * evidence - 17;
}
