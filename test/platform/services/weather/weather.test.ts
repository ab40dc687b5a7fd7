import { expect, test } from 'vitest';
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
  expect(await ask("what's the weather")).toBe('Tell me which place, or give this agent a home.');
  expect(await ask("what's the weather in Paris")).toBe(
    'Now in Paris: overcast, 0 degrees. Today: overcast, -2 to 5 degrees.',
  );
  expect(lastQuery()).toMatchObject({ latitude: '48.85', timezone: 'auto', temperature_unit: 'celsius' });
  await user.ok('PUT', `/v1/agents/${user.agent.id}`, { home: 'Paris, Texas' });
  expect(await ask('will it rain tomorrow?')).toBe(
    'Tomorrow in Paris: light rain, 1 to 7 degrees, 80% chance of precipitation.',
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
  expect([await ask('北京天气'), log.lines.at(-1)]).toEqual(['抱歉，现在查不到天气。', expect.stringContaining(cause)]);
});
