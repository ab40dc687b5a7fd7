import { expect, test } from 'vitest';
import { interpreterOf } from '../../../../platform/conversation/understanding/interpreter.ts';
import { traitsOf } from '../../../../platform/services/builtins.ts';
import { readExamples } from '../../../../scripts/train/examples.ts';
import { LANGUAGES } from '../../../../src/language/languages.ts';
import { HOME, UNSERVED } from '../../../../src/language/learned-types.ts';
import { LEARNED } from '../../../../src/language/packs.ts';

test.for(LANGUAGES)(
  'the model of %s was trained on the examples as they are. If not: npm run train',
  async (language) => {
    expect((await LEARNED[language]()).source).toBe(readExamples(`src/language/${language}/examples`).source);
  },
);

test.for(LANGUAGES)('each intent of %s names a tool that its service has', async (language) => {
  const intents = (await LEARNED[language]()).intents.filter(({ service }) => service !== HOME && service !== UNSERVED);
  expect(
    intents.filter(({ service, tool, descriptions }) => traitsOf(service, tool).name !== tool || !descriptions[0]),
  ).toEqual([]);
});

test.for([
  ['en', 'lower the speaker volume', 'set_volume', { delta: -10 }],
  ['en', 'uh could you get me up at quarter to six on friday', 'set_alarm', { time: '05:45', day: 'fri' }],
  ['en', 'will i need a brolly in Leeds tomorrow', 'get_weather', { place: 'Leeds', day: 'tomorrow' }],
  ['en', 'stick some lemons on the shopping list would you', 'add_todo', { list: 'shopping' }],
  ['zh', '嗯那个帮我看看徐州后天啥天气啊', 'get_weather', { place: '徐州', day: 'day_after_tomorrow' }],
  ['zh', '明天早上六点半记得把我喊起来', 'set_alarm', { time: '06:30', day: 'tomorrow' }],
])('%s "%s" is surely %s', async ([language, text, tool, args]) => {
  expect((await interpreterOf(language).opinionOf(text)).proposal).toMatchObject({ tool, args, isSure: true });
});

test.for([
  ['en', "whatever you do don't cancel the alarm"],
  ['en', 'get rid of every alarm i have got'],
  ['en', 'did i start a timer for ten minutes or so'],
  ['en', 'timer for two or three minutes'],
  ['zh', '千万不要把闹钟删了'],
  ['zh', '每天八点叫我除了周日'],
])('%s "%s" does not act unasked', async ([language, text]) => {
  const { proposal } = await interpreterOf(language).opinionOf(text);
  const acts = proposal?.isSure && traitsOf(proposal.service, proposal.tool).effect !== 'none';
  expect(acts).toBeFalsy();
});
