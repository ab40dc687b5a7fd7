import fc from 'fast-check';
import { expect, test } from 'vitest';
import { forAll } from '../../support/property.ts';

test('no number is negative', () => forAll(fc.nat(), (number) => expect(number).toBeGreaterThanOrEqual(0), 5));
