import fc from 'fast-check';
import { expect, test } from 'vitest';
import { MAX_SPOKEN_TEXT } from '../../../src/linx/protocol.ts';
import { piecesOf } from '../../../src/speaker/pieces.ts';
import { awkwardText, forAll } from '../../support/property.ts';

const wordsIn = (text) => text.replace(/[^\p{L}\p{N}]/gu, '');

test('any text is cut into pieces that the platform takes, with every letter and digit once and in order', () =>
  forAll(fc.array(fc.tuple(awkwardText, fc.constantFrom(1, 1, 5, 160)), { maxLength: 4 }), (runs) => {
    const text = runs.map(([run, times]) => run.repeat(times)).join('');
    const pieces = piecesOf(text);
    expect(
      pieces.filter((piece) => piece.length > MAX_SPOKEN_TEXT || !piece.isWellFormed() || !wordsIn(piece)),
    ).toEqual([]);
    expect(wordsIn(pieces.join(''))).toBe(wordsIn(text));
  }));
