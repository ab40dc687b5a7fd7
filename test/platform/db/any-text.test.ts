import { expect, test } from 'vitest';
import { stockServer, text } from '../../support/sdk-peers.ts';
import { startGateway } from '../../support/upstreams.ts';

/** Text that does not compress. */
const varied = (length, first, span) =>
  Array.from({ length }, (_, at) => String.fromCodePoint(first + ((at * at * 7919 + at * 31) % span))).join('');

test('a NUL, a noncharacter and a large number come back as they were stored', async () => {
  const { user, addUser } = await startGateway();
  const role_prompt = 'a\0b \uffff0 \uffff1 \uffff\0';
  await user.ok('PUT', `/v1/agents/${user.agent.id}`, { role_prompt });
  expect((await user.ok('GET', `/v1/agents/${user.agent.id}`)).role_prompt).toBe(role_prompt);
  const root = await addUser('root', true);
  expect((await root.ok('PUT', `/v1/accounts/${user.id}`, { daily_tokens: 2 ** 32 })).daily_tokens).toBe(2 ** 32);
});

test('long texts serve as keys: a list item, a listing, and the URI of a resource', async () => {
  const { user } = await startGateway();
  // Each of these characters grows to several in a key.
  const item = varied(500, 0x3300, 88);
  const { id } = await user.ok('POST', '/v1/lists', { name: 'Long', items: [item] });
  expect((await user.ok('POST', `/v1/lists/${id}/items`, { text: item })).items).toMatchObject([{ text: item }]);

  const desc = varied(1000, 0x4e00, 20_000);
  const server = await user.ok('POST', '/v1/mcp-store/servers', { name: 'Long', desc, config_schema: { sse: {} } });
  expect(server.desc).toBe(desc);

  const uri = `notes://a/${encodeURIComponent(varied(800, 0x4e00, 20_000))}`;
  const upstream = await stockServer((each) => {
    each.registerTool('a', {}, () => text(''));
    each.registerResource('long', uri, {}, () => ({ contents: [{ uri, text: 'found' }] }));
  });
  await user.bind(await user.subscribe('notes', upstream.url));
  expect((await (await user.client()).readResource({ uri })).contents[0].text).toBe('found');
});
