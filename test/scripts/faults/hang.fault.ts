import fc from 'fast-check';
import { expect, test } from 'vitest';
import { forAll } from '../../support/property.ts';

test('a wait ends', () =>
  forAll(fc.nat(), () => expect(Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0)).toBe('ok')));
