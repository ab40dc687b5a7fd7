import fc from 'fast-check';
import { expect, test } from 'vitest';
import { forAll } from '../../support/property.ts';

test('every number is small', () => forAll(fc.nat(), (number) => expect(number).toBeLessThan(7)));
