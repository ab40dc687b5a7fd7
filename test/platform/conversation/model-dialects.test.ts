// How models' servers differ. Each script follows what a vendor documents, or what its users have recorded.
import { expect, test } from 'vitest';
import { scriptedModel, startWithModel, toolCall } from '../../support/model.ts';
import { startPlatform } from '../../support/platform.ts';
import { toolServer } from '../../support/upstreams.ts';

async function setUp(flags) {
  const { model, user, log } = await startWithModel(flags);
  const upstream = await toolServer('home', ['look']);
  await user.bind(await user.subscribe('home', upstream.url));
  return {
    model,
    log,
    say: async (text) => (await user.ok('POST', `/v1/agents/${user.agent.id}/chat`, { text, session_id: 's' })).reply,
    ran: () => upstream.received.filter(({ method }) => method === 'tools/call').map(({ params }) => params.arguments),
  };
}

const refuse = (message) => (_body, response) =>
  void response.writeHead(400).end(JSON.stringify({ error: { message } }));

test.for([
  ['stream_options', 'Unrecognized request argument supplied: stream_options', undefined],
  ['reasoning_effort', 'Function tools with reasoning_effort are not supported', 'none'],
])('a refusal that names %s is mended, and remembered', async ([field, message, value]) => {
  const { model, say } = await setUp();
  model.next = [refuse(message), ['One.'], ['Two.']];
  expect([await say('tell me a story'), await say('tell me another story')]).toEqual(['One.', 'Two.']);
  expect(model.asked[0][field]).not.toEqual(value);
  expect(model.asked.slice(1).map((body) => body[field])).toEqual([value, value]);
});

test('a field that the server streams but refuses costs no turn, and runs no tool twice', async () => {
  const { model, say, ran } = await setUp();
  const thought = ['Look. ', 'Now.'].map((reasoning) => ({ channel: 'analysis', reasoning }));
  model.next = [[...thought, toolCall('look')], refuse("'messages.2' : property 'channel' is unsupported"), ['Seen.']];
  expect([await say('have a look'), ran()]).toEqual(['Seen.', [{}]]);
  const [refused, taken] = model.asked.slice(1).map(({ messages }) => messages[2]);
  expect([refused.channel, taken.channel, taken.reasoning]).toEqual(['analysis', undefined, 'Look. Now.']);
});

test('a server that wants reasoning_content gets it in a message that had none', async () => {
  const { model, say } = await setUp();
  await say('hello there');
  model.next = [refuse('The `reasoning_content` in the thinking mode must be passed back to the API.'), ['Sure.']];
  expect([await say('tell me a story'), model.asked[2].messages[2]]).toMatchObject([
    'Sure.',
    { role: 'assistant', reasoning_content: '' },
  ]);
});

test('a thought that has only its closing tag is not said, from the second answer on', async () => {
  const { model, say } = await setUp();
  const thinking = (answer) => ['They want a story. ', 'I know one.\n</th', 'ink>\n\n', answer];
  model.next = [thinking('One.'), thinking('Two.')];
  await say('tell me a story');
  expect([await say('tell me another story'), model.told('assistant')]).toEqual(['Two.', ['One.']]);
});

test('of a list of parts, the texts are said and the thoughts are not', async () => {
  const { model, say } = await setUp();
  const thought = { type: 'thinking', thinking: [{ type: 'text', text: 'Easy. ' }] };
  model.next = [[{ content: [thought, { type: 'text', text: 'Paris is ' }] }, 'the capital.']];
  expect(await say('what is the capital of France')).toBe('Paris is the capital.');
});

test.for([
  ['<tool_call>\n{"name": "look", "arguments": {"at": 1}}\n</tool_call>', [{ at: 1 }]],
  [
    '<tool_call>{"name": "look"}</tool_call> <tool_call>{"name": "look", "arguments": "{\\"at\\": 2}"}',
    [{}, { at: 2 }],
  ],
  ['<think>Perhaps <tool_call>{"name": "look"}</tool_call></think>Seen.', []],
  ['Seen.\n```\n<tool_call>{"name": "look"}</tool_call>\n```', []],
])('the text %j makes the calls %j', async ([written, calls]) => {
  const { model, say, ran } = await setUp();
  model.next = [written.match(/.{1,7}/gs), ['Seen.']];
  expect([await say('have a look'), ran()]).toEqual(['Seen.', calls]);
});

test('an answer with nothing to say or do is logged', async () => {
  const { model, say, log } = await setUp();
  model.next = [['<tool_call>look()</tool_call>']];
  await say('have a look');
  expect(log.lines.join()).toContain('failed: its answer has nothing that can be said');
});

test('a prompt that is too long goes again without the history, and then the log has the fix', async () => {
  const { model, say, log } = await setUp();
  const tooLong = refuse('request (5000 tokens) exceeds the available context size (4096 tokens)');
  model.next = [['One.'], tooLong, ['Two.']];
  expect([await say('tell me a story'), await say('tell me another story')]).toEqual(['One.', 'Two.']);
  expect([model.asked.map(({ messages }) => messages.length), log.lines.join()]).toEqual([
    [2, 4, 2],
    expect.stringContaining('OLLAMA_CONTEXT_LENGTH'),
  ]);
});

test('extra fields have the last word, and null takes one of ours out', async () => {
  const { model, say } = await setUp({ llmExtraBody: '{"thinking": {"type": "disabled"}, "stream_options": null}' });
  await say('tell me a story');
  expect([model.asked[0].thinking, 'stream_options' in model.asked[0]]).toEqual([{ type: 'disabled' }, false]);
});

test("Test shows tools as a turn does, and gives the server's refusal", async () => {
  const [model, { addUser }] = [await scriptedModel(), await startPlatform()];
  const admin = await addUser('root', true);
  await admin.ok('PUT', '/v1/models/llm', { api: { url: model.url, model: 'scripted' } });
  model.next = [refuse('this model does not support tools')];
  expect([
    JSON.stringify(await admin.send('POST', '/v1/models/llm/test', {})),
    model.asked[0].tools.length > 5,
  ]).toEqual([expect.stringContaining('does not support tools'), true]);
});
