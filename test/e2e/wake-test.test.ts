// test/voice/wake.voice.ts runs it with the models.
import { expect, test } from 'vitest';
import { run } from '../support/binaries.ts';
import { tempDir } from '../support/system.ts';

test.for([
  [[], 'models pull'],
  [['--wake-phrase', 'off'], 'Give one with --wake-phrase'],
  [['--wake-phrase', 'hey'], 'syllables'],
])('wake-test %j names what is wrong', async ([flags, cause]) => {
  const { code, stdout, stderr } = await run('linx-device', [
    'wake-test',
    'a.wav',
    '--models-dir',
    tempDir(),
    ...flags,
  ]);
  expect([code, stdout, stderr]).toEqual([1, '', expect.stringContaining(cause)]);
});
