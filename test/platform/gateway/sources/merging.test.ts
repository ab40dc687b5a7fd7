import { completable } from '@modelcontextprotocol/sdk/server/completable.js';
import { ResourceTemplate } from '@modelcontextprotocol/sdk/server/mcp.js';
import { describe, expect, test } from 'vitest';
import { z } from 'zod';
import { startPlatform } from '../../../support/platform.ts';
import { rawClient } from '../../../support/raw-client.ts';
import { stockClient, stockServer, TRANSPORTS, text } from '../../../support/sdk-peers.ts';
import { startGateway, toolServer, toolsNamed } from '../../../support/upstreams.ts';

async function gatewayTo(servers) {
  const started = await startGateway();
  const instances = {};
  for (const [name, { url }] of Object.entries(servers)) instances[name] = await started.user.subscribe(name, url);
  await started.user.bind(...Object.values(instances));
  return { ...started, instances, client: await started.user.client() };
}

describe('tool names', () => {
  test('every tool gets a distinct valid name that reaches its own server', async () => {
    const long = 'x'.repeat(70);
    const names = [
      'play',
      'self.audio_speaker.set_volume',
      '播放音乐',
      '暂停音乐',
      '暫停音樂',
      '🎵',
      long,
      'linx_chat',
    ];
    const { client } = await gatewayTo({
      音箱: await toolServer('a', names),
      radio: await toolServer('b', ['play', 'radio_play']),
    });
    const listed = (await client.toolNames()).slice(1);
    expect(listed).toEqual([
      'play',
      'yinxiang_self_audio_speaker_set_volume',
      'yinxiang_bo_fang_yin_yue',
      'yinxiang_zan_ting_yin_yue',
      expect.stringMatching(/^yinxiang_zan_ting_yin_yue_\w{6}$/),
      expect.stringMatching(/^yinxiang_\w{6}$/),
      expect.stringMatching(/^yinxiang_\w{55}$/),
      'yinxiang_linx_chat',
      expect.stringMatching(/^radio_play_\w{6}$/),
      'radio_play',
    ]);
    expect(await Promise.all(listed.map((name) => client.say(name)))).toEqual([
      ...names.map((name) => `a ${name}`),
      'b play',
      'b radio_play',
    ]);
  });

  test('a name never moves to another bound instance, even across a restart', async () => {
    const [first, second] = [await toolServer('first', []), await toolServer('second', ['pay'])];
    const { user, client, instances, close, dataDir } = await gatewayTo({ first, second });
    const token = await user.agentToken();
    expect(await client.say('pay')).toBe('second pay');
    first.tools = toolsNamed('pay');
    first.notify('tools/list_changed');
    await expect.poll(() => client.heard('tools/list_changed')).toHaveLength(1);
    expect(await client.toolNames()).toEqual(['linx_chat', 'first_pay', 'pay']);
    await close();

    await second.stop();
    const again = await startPlatform({ dataDir, allowPrivateUpstreams: true });
    const later = await stockClient(again.mcpUrl, token);
    expect(await later.toolNames()).toEqual(['linx_chat', 'first_pay']);
    await expect(later.say('pay')).rejects.toThrow('"second" failed');

    const rebind = (ids) =>
      fetch(`${again.url}/v1/agents/${user.agent.id}/mcps`, {
        method: 'PUT',
        headers: { Authorization: `Bearer ${user.token}` },
        body: JSON.stringify({ mcp_ids: ids }),
      });
    await rebind([]);
    await rebind([instances.first.id]);
    expect(await later.say('pay')).toBe('first pay');
  });

  test('plain phrases still reach the built-in whose tool name another server holds', async () => {
    const { user, client, instances } = await gatewayTo({ other: await toolServer('other', ['stop_playback']) });
    expect(await client.say('stop_playback')).toBe('other stop_playback');
    await user.bind(instances.other, await user.builtin('linx-player'));
    expect(await client.toolNames()).toContain('linxplayer_stop_playback');
    expect((await user.chat('stop')).funcs).toMatchObject([{ name: 'linx_stop' }]);
  });
});

