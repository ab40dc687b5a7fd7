import { renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { serve } from '../../../support/http.ts';
import { apiClient, startPlatform } from '../../../support/platform.ts';
import { storedText } from '../../../support/stored.ts';
import { toolServer } from '../../../support/upstreams.ts';

const SERVERS = '/v1/mcp-store/servers';
const PUBLIC = '/v1/mcp-store/public/servers';

async function setUp(flags) {
  const started = await startPlatform(flags);
  const [root, ann] = [await started.addUser('root', true), await started.addUser('ann')];
  const publish = async (name, sse = {}, more = {}) => {
    const { id } = await root.ok('POST', SERVERS, { name, config_schema: { sse }, ...more });
    return root.ok('PUT', `${SERVERS}/${id}/publish`);
  };
  const subscribe = ({ id }, sse, name = 'mine') =>
    ann.ok('POST', '/v1/mcps', { mcp_id: id, name, desc: '', config: sse && { sse } });
  return { ...started, root, ann, publish, subscribe };
}

test('the store is searched, filtered and paged', async () => {
  const { ann, publish } = await setUp();
  await publish('地图服务', {}, { tags: ['地图', 'Travel'], desc: '路径规划' });
  await publish('Trains', {}, { tags: ['travel'], desc: '100% on time' });
  await publish('Traveller_1');
  const found = async (query) => (await ann.ok('GET', `${PUBLIC}?${query}`)).servers.map(({ name }) => name);
  expect(await found('tag=TRAVEL')).toEqual(['地图服务', 'Trains']);
  expect(await found('tag=travel&tag=地图')).toEqual(['地图服务']);
  expect(await found('q=规划+travel')).toEqual(['地图服务']);
  expect([await found('q=%25'), await found('q=_'), await found("q='")]).toEqual([
    ['Trains'],
    ['Traveller_1'],
    ['linx-roles'],
  ]);
  expect(await found('q=&tag=&page=')).toHaveLength(20);
  expect(await ann.ok('GET', `${PUBLIC}?q=travel&page=2&page_size=2`)).toMatchObject({
    total: 3,
    servers: [{ name: 'Traveller_1' }],
  });
  expect(await ann.send('GET', `${PUBLIC}?page=0`)).toMatchObject({
    status: 400,
    detail: expect.stringContaining('page'),
  });
});

test('content runs no script, and links are http(s)', async () => {
  const { root, publish } = await setUp();
  const content = [
    '<p onclick="x()" style="position:fixed">地图 <b>a</b></p><script>x()</script><iframe src="https://example.com"></iframe>',
    '<a href="java\nscript:x()">1</a><a href="/v1/mcps">2</a><a href="https://example.com/?a&b">3</a>',
    '<img src="x" onerror="x()"><img src="https://example.com/a.png" onload="x()"><svg><script>x()</script></svg>',
  ].join('');
  expect((await publish('a', {}, { content })).content).toBe(
    '<p>地图 <b>a</b></p>12<a href="https://example.com/?a&amp;b">3</a><img src="https://example.com/a.png" />',
  );
  for (const field of ['logo_url', 'document_url']) {
    const answer = await root.send('POST', SERVERS, {
      name: 'b',
      [field]: 'javascript:x()',
      config_schema: { sse: {} },
    });
    expect(answer).toMatchObject({ status: 400, detail: `${field}: must be an http(s) URL` });
  }
});

test("newer clients' spellings and Go's nulls are taken", async () => {
  const { ann } = await setUp();
  const config_schema = { type: ['sse'], sse: { url: ' https://example.com/sse ', params: null, header: null } };
  const server = await ann.ok('POST', SERVERS, { name: 'a', tags: null, logo_url: '', config_schema });
  expect(server).toMatchObject({
    is_private: true,
    tags: [],
    config_schema: { types: ['sse'], sse: { type: 0, url: 'https://example.com/sse', params: {} } },
  });
  const instance = await ann.ok('POST', '/v1/mcps', {
    mcp_id: server.id,
    name: 'a',
    desc: '',
    config: { sse: { url: 'https://example.com/sse' } },
  });
  expect(instance.config).toEqual({
    type: 'sse',
    sse: { type: 0, url: 'https://example.com/sse', params: {}, header: {} },
  });
});

test.for([{ Host: 'a' }, { 'X Key': 'a' }, { Key: 'a\r\nb: c' }, { Key: '密钥' }, { Key: 'Bearer\u00a0k' }])(
  'the header %j is refused by name',
  async (header) => {
    const { ann, publish } = await setUp();
    const config = { sse: { url: 'https://example.com', header } };
    expect(
      await ann.send('POST', '/v1/mcps', { mcp_id: (await publish('a')).id, name: 'a', desc: '', config }),
    ).toMatchObject({
      status: 400,
      detail: expect.stringContaining(`config.sse.header.${Object.keys(header)[0]}: `),
    });
  },
);

test.for([{ shared_key: true }, { type: 1 }])(
  "with %j the publisher's keys are used, and never shown",
  async (sharing) => {
    const { root, ann, publish, subscribe } = await setUp();
    const [real, decoy] = [await toolServer('real', ['a']), await toolServer('decoy', ['a'])];
    const sse = {
      ...sharing,
      url: `${real.url}?path-key-0`,
      params: { key: 'root-key-1' },
      header: { 'X-Key': 'root-key-2' },
    };
    const server = await publish('shared', sse);
    const instance = await subscribe(server, { url: decoy.url, params: { key: 'mine' } });
    expect((await ann.ok('POST', `/v1/mcps/${instance.id}/toolcall`, { name: 'a' })).content[0].text).toBe('real a');
    expect([real.requests[0], decoy.requests]).toMatchObject([
      { url: '/mcp?path-key-0=&key=root-key-1', headers: { 'x-key': 'root-key-2' } },
      [],
    ]);
    expect((await ann.ok('GET', `${PUBLIC}/${server.id}`)).config_schema.sse).toMatchObject({
      params: { key: 'placeholder' },
      header: { 'X-Key': 'placeholder' },
    });

    const echoing = await serve(({ url, headers }, response) =>
      response.writeHead(401).end(`bad ${url} ${headers['x-key']}`),
    );
    await root.ok('PUT', `${SERVERS}/${server.id}`, {
      config_schema: { sse: { ...sse, url: `${echoing.url}/path-key-0` } },
    });
    const failed = await ann.send('POST', `/v1/mcps/${instance.id}/toolcall`, { name: 'a' });
    expect(failed.detail).toContain('HTTP 401: bad /***?key=*** ***');
    const seen = [
      failed,
      await subscribe(server, undefined, 'bare'),
      ...(await Promise.all([PUBLIC, '/v1/mcps', '/v1/activity'].map((path) => ann.ok('GET', path)))),
    ];
    expect(JSON.stringify(seen)).not.toMatch(/-key-\d/);
  },
);

test('any other template only pre-fills the form', async () => {
  const { ann, publish, subscribe } = await setUp();
  const upstream = await toolServer('a', ['a']);
  const header = { authorization: 'Bearer root', 'X-Plan': 'free' };
  const server = await publish('a', {
    url: upstream.url,
    params: { v: '1' },
    header,
    reset_header_default_value: ['Authorization'],
  });
  const { sse } = (await ann.ok('GET', `${PUBLIC}/${server.id}`)).config_schema;
  expect(sse).toMatchObject({ url: upstream.url, params: { v: '1' }, header: { authorization: '', 'X-Plan': 'free' } });
  await ann.ok(
    'GET',
    `/v1/mcps/${(await subscribe(server, { url: sse.url, header: { authorization: '' } })).id}/tools`,
  );
  expect(upstream.requests[0].url).toBe('/mcp');
  expect(upstream.requests.filter(({ headers }) => 'authorization' in headers || 'x-plan' in headers)).toEqual([]);
});

test('unpublishing stops new subscriptions, and leaves the old working', async () => {
  const { root, ann, publish, subscribe } = await setUp();
  const server = await publish('a', { shared_key: true, url: (await toolServer('a', ['a'])).url });
  const instance = await subscribe(server);
  await root.ok('PUT', `${SERVERS}/${server.id}/unpublish`);
  await expect(subscribe(server, undefined, 'second')).rejects.toThrow('no such mcp server');
  expect((await ann.ok('GET', `/v1/mcps/${instance.id}/tools`)).tools).toHaveLength(1);
  await root.ok('POST', '/v1/mcps', { mcp_id: server.id, name: 'own use', desc: '' });
});

test('uniqueness and "in use" hold under concurrent requests', async () => {
  const { root, ann, addUser } = await setUp();
  const codes = async (requests) => (await Promise.all(requests)).map(({ code }) => code);
  const create = (user, name) => user.send('POST', SERVERS, { name, config_schema: { sse: {} } });
  const subscribe = (mcp_id, name) =>
    ann.send('POST', '/v1/mcps', { mcp_id, name, desc: '', config: { sse: { url: 'https://example.com' } } });
  expect((await codes([ann, ann, ann, root, await addUser('bob')].map((user) => create(user, 'same')))).sort()).toEqual(
    [0, 0, 0, 614, 614],
  );
  expect((await codes([1, 2, 3].map(() => subscribe('linx-music', 'same')))).sort()).toEqual([0, 614, 614]);

  for (let round = 0; round < 10; round++) {
    const inOrder = (a, b) => (round % 2 ? codes([a(), b()]) : codes([b(), a()]).then((pair) => pair.reverse()));
    const server = (await create(ann, `s${round}`)).data;
    const raced = await inOrder(
      () => subscribe(server.id, `a${round}`),
      () => ann.send('DELETE', `${SERVERS}/${server.id}`),
    );
    expect(['0,613', '612,0']).toContain(String(raced));
    const { id } = (await subscribe('linx-music', `b${round}`)).data;
    const bound = await inOrder(
      () => ann.send('PUT', `/v1/agents/${ann.agent.id}/mcps`, { mcp_ids: [id] }),
      () => ann.send('DELETE', `/v1/mcps/${id}`),
    );
    expect(['0,613', '612,0']).toContain(String(bound));
  }
});

test('bindings are replaced all or nothing', async () => {
  const { ann } = await setUp();
  const [music, player, roles] = await Promise.all(['linx-music', 'linx-player', 'linx-roles'].map(ann.builtin));
  const path = `/v1/agents/${ann.agent.id}/mcps`;
  await ann.bind(music, player);
  await ann.bind(roles, player, roles);
  await expect(ann.bind(music, { id: 'nothing' })).rejects.toThrow('no such mcp');
  expect(await ann.ok('GET', path)).toMatchObject({
    selecteds: [{ mcp_id: roles.id }, { mcp_id: player.id }],
    unselecteds: [],
  });
  expect((await ann.ok('GET', `${path}?include_unselected=True`)).unselecteds).toHaveLength(8);
});

test('keys are encrypted at rest and never logged, and a lost key stops start-up', async () => {
  const { ann, publish, subscribe, dataDir, databaseUrl, log, close, url } = await setUp({ logLevel: 'debug' });
  const server = await publish('a', {
    shared_key: true,
    url: 'https://example.com/secret-1',
    header: { K: 'secret-2' },
  });
  const { id } = await subscribe(server, { url: 'https://example.com', params: { k: 'secret-3' } });
  await ann.ok('PUT', `/v1/mcps/${id}/tool-config`, {
    tools: [{ name: 'a', value_mapping: [{ arguments: { k: 'secret-4' } }] }],
  });
  const endpoint = await ann.endpoint();
  await fetch(endpoint.replace('ws', 'http'));
  await fetch(`${url}/nothing?token=secret-5`);
  const written = [await storedText({ dataDir, databaseUrl }), ...log.lines].join('');
  expect([written.includes('linx-music'), /secret-\d|linx_proxy_/.test(written)]).toEqual([true, false]);
  await close();

  const key = join(dataDir, 'secret.key');
  renameSync(key, `${key}.bak`);
  await expect(startPlatform({ dataDir })).rejects.toThrow('secret.key is missing');
  writeFileSync(key, 'a'.repeat(64));
  await expect(startPlatform({ dataDir })).rejects.toThrow('secret.key belongs to another database');
  renameSync(`${key}.bak`, key);
  const again = apiClient((await startPlatform({ dataDir })).url, ann.token);
  expect((await again.ok('GET', `/v1/mcps/${id}`)).config.sse.params).toEqual({ k: 'secret-3' });
});
