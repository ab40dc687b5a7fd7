import { expect, test } from 'vitest';
import { schemaForModel } from '../../../platform/conversation/tools/schema.ts';
import { startWithModel, toolCall } from '../../support/model.ts';
import { toolServer } from '../../support/upstreams.ts';

async function withServer(names, result) {
  const { model, user } = await startWithModel();
  const upstream = await toolServer('home', names, result && { methods: { 'tools/call': () => result } });
  await user.bind(await user.subscribe('home', upstream.url));
  return {
    model,
    chat: (text) => user.ok('POST', `/v1/agents/${user.agent.id}/chat`, { text }),
    shown: (request) => model.asked.at(request).tools.map((tool) => tool.function.name),
  };
}

test('a tool among a thousand is shown for its words, or once the model searches for it', async () => {
  const others = Array.from({ length: 998 }, (_, n) => `report_${n}`);
  const { model, chat, shown } = await withServer([...others, 'water_tomatoes', 'feed_goldfish']);
  model.next = [[toolCall('linx_find_tools', { query: 'goldfish' })], ['Fine.']];
  await chat('the tomatoes look thirsty');
  expect(shown(0)).toContain('water_tomatoes');
  expect(shown(0)).not.toContain('feed_goldfish');
  expect(shown(1)).toContain('feed_goldfish');
  expect(shown(1).length).toBeLessThanOrEqual(128);
});

test('the model gets structured content, and reads a long result in pages', async () => {
  const result = { content: [{ type: 'text', text: 'a'.repeat(7000) }], structuredContent: { degrees: 21 } };
  const { model, chat } = await withServer(['look'], result);
  model.next = [[toolCall('look')], [toolCall('linx_read_result', { result: 1, offset: 6000 })], ['Fine.']];
  await chat('have a look at the greenhouse');
  expect(model.told('tool')).toEqual([
    expect.stringContaining('linx_read_result with result 1 and offset 6000'),
    `${'a'.repeat(1000)}\n{"degrees":21}`,
  ]);
});

test.for([
  ['stream_options', 'Unrecognized request argument supplied: stream_options', undefined],
  ['reasoning_effort', 'Function tools with reasoning_effort are not supported', 'none'],
])('a refusal that names %s is mended, and remembered', async ([field, message, value]) => {
  const { model, chat } = await withServer(['look']);
  const refuse = (_body, response) => void response.writeHead(400).end(JSON.stringify({ error: { message } }));
  model.next = [refuse, ['One.'], ['Two.']];
  expect([(await chat('tell me a story')).reply, (await chat('tell me another story')).reply]).toEqual([
    'One.',
    'Two.',
  ]);
  expect(model.asked[0][field]).not.toEqual(value);
  expect(model.asked.slice(1).map((body) => body[field])).toEqual([value, value]);
});

test.for([
  ['no schema', undefined, {}],
  ['a list with no items', { properties: { a: { type: 'array' } } }, { a: { type: 'array', items: {} } }],
  [
    'a reference to itself',
    { type: 'object', properties: { a: { $ref: '#' } } },
    { a: { type: 'object', properties: { a: { type: 'object', properties: {} } } } },
  ],
  ['a remote reference', { properties: { a: { $ref: 'https://example.com/a' } } }, { a: {} }],
  [
    'choices at the top',
    { oneOf: [{ properties: { a: {} }, required: ['a'] }, { properties: { b: {} } }] },
    { a: {}, b: {} },
  ],
  [
    'a pattern and a long string',
    { properties: { a: { pattern: '\\d+', maxLength: 9000 } } },
    { a: { description: 'Pattern: \\d+' } },
  ],
])('a model is shown a plain object for %s', ([, schema, properties]) => {
  expect(schemaForModel(schema, 100)).toEqual({ type: 'object', properties });
});
