import { expect, onTestFinished, test } from 'vitest';
import { isPublicAddress } from '../../../platform/http/public-addresses.ts';
import { SHIPPED } from '../../../platform/registry/store/shipped.ts';
import { serve } from '../../support/http.ts';
import { startPlatform } from '../../support/platform.ts';
import { toolServer } from '../../support/upstreams.ts';

test('only ordinary global addresses are public', () => {
  const v4 = [
    '127.0.0.1',
    '0.0.0.0',
    '10.1.2.3',
    '172.31.0.1',
    '192.168.1.1',
    '169.254.169.254',
    '100.64.0.1',
    '224.0.0.1',
    '255.255.255.255',
  ];
  const v6 = [
    '::',
    '::1',
    'fe80::1',
    'fd00::1',
    'fec0::1',
    'ff02::1',
    '::ffff:10.0.0.1',
    '::7f00:1',
    '64:ff9b::a00:1',
    '2002:a00:1::',
  ];
  const global = ['8.8.8.8', '172.32.0.1', '2606:4700::1111', '::ffff:8.8.8.8'];
  expect([...v4, ...v6, ...global].filter(isPublicAddress)).toEqual(global);
});

test.for(['127.0.0.1', 'localhost', '2130706433', '0x7f.1', '[::ffff:127.0.0.1]'])(
  'a normal user cannot reach %s',
  async (host) => {
    const upstream = await toolServer('a', ['a']);
    const user = await (await startPlatform()).addUser('ann');
    const instance = await user.subscribe('a', `http://${host}:${upstream.port}/mcp`);
    const refused = { status: 502, detail: expect.stringMatching(/is a private address.*--allow-private-upstreams/) };
    expect(await user.send('GET', `/v1/mcps/${instance.id}/tools`)).toMatchObject(refused);
    expect(await user.send('POST', `/v1/mcps/${instance.id}/toolcall`, { name: 'a' })).toMatchObject(refused);
    expect(upstream.requests).toEqual([]);
  },
);

test('a template that came with Linxbox makes no URL trusted', async () => {
  const upstream = await toolServer('a', ['a']);
  const [{ sse }] = SHIPPED;
  const shipped = sse.url;
  sse.url = upstream.url;
  onTestFinished(() => void Object.assign(sse, { url: shipped }));
  const user = await (await startPlatform()).addUser('ann');
  const { config_schema } = await user.ok('GET', '/v1/mcp-store/public/servers/home-assistant');
  expect(config_schema.sse).toMatchObject({ type: 0, url: upstream.url, header: { Authorization: '' } });
  const { id } = await user.ok('POST', '/v1/mcps', {
    mcp_id: 'home-assistant',
    name: 'a',
    desc: '',
    config: { sse: config_schema.sse },
  });
  expect((await user.send('GET', `/v1/mcps/${id}/tools`)).detail).toContain('private address');
});

test("an admin's URL is trusted while it is unchanged, and its redirects are not", async () => {
  const { addUser } = await startPlatform();
  const [root, ann] = [await addUser('root', true), await addUser('ann')];
  const [upstream, other] = [await toolServer('a', ['a']), await toolServer('b', ['b'])];
  const server = await root.ok('POST', '/v1/mcp-store/servers', {
    name: 'a',
    config_schema: { sse: { url: upstream.url } },
  });
  await root.ok('PUT', `/v1/mcp-store/servers/${server.id}/publish`);
  const config = (url) => ({ sse: { url, params: { key: 'k' } } });
  const { id } = await ann.ok('POST', '/v1/mcps', {
    mcp_id: server.id,
    name: 'a',
    desc: '',
    config: config(upstream.url),
  });
  expect(await ann.send('GET', `/v1/mcps/${id}/tools`)).toMatchObject({ status: 200 });
  for (const url of [other.url, `${upstream.url}/../admin`]) {
    await ann.ok('PUT', `/v1/mcps/${id}`, { config: config(url) });
    expect((await ann.send('GET', `/v1/mcps/${id}/tools`)).detail).toContain('private address');
  }

  const redirecting = await serve((_request, response) => response.writeHead(307, { Location: other.url }).end());
  const own = await root.subscribe('own', redirecting.url);
  expect((await root.send('GET', `/v1/mcps/${own.id}/tools`)).detail).toContain('redirect names another origin');
  expect(other.requests).toEqual([]);
});
