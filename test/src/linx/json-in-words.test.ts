import { expect, test } from 'vitest';
import { jsonInWords } from '../../../src/linx/json-in-words.ts';

test.for([
  ['{"success": true, "result": 84}', '84'],
  ['```json\n{"result": 84}\n```', '84'],
  ['{"city": "Oslo", "windSpeed": 3, "link": "https://example.com/a"}', 'city: Oslo, wind speed: 3'],
  ['{"user": "ann", "password": "hunter22"}', 'user: ann'],
  ['["milk", "eggs"]', 'milk; eggs'],
  ['[Note] It is raining.', '[Note] It is raining.'],
])('%s is said as "%s"', ([text, words]) => {
  expect(jsonInWords(text)).toBe(words);
});
