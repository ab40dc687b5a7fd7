import { expect, test } from 'vitest';
import { startGateway, toolServer } from '../../../support/upstreams.ts';

async function setUp(isShared) {
  const { user, addUser } = await startGateway();
  const admin = await addUser('root', true);
  const [first, second] = [await toolServer('first', ['t']), await toolServer('second', ['t'])];
  const schemaOf = (url, shared_key) => ({ config_schema: { sse: { url, shared_key } } });
  const { id } = await admin.ok('POST', '/v1/mcp-store/servers', { name: 's', ...schemaOf(first.url, isShared) });
  await admin.ok('PUT', `/v1/mcp-store/servers/${id}/publish`);
  const config = isShared ? undefined : { sse: { url: first.url } };
  const path = `/v1/mcps/${(await user.ok('POST', '/v1/mcps', { mcp_id: id, name: 's', desc: '', config })).id}`;
  return {
    first,
    second,
    edit: async (...args) => (await admin.send('PUT', `/v1/mcp-store/servers/${id}`, schemaOf(...args))).status,
    setDefaults: (args) =>
      user.ok('PUT', `${path}/tool-config`, { tools: [{ name: 't', value_mapping: [{ arguments: args }] }] }),
    reached: async () => (await user.ok('POST', `${path}/toolcall`, { name: 't' })).content[0].text,
  };
}

test('no edit takes an instance away from its own URL, in one step or two', async () => {
  const { first, second, edit, reached } = await setUp(false);
  expect([await edit(second.url, true), await edit(first.url, true), await edit(second.url, true)]).toEqual([
    409, 200, 409,
  ]);
  expect([await edit(second.url, false), await reached(), second.requests]).toEqual([200, 'first t', []]);
});

test("a shared server may move, but not with a subscriber's secret", async () => {
  const { first, second, edit, setDefaults, reached } = await setUp(true);
  await setDefaults({ city: 'Oslo' });
  expect([await edit(second.url, true), await reached()]).toEqual([200, 'second t']);
  await setDefaults({ login: { token: 'mine' } });
  expect([await edit(first.url, true), await edit(first.url, false), await reached()]).toEqual([409, 409, 'second t']);
});

test('a server that stops sharing its keys does not publish them', async () => {
  const { user, addUser } = await startGateway();
  const admin = await addUser('root', true);
  const sse = {
    url: 'https://a.example/sse?k=in-the-url',
    params: { key: 'sk-1234', lang: 'en' },
    header: { 'X-A': 'sk-5678' },
  };
  const { id } = await admin.ok('POST', '/v1/mcp-store/servers', {
    name: 's',
    config_schema: { sse: { ...sse, shared_key: true } },
  });
  await admin.ok('PUT', `/v1/mcp-store/servers/${id}/publish`);
  const edit = (url) => admin.send('PUT', `/v1/mcp-store/servers/${id}`, { config_schema: { sse: { ...sse, url } } });
  expect([(await edit(sse.url)).status, (await edit('https://a.example/sse')).status]).toEqual([400, 200]);
  const { params, header } = (await user.ok('GET', `/v1/mcp-store/public/servers/${id}`)).config_schema.sse;
  expect([params, header]).toEqual([{ key: '', lang: 'en' }, { 'X-A': '' }]);
});
