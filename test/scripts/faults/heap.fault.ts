import fc from 'fast-check';
import { expect, test } from 'vitest';
import { forAll } from '../../support/property.ts';

test('400 MB fit in the heap', () =>
  forAll(fc.nat(), () => expect(Array.from({ length: 5000 }, () => Array(10_000).fill(0))).toHaveLength(5000), 1));
