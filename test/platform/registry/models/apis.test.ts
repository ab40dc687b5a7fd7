import { expect, test } from 'vitest';
import { scriptedModel, startWithModel } from '../../../support/model.ts';
import { startPlatform } from '../../../support/platform.ts';
import { storedText } from '../../../support/stored.ts';
import { scriptedAudioApi } from '../../../support/voice.ts';

test("an admin's model serves everyone and outlasts a restart, and its key stays with its URL", async () => {
  const [first, model, other] = [await startPlatform(), await scriptedModel(), await scriptedModel()];
  const [root, ann] = [await first.addUser('root', true), await first.addUser('ann')];
  await root.ok('PUT', '/v1/models/llm', { api: { url: model.url, model: 'a', key: 'root-key' } });
  await root.ok('PUT', '/v1/models/llm', { api: { url: `${model.url}/chat/completions`, model: 'b' } });
  await first.close();
  expect(await storedText(first)).not.toContain('root-key');
  await startPlatform({ dataDir: first.dataDir, port: first.port });
  expect([(await ann.chat('how are you')).reply, model.requests[0].headers.authorization]).toEqual([
    'Fine.',
    'Bearer root-key',
  ]);
  expect((await ann.ok('GET', '/v1/models')).llm).toEqual({ by: 'b', api: null, by_flags: false });
  await root.ok('PUT', '/v1/models/llm', { api: { url: other.url, model: 'c' } });
  await root.ok('POST', '/v1/models/llm/test');
  expect(other.requests[0].headers.authorization).toBeUndefined();
});

test('flags win, and a failed test gives the cause but not the key', async () => {
  const { addUser, model } = await startWithModel();
  const root = await addUser('root', true);
  expect(await root.send('PUT', '/v1/models/llm', { api: null })).toMatchObject({ status: 409, msg: 'set by flags' });
  model.next = [(_body, response) => void response.writeHead(401).end('bad key platform-key')];
  expect(await root.send('POST', '/v1/models/llm/test')).toMatchObject({ status: 502, detail: '401 bad key ***' });
  expect((await root.send('POST', '/v1/models/asr/test')).detail).toContain('models pull');
});

test("an agent speaks in its own voice, or in the platform's if the API does not know that", async () => {
  const api = await scriptedAudioApi();
  const ann = await (await startPlatform(api.tts)).addUser('ann');
  const speak = (text) => ann.ok('POST', `/v1/agents/${ann.agent.id}/speak`, { text });
  await speak('Hello');
  await ann.ok('PUT', `/v1/agents/${ann.agent.id}`, { voice: { en: 'nova' } });
  await speak('Hello');
  await speak('你好');
  api.say = (response) => {
    api.say = undefined;
    response.writeHead(400).end('no such voice');
  };
  expect((await speak('Again')).voice).toBe('tts');
  expect(api.said.map(({ voice }) => voice)).toEqual(['alloy', 'nova', 'alloy', 'nova', 'alloy']);
});
