// Needs a running model. A small one on a few cores takes minutes for a turn.
import { expect, test } from 'vitest';
import { startPlatform } from '../support/platform.ts';
import { text } from '../support/sdk-peers.ts';
import { toolServer } from '../support/upstreams.ts';

const { LINX_LLM_URL: llmUrl, LINX_LLM_MODEL: llmModel, LINX_LLM_KEY: llmKey, LINX_LLM_EXTRA_BODY } = process.env;
const SLOW = { timeout: 900_000 };
const stringsNamed = (...names) => ({
  type: 'object',
  properties: Object.fromEntries(names.map((name) => [name, { type: 'string', maxLength: 2000 }])),
  required: names,
});

/** An agent with the built-in services, and a server with these tools, which all give `result`. */
async function setUp(tools = [], result = undefined) {
  if (!llmUrl) throw new Error('Set LINX_LLM_URL and LINX_LLM_MODEL to a running model.');
  const model = { llmUrl, llmModel, llmKey, llmExtraBody: LINX_LLM_EXTRA_BODY, llmTimeout: 300 };
  const { addUser, log } = await startPlatform({ ...model, allowPrivateUpstreams: true });
  const user = await addUser('ann');
  const upstream = await toolServer('a', [], { methods: { 'tools/call': () => result } });
  upstream.tools = tools;
  await user.subscribe('shop', upstream.url);
  await user.bind(...(await user.ok('GET', '/v1/mcps')).mcps);
  return {
    user,
    async chat(text) {
      const { reply, calls } = await user.ok('POST', `/v1/agents/${user.agent.id}/chat`, { text, session_id: 's' });
      const [{ requests, input_tokens }] = (await user.ok('GET', '/v1/usage')).days;
      console.log(JSON.stringify({ text, reply, calls, requests, input_tokens }));
      expect(log.lines.filter((line) => /^(warn|error)/.test(line))).toEqual([]);
      return { reply, calls, input_tokens };
    },
  };
}

test('a plain turn is answered, and leaves room in 4,096 tokens', SLOW, async () => {
  const { reply, input_tokens } = await (await setUp()).chat('What is the capital of France?');
  expect(reply).toContain('Paris');
  expect(input_tokens).toBeGreaterThan(1000);
  expect(input_tokens).toBeLessThan(3500);
});

test('it calls a built-in tool for words that the rules leave to it', SLOW, async () => {
  const { user, chat } = await setUp();
  await chat('We have run out of olive oil, so that had better go on the shopping list.');
  expect(JSON.stringify(await user.ok('GET', '/v1/lists'))).toMatch(/olive oil/i);
  expect((await user.ok('GET', '/v1/transcripts')).turns).toMatchObject([{ answered_by: 'model' }]);
});

test('it calls one tool of 1,000 beside odd schemas, and answers from structured content', SLOW, async () => {
  const others = Array.from({ length: 998 }, (_, n) => ({ name: `get_report_${n}`, inputSchema: stringsNamed('day') }));
  const odd = { type: 'object', oneOf: [{ properties: { ids: { type: 'array' } } }, stringsNamed('name')] };
  const tools = [
    ...others,
    { name: 'get_parcel_labels', description: 'Get the labels of parcels', inputSchema: odd },
    { name: 'get_parcel', description: 'Tell where a parcel is now', inputSchema: stringsNamed('number') },
  ];
  const { chat } = await setUp(tools, { ...text('Found 1 parcel.'), structuredContent: { city: 'Leipzig' } });
  expect(await chat('Where is my parcel with the number AB12?')).toMatchObject({
    reply: expect.stringContaining('Leipzig'),
    calls: [{ name: 'get_parcel', arguments: { number: 'AB12' } }],
  });
});

test('it answers from a result of a whole page', SLOW, async () => {
  const stock = Array.from({ length: 170 }, (_, n) => `- shelf ${n}: ${(n * 37) % 90} jars of jam`);
  const tools = [{ name: 'get_pantry', description: 'List what is in the pantry', inputSchema: stringsNamed() }];
  const { chat } = await setUp(tools, text(['- by the door: 3 pumpkins', ...stock].join('\n')));
  expect((await chat('Look in the pantry, and tell me what stands by the door.')).reply).toMatch(/pumpkin/i);
});
