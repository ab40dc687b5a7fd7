import { expect, test } from 'vitest';
import { ROOT, startProgram } from '../support/binaries.ts';

/** The files in faults/ fail on purpose, so they are a suite of their own. */
function fuzz(name, ...flags) {
  const args = [`${ROOT}scripts/fuzz.js`, '--seconds=0', '--seed=5', '--effort=2', ...flags, `faults/${name}`];
  return startProgram(process.execPath, args, { env: { SUITE: 'fault' } }).exited;
}

test('a run with no fault gives its seed and its count of cases', async () => {
  expect(await fuzz('none')).toMatchObject({ code: 0, stdout: expect.stringMatching(/^Seed 5\n.*\n10 cases passed/) });
});

test.for([
  ['counterexample', 'it has a counterexample'],
  ['heap', 'or needed a heap of over 192 MB'],
  ['hang', 'it hung', '--hang-seconds=3'],
])('a fault (%s) fails the run, which says how to see it again', async ([name, cause, ...flags]) => {
  expect(await fuzz(name, ...flags)).toMatchObject({
    code: 1,
    stderr: expect.stringContaining(`${cause}. To see it again: npm run fuzz -- --seed 5 --effort 2 --seconds 0`),
  });
});
