import { describe, expect, test } from 'vitest';
import { parseWakePhrase } from '../../../device/settings/wake-phrase.ts';
import { isPlainStop } from '../../../device/voice/turn/spoken-turn.ts';
import { DEVICE_TEXT } from '../../../src/language/packs.ts';

describe.for(Object.entries(DEVICE_TEXT))('%s', ([, { wakePhrase, stopPhrases }]) => {
  test('the default wake phrase is one that a user could set', () => {
    expect(parseWakePhrase(wakePhrase)).toBe(wakePhrase);
  });

  test.for(stopPhrases)('"%s" stops the sound', (phrase) => {
    expect(isPlainStop(` ${phrase.toUpperCase()}!`)).toBe(true);
  });
});
