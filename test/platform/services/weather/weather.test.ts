import { expect, test } from 'vitest';
import { expectTalk, house } from '../../../support/house.ts';
import { openMeteo } from '../../../support/outside.ts';
import { startPlatform } from '../../../support/platform.ts';

async function setUp() {
  const meteo = await openMeteo();
  const { addUser, log } = await startPlatform({ weatherUrl: meteo.url });
  const user = await addUser('ann');
  const lastQuery = () => Object.fromEntries(new URL(meteo.requests.at(-1).url, meteo.url).searchParams);
  return { meteo, user, log, lastQuery, ask: async (text) => (await user.chat(text)).reply };
}

test("it is told for a place or for the agent's home", async () => {
  const { ask, user, lastQuery } = await setUp();
  expect(await ask("what's the weather")).toMatch(/no home town.*For which place\?$/);
  expect(await ask("what's the weather in Paris")).toBe(
    'Now in Paris: overcast, 0 degrees. Today: overcast, -2 to 5 degrees.',
  );
  expect(lastQuery()).toMatchObject({ latitude: '48.85', timezone: 'auto', temperature_unit: 'celsius' });
  await user.ok('PUT', `/v1/agents/${user.agent.id}`, { home: 'Paris, Texas' });
  expect(await ask('will it rain tomorrow?')).toBe(
    'Rain is likely. Tomorrow in Paris: light rain, 1 to 7 degrees, 80% chance of precipitation.',
  );
  expect(lastQuery()).toMatchObject({ longitude: '-95.55', temperature_unit: 'fahrenheit' });
  expect(await ask('北京周二天气怎么样')).toBe('北京市周二大雪，零下8到1度，降水概率100%。');
  expect(await ask('北京空气质量怎么样')).toBe('北京市的空气质量为不健康，美国标准指数151。');
  expect((await ask('the forecast for this week')).match(/\w+day|Tomorrow/g)).toEqual([
    'Today',
    'Tomorrow',
    'Saturday',
    'Sunday',
    'Monday',
    'Tuesday',
  ]);
  expect(await ask('weather in Atlantis')).toBe('I could not find a place called Atlantis.');
});

test.for([
  [
    (response) => response.writeHead(429).end('{"error":true,"reason":"Daily API request limit exceeded"}'),
    'HTTP 429 Daily API',
  ],
  [(response) => response.end('Unexpected error while streaming data'), "not Open-Meteo's"],
  [(response) => response.destroy(), 'closed'],
])('fault %# gives one sentence, and its cause goes to the log', async ([fault, cause]) => {
  const { ask, meteo, log } = await setUp();
  meteo.fault = fault;
  expect([await ask('北京天气'), log.lines.findLast((line) => !line.startsWith('Tracks'))]).toEqual([
    '抱歉，现在查不到天气。',
    expect.stringContaining(cause),
  ]);
});

test.for([
  ["what's the weather in Austin, TX", '30.27'],
  ["what's the weather in Austin Texas", '30.27'],
  ["what's the weather in Austin TX USA", '30.27'],
  ["what's the weather in London, UK", '51.51'],
  ["what's the weather in London England", '51.51'],
  ["what's the weather in London ON", '42.98'],
  ['浙江杭州天气怎么样', '30.29'],
  ['浙江省杭州市天气怎么样', '30.29'],
  ['杭州市天气怎么样', '30.29'],
  ['四川杭州天气怎么样', '31.1'],
  ["what's the weather in Austin, Ohio", undefined],
])('"%s" is told for the town at latitude %s', async ([said, latitude]) => {
  const { ask, lastQuery } = await setUp();
  await ask(said);
  expect(lastQuery().latitude).toBe(latitude);
});

test('it is told by the hour, for the weekend, and for the sun and the wind', async () => {
  await expectTalk(
    await house(),
    `what's the weather at 5 pm → Today at 5 PM in Paris: partly cloudy, 17 degrees, 10% chance of precipitation.
    what's the weather at 9 → Today at 9 PM in Paris: partly cloudy, 21 degrees…
    what's the weather at 6 am → Tomorrow at 6 AM in Paris: partly cloudy, 106 degrees…
    what's the weather in Austin tomorrow at 3 → Tomorrow at 3 PM in Austin: partly cloudy, 115 degrees…
    上海明天下午三点天气怎么样 → 上海明天下午3点多云，115度…
    what's the weather this weekend → Saturday in Paris: clear, 0 to 9 degrees. Sunday: clear, 0 to 9 degrees.
    when is sunset → Today in Paris: sunrise at 8:44 AM, sunset at 5:05 PM.
    is it going to rain later → No rain is expected. Now in Paris…
    how windy is it → Now in Paris: overcast, 0 degrees, wind 12 kilometres an hour.…
    what's the weather on March 3 → I can see only from today to two weeks ahead.`,
  );
});
