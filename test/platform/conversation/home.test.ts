import { describe, expect, test } from 'vitest';
import { expectTalk, house } from '../../support/house.ts';
import { text } from '../../support/sdk-peers.ts';
import { toolServer } from '../../support/upstreams.ts';

const CONTEXT = `Live Context: An overview of the areas and the devices in this smart home:
- names: Worktop
  domain: light
  state: 'on'
  areas: Kitchen, 厨房
  attributes:
    brightness: '255'
- names: Coffee Machine
  domain: switch
  state: 'off'
- names: Garage Door
  domain: cover
  state: closed
  attributes:
    device_class: garage
`;
const TOOLS = ['HassTurnOn', 'HassTurnOff', 'HassLightSet', 'GetLiveContext'];

/** Stands in for Home Assistant, with the shapes of the real one, which `npm run test:home` runs. */
async function withHomeAssistant({ prefix = '', rooms } = {}) {
  const home = await house({ rooms });
  const calls = [];
  const server = await toolServer('home', [], {
    methods: {
      'tools/call': ({ name, arguments: args }) => {
        if (name.endsWith('GetLiveContext')) return text(JSON.stringify({ result: CONTEXT }));
        if (/attic|cellar/.test(args.area ?? args.name)) return { ...text('<MatchFailedError>'), isError: true };
        calls.push([name.replace(prefix, ''), args]);
        return text('{"speech": {}, "response_type": "action_done"}');
      },
    },
  });
  server.tools = TOOLS.map((name) => ({
    name: prefix + name,
    inputSchema: { type: 'object' },
    annotations: { readOnlyHint: name === 'GetLiveContext', destructiveHint: true },
  }));
  const instance = await home.user.subscribe('Home', server.url);
  await home.user.bind(instance, await home.user.builtin('linx-player'));
  return { ...home, calls, instance };
}

test.for(['', 'intent__'])("requests become its tools' calls, with the prefix '%s'", async (prefix) => {
  const { ask, calls } = await withHomeAssistant({ prefix });
  for (const said of [
    'turn off the kitchen lights',
    '关灯',
    'dim the lights',
    'switch on the coffee machine',
    'make the lights warm white',
  ])
    expect(await ask(said)).toMatch(/^(Done\.|好了。)$/);
  const kitchen = { area: 'Kitchen', domain: ['light'] };
  expect(calls).toEqual([
    ['HassTurnOff', kitchen],
    ['HassTurnOff', kitchen],
    ['HassLightSet', { ...kitchen, brightness: 75 }],
    ['HassTurnOn', { name: 'Coffee Machine', domain: expect.not.arrayContaining(['lock', 'cover']) }],
    ['HassLightSet', { ...kitchen, temperature: 2700 }],
  ]);
});

test.for([
  ['turn off all the lights in the kitchen', { area: 'Kitchen' }],
  ['turn off all the kitchen lights', { area: 'Kitchen' }],
  ['turn off all the lights in the study', { area: 'study' }],
  ['turn off all the lights in here', { area: 'Kitchen' }],
  ['关掉厨房所有的灯', { area: expect.stringMatching(/Kitchen|厨房/) }],
  ['关掉所有厨房的灯', { area: expect.stringMatching(/Kitchen|厨房/) }],
  ['turn off all the lights', {}],
])('"%s" reaches no further than it says', async ([said, where]) => {
  const { ask, calls } = await withHomeAssistant();
  await ask(said);
  expect(calls).toEqual([['HassTurnOff', { ...where, domain: ['light'] }]]);
});

test('with nothing bound, the answer says what to add', async () => {
  await expectTalk(
    await house(),
    `turn off the kitchen lights → That needs Home Assistant. Add it from the console's store…
    关灯 → 这需要 Home Assistant。…`,
  );
});

test('a state is told in words', async () => {
  await expectTalk(await withHomeAssistant(), 'are the kitchen lights on → Worktop is on.');
});

describe('it asks', () => {
  test('for the room, where the caller is in none', async () => {
    const { user, calls } = await withHomeAssistant();
    const answer = await user.chat('turn on the fan');
    expect([answer.reply, answer.pending, calls]).toEqual(['In which room?', { name: 'HassTurnOn' }, []]);
    await user.ok('POST', `/v1/agents/${user.agent.id}/chat`, { text: 'in the study', session_id: answer.session_id });
    expect(calls).toEqual([['HassTurnOn', { area: 'study', domain: ['fan'] }]]);
  });

  test("for the room, where Home Assistant does not know the speaker's", async () => {
    await expectTalk(await withHomeAssistant({ rooms: ['attic'] }), 'turn on the fan → In which room?');
  });

  test('before it opens a door', async () => {
    const home = await withHomeAssistant();
    expect([await home.ask('open the garage door'), home.calls]).toEqual([expect.stringMatching(/^Shall I/), []]);
  });

  test('where the owner has set the tool to ask', async () => {
    const home = await withHomeAssistant();
    await home.user.ok('PUT', `/v1/mcps/${home.instance.id}/tool-config`, {
      tools: [{ name: 'HassTurnOff', confirm: true }],
    });
    expect([await home.ask('lights off'), [...home.calls]]).toEqual([expect.stringMatching(/^Shall I do this/), []]);
    expect([await home.ask('yes'), home.calls.length]).toEqual(['Done.', 1]);
  });
});
