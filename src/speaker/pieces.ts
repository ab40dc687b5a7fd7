import { SPEECH } from '../language/packs.ts';
import { MAX_SPOKEN_TEXT } from '../linx/protocol.ts';

/** In characters, some of which count twice toward the limit. */
const MOST = MAX_SPOKEN_TEXT / 2 - 1;
/** Chinese is synthesised slowly, so it is cut at clauses. Otherwise: whole, at a comma, at a space, or anywhere. */
const PIECE = new RegExp(
  [`[^，]{6,${MOST}}，(?=.{6})`, ...['$', '(?:[,;] |，)', '\\s', ''].map((end) => `.{1,${MOST}}${end}`)].join('|'),
  'gsu',
);
const OPENINGS = Object.values(SPEECH).flatMap(({ openings }) => openings);
/** A first clause is cut off if the rest is worth synthesising while it sounds. */
const FIRST_CLAUSE = /^[^,，]{2,60}(?:, (?=.{16})|，(?=.{6}))/su;

/** A text in the pieces that are synthesised one by one. The first is short, so that the sound begins soon. */
export function piecesOf(text: string): string[] {
  const [first = '', ...others] = [...new Intl.Segmenter('en', { granularity: 'sentence' }).segment(text)].map(
    ({ segment }) => segment,
  );
  const opening =
    OPENINGS.find((words) => first.startsWith(words) && /[\p{L}\p{N}]{2}/u.test(first.slice(words.length))) ??
    FIRST_CLAUSE.exec(first)?.[0] ??
    '';
  return [opening, first.slice(opening.length), ...others]
    .flatMap((part) => part.match(PIECE) ?? [])
    .map((piece) => piece.trim())
    .filter((piece) => /[\p{L}\p{N}]/u.test(piece));
}