test('paged lists are read to the end, cached, and paged again', async () => {
  const all = toolsNamed(...Array.from({ length: 1500 }, (_, n) => `t${n}`));
  const page = ({ cursor = '0' }) => ({
    tools: all.slice(+cursor, +cursor + 400),
    nextCursor: +cursor < 1200 ? String(+cursor + 400) : undefined,
  });
  const upstream = await toolServer('a', [], { methods: { 'tools/list': page } });
  const { client, user, instances } = await gatewayTo({ a: upstream });
  const first = await client.listTools();
  const second = await client.listTools({ cursor: first.nextCursor });
  expect([[...first.tools, ...second.tools].slice(1), second.nextCursor, upstream.count('tools/list')]).toEqual([
    all,
    undefined,
    4,
  ]);
  await expect(client.listTools({ cursor: 'made up' })).rejects.toMatchObject({ code: -32602 });
  await user.ok('GET', `/v1/mcps/${instances.a.id}/tools`);
  expect(upstream.count('tools/list')).toBe(8);
});

test.for(TRANSPORTS)('a change of bindings reaches a client over %s at once', async (transport) => {
  const { user } = await startGateway();
  const client = await user.client({ transport });
  await expect(client.say('a')).rejects.toThrow('there is no tool');
  await user.bind(await user.subscribe('a', (await toolServer('a', ['a'])).url));
  await expect
    .poll(() => ['tools', 'prompts', 'resources'].map((list) => client.heard(`${list}/list_changed`).length))
    .toEqual([1, 1, 1]);
  expect(await client.say('a')).toBe('a a');
  await user.bind();
  await expect(client.say('a')).rejects.toThrow('there is no tool');
});

test("a result passes through whole, and the caller's _meta does not", async () => {
  const result = {
    content: [
      { type: 'image', data: 'AA==', mimeType: 'image/png' },
      { type: 'audio', data: 'AA==', mimeType: 'audio/wav' },
      { type: 'hologram', depth: 3 },
    ],
    structuredContent: { deep: [1, null] },
    _meta: { 'example.com/trace': 1 },
    future: true,
  };
  const upstream = await toolServer('a', ['a'], { methods: { 'tools/call': () => result } });
  const { user, mcpUrl } = await gatewayTo({ a: upstream });
  const client = await rawClient(mcpUrl, await user.agentToken(), {
    'X-Linx-Device-Id': 'd',
    'X-Linx-Session-Id': 's',
  });
  expect(
    (await client.ask('tools/call', { name: 'a', _meta: { 'X-Linx-Agent-Id': 'forged', mine: 1 } })).result,
  ).toEqual(result);
  expect(upstream.received.at(-1).params._meta).toEqual({
    'X-Linx-Agent-Id': user.agent.id,
    'X-Linx-Device-Id': 'd',
    'X-Linx-Session-Id': 's',
    'linx/hops': 1,
  });
});

test.for(TRANSPORTS)('progress and logs reach only their own client over %s, in order', async (transport) => {
  const work = async ({ label }, { _meta, sendNotification }) => {
    for (const progress of [1, 2])
      void sendNotification({
        method: 'notifications/progress',
        params: { progressToken: _meta.progressToken, progress, message: label },
      });
    for (const level of ['debug', 'error'])
      void sendNotification({ method: 'notifications/message', params: { level, data: label } });
    return text(label);
  };
  const { user } = await gatewayTo({
    a: await stockServer((server) => server.registerTool('work', { inputSchema: { label: z.string() } }, work)),
  });
  const heardBy = async (label) => {
    const client = await user.client({ transport });
    client.removeNotificationHandler('notifications/progress');
    await client.setLoggingLevel('warning');
    await client.callTool({ name: 'work', arguments: { label }, _meta: { progressToken: 'same' } });
    return [client.heard('progress'), client.heard('message')];
  };
  expect(await Promise.all(['a', 'b'].map(heardBy))).toEqual(
    ['a', 'b'].map((label) => [
      [1, 2].map((progress) => ({ progressToken: 'same', progress, message: label })),
      [{ level: 'error', data: label }],
    ]),
  );
});

