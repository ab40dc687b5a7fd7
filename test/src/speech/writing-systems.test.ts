import { expect, test } from 'vitest';
import { LANGUAGES } from '../../../src/language/languages.ts';
import { SPEECH } from '../../../src/language/packs.ts';
import { CATALOG } from '../../../src/speech/catalog.ts';
import { languageOf, runsOf } from '../../../src/speech/writing-systems.ts';

test.for([
  ['Play 夜上海', 'en', 'zh'],
  ['Yesterday', 'zh', 'en'],
  ['Привет', 'zh', 'en'],
  ['7:30', 'zh', 'zh'],
  ['7:30', 'en', 'en'],
])('%j on a speaker set to %s is said in %s', ([text, preferred, language]) => {
  expect(languageOf(text, preferred)).toBe(language);
});

test('a text is split where its script changes', () => {
  expect(runsOf('7点播放 Let It Be。好')).toEqual(['7点播放 ', 'Let It Be。', '好']);
});

test.for(LANGUAGES)('the default voice of %s speaks that language', (language) => {
  const { defaultVoice } = SPEECH[language];
  expect(defaultVoice === 'espeak' || CATALOG.get(defaultVoice)?.language === language).toBe(true);
});
