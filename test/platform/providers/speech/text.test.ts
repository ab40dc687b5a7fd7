import { pinyin } from 'pinyin-pro';
import { expect, test } from 'vitest';
import { Reader } from '../../../../platform/conversation/understanding/reader.ts';
import { mandarinPhonemes, spellNumbers } from '../../../../platform/providers/speech/mandarin.ts';
import { afterWakePhrase } from '../../../../platform/providers/speech/wake-phrase.ts';
import { RULES } from '../../../../src/language/packs.ts';

test.for([
  ['Hello Linxbox', 'Hello, Lynx box. Play jazz.', 'Play jazz.'],
  ['Hello Linxbox', "hello links Spock's stop", 'stop'],
  ['Hello Linxbox', 'Hello Linxbox. Hello Linxbox!', ''],
  ['Hello Linxbox', 'Hello Linxbox, a timer for 5 minutes', 'a timer for 5 minutes'],
  ['Hello Linxbox', 'Hello Linxbox 5 minute timer', '5 minute timer'],
  ['Hello Linxbox', 'hello, how are you', 'hello, how are you'],
  ['Hello Linxbox', ', pause.', 'pause.'],
  ['Hello Linxbox', 'Hello Linxbox 播放夜上海', '播放夜上海'],
  ['你好小灵', '您好,小玲。下一首', '下一首'],
  ['你好小灵', '你好小林音量调到30', '音量调到30'],
  ['你好小灵', '你好', '你好'],
  ['你好小灵', '小声一点', '小声一点'],
  [undefined, 'Hello Linxbox', 'Hello Linxbox'],
])('after %j, %j is %j', ([phrase, text, rest]) => {
  expect(afterWakePhrase(text, phrase)).toBe(rest);
});

test.for([
  ['07:05，明天 14:00', '七点零五分，明天 十四点'],
  ['-3°C 到 12.5°C', '负三度 到 十二点五度'],
  ['15-20度，30%', '十五到二十度，百分之三十'],
  ['2026年第2首，2个，1,200条', '二零二六年第二首，两个，一千二百条'],
])('%s is said as %s', ([text, said]) => {
  expect(spellNumbers(text)).toBe(said);
});

test('every common character has a vowel among its phonetic letters', () => {
  const common = [
    ...new TextDecoder('gbk').decode(
      Uint8Array.from({ length: 39 * 188 }, (_, at) =>
        at % 2 ? 0xa1 + ((at >> 1) % 94) : 0xb0 + Math.floor(at / 188),
      ),
    ),
  ];
  const mute = common.filter((character) => !/[aeiouyɤəɚɨɛɔʊ]/.test(mandarinPhonemes(character)));
  expect(mute.map((character) => pinyin(character))).toEqual([]);
});

test('a word is written in phonetic letters with its tones', () => {
  expect(mandarinPhonemes('学习')).toBe('ɕɥe↗ɕi↗');
});

test.for([
  ['下一手。', 'next_track'],
  ['岛计时半小时', 'set_timer'],
  ['一量调到30%', 'set_volume'],
])("a recogniser's %s is %s, though not when typed", ([text, tool]) => {
  const reader = new Reader(RULES.zh);
  const tools = (readings) => readings.map((reading) => reading.tool);
  expect(tools(reader.readHeard(text))).toContain(tool);
  expect(tools(reader.read(text))).not.toContain(tool);
});