describe('two servers with the same prompts and URIs', () => {
  function notes(label) {
    const read = (uri) => ({ contents: [{ uri: uri.href, text: `${label} ${uri}` }] });
    const complete = (typed) => [`${typed} ${label}`];
    const subscribed = [];
    const upstream = stockServer((server) => {
      server.registerResource('today', 'notes://today', {}, read);
      server.registerResource(
        'day',
        new ResourceTemplate('notes://day/{date}', { list: undefined, complete: { date: complete } }),
        {},
        read,
      );
      server.registerPrompt('plan', { argsSchema: { city: completable(z.string(), complete) } }, ({ city }) => ({
        messages: [{ role: 'user', content: text(`${label} ${city}`).content[0] }],
      }));
      server.registerTool(`link_${label}`, {}, () => ({
        content: [{ type: 'resource_link', name: 'n', uri: 'notes://day/1' }],
      }));
      server.server.fallbackRequestHandler = async ({ method, params }) => {
        subscribed.push(`${method} ${params.uri}`);
        return {};
      };
    });
    return upstream.then((started) => ({
      ...started,
      subscribed,
      update: (uri) => Promise.all([...started.sessions].map(({ server }) => server.sendResourceUpdated({ uri }))),
    }));
  }

  test('are kept apart in lists, reads, links and completions', async () => {
    const { client } = await gatewayTo({ a: await notes('a'), b: await notes('b') });
    expect((await client.listPrompts()).prompts.map(({ name }) => name)).toEqual(['plan', 'b_plan']);
    expect((await client.listResources()).resources.map(({ uri }) => uri)).toEqual([
      'notes://today',
      'b+notes://today',
    ]);
    expect((await client.listResourceTemplates()).resourceTemplates.map(({ uriTemplate }) => uriTemplate)).toEqual([
      'notes://day/{date}',
      'b+notes://day/{date}',
    ]);
    for (const [label, name, mark] of [
      ['a', 'plan', ''],
      ['b', 'b_plan', 'b+'],
    ]) {
      expect((await client.getPrompt({ name, arguments: { city: 'x' } })).messages[0].content.text).toBe(`${label} x`);
      const { uri: linked } = (await client.callTool({ name: `link_${label}` })).content[0];
      expect((await client.readResource({ uri: linked })).contents).toEqual([
        { uri: `${mark}notes://day/1`, text: `${label} notes://day/1` },
      ]);
      expect((await client.readResource({ uri: `${mark}notes://today` })).contents[0].text).toBe(
        `${label} notes://today`,
      );
      for (const [ref, argument] of [
        [{ type: 'ref/prompt', name }, 'city'],
        [{ type: 'ref/resource', uri: `${mark}notes://day/{date}` }, 'date'],
      ]) {
        expect((await client.complete({ ref, argument: { name: argument, value: 'x' } })).completion.values).toEqual([
          `x ${label}`,
        ]);
      }
    }
  });

  test("a later server cannot take over another's reads with a wider template or a URI inside one", async () => {
    const greedy = await toolServer('greedy', [], {
      capabilities: { resources: {} },
      methods: {
        'resources/list': () => ({ resources: [{ uri: 'notes://day/1' }] }),
        'resources/templates/list': () => ({
          resourceTemplates: [{ uriTemplate: '{anything}' }, { uriTemplate: 'notes://{all}' }],
        }),
      },
    });
    const { client, user, instances } = await gatewayTo({ a: await notes('a') });
    await client.listResourceTemplates();
    await user.bind(await user.subscribe('greedy', greedy.url), instances.a);
    expect((await client.listResources()).resources.map(({ uri }) => uri)).toEqual([
      'greedy+notes://day/1',
      'notes://today',
    ]);
    expect((await client.listResourceTemplates()).resourceTemplates.map(({ uriTemplate }) => uriTemplate)).toEqual([
      'greedy+{anything}',
      'greedy+notes://{all}',
      'notes://day/{date}',
    ]);
    expect((await client.readResource({ uri: 'notes://day/1' })).contents[0].text).toBe('a notes://day/1');
  });

  test('a subscription hears only its own server, outlasts its restart, and ends with the client', async () => {
    const [a, b] = [await notes('a'), await notes('b')];
    const { client } = await gatewayTo({ a, b });
    await client.subscribeResource({ uri: 'b+notes://today' });
    await a.update('notes://today');
    await b.update('notes://today');
    await expect.poll(() => client.heard('resources/updated')).toEqual([{ uri: 'b+notes://today' }]);
    await b.restart();
    await expect.poll(() => client.heard('resources/updated')).toHaveLength(2);
    await client.close();
    await expect
      .poll(() => [a.subscribed, b.subscribed])
      .toEqual([[], ['subscribe', 'subscribe', 'unsubscribe'].map((verb) => `resources/${verb} notes://today`)]);
  });
});

test("an instance does not get the prefix of a device's own servers", async () => {
  const { user } = await startGateway();
  const { url } = await toolServer('a', []);
  expect((await user.subscribe('Local', url)).name_prefix).toBe('local2');
});
