import { MAX_SPOKEN_TEXT } from '../../src/linx/protocol.ts';

/** In characters, some of which count twice toward the limit. */
const MOST = MAX_SPOKEN_TEXT / 2 - 1;
/** Chinese is synthesised slowly, so it is cut at clauses. Otherwise: whole, at a comma, at a space, or anywhere. */
const PIECE = new RegExp(
  [`[^，]{6,${MOST}}，(?=.{6})`, ...['$', '(?:[,;] |，)', '\\s', ''].map((end) => `.{1,${MOST}}${end}`)].join('|'),
  'gsu',
);

/** A text in the pieces that are synthesised one by one. */
export function piecesOf(text: string): string[] {
  return [...new Intl.Segmenter('en', { granularity: 'sentence' }).segment(text)]
    .flatMap(({ segment }) => segment.match(PIECE) ?? [])
    .map((piece) => piece.trim())
    .filter((piece) => /[\p{L}\p{N}]/u.test(piece));
}
