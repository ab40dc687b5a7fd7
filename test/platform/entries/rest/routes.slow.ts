import { randomUUID } from 'node:crypto';
import { expect, test } from 'vitest';
import { closedPort } from '../../../support/http.ts';
import { scriptedModel } from '../../../support/model.ts';
import { consentQuery, scriptedAuthority } from '../../../support/oauth.ts';
import { fileServer, openMeteo, rss } from '../../../support/outside.ts';
import { startPlatform } from '../../../support/platform.ts';
import { socketServer } from '../../../support/sockets.ts';
import { needs } from '../../../support/system.ts';
import { toolServer } from '../../../support/upstreams.ts';
import { scriptedAudioApi } from '../../../support/voice.ts';

const SERVERS = '/v1/mcp-store/servers';
const sse = (url) => ({
  type: 0,
  url,
  params: { api_key: 'ann-key-1' },
  header: { Authorization: 'Bearer ann-key-2' },
});
const config = (url) => ({ type: 'sse', sse: sse(url) });
const template = (url) => ({ types: ['sse'], sse: { ...sse(url), shared_key: false, reset_header_default_value: [] } });
const TOOL_CONFIG = {
  tools: [
    {
      name: 'forecast',
      description: '天气',
      required: ['city'],
      value_mapping: [{ content: { text: '天气' }, arguments: { city: '北京' } }],
    },
  ],
};

/** Ann has one of everything. `root` is an admin with a published server, and Bob has only his agent. */
async function world() {
  const started = await startPlatform({ allowPrivateUpstreams: true, weatherUrl: (await openMeteo()).url });
  const [root, ann, bob] = [
    await started.addUser('root', true),
    await started.addUser('ann'),
    await started.addUser('bob'),
  ];
  const { url } = await toolServer('weather', ['forecast']);
  const listing = {
    name: '地图',
    logo_url: 'https://example.com/l.png',
    tags: ['位置'],
    desc: 'maps',
    content: '<p>a</p>',
  };
  const published = await root.ok('POST', SERVERS, { ...listing, is_private: false, config_schema: template(url) });
  await root.ok('PUT', `${SERVERS}/${published.id}/publish`);
  const draft = await root.ok('POST', SERVERS, { name: 'draft', config_schema: template(url) });
  const spareServer = await ann.ok('POST', SERVERS, {
    name: 'ann spare',
    is_private: true,
    config_schema: template(url),
  });
  const [bound, spare] = [await ann.subscribe('ann weather', sse(url)), await ann.subscribe('ann unbound', url)];
  await ann.bind(bound);
  await ann.ok('POST', `/v1/mcps/${bound.id}/toolcall`, { name: 'forecast' });
  await ann.speaker('ann-kitchen');
  const pipe = await socketServer(await ann.endpoint(), 'ann lamp', ['on']);
  await expect.poll(ann.pipes).toHaveLength(1);
  const token = await ann.ok('POST', `/v1/agents/${ann.agent.id}/tokens`);
  const spareAgent = await ann.ok('POST', '/v1/agents', { name: 'ann spare' });
  const feed = await ann.ok('POST', '/v1/feeds', { name: 'ann news', url: (await fileServer({ '/': rss([]) })).url });
  await ann.chat('ann says hi');
  await ann.ok('POST', '/v1/music/rescan');
  const [track] = (await ann.ok('GET', '/v1/music/tracks?q=叶上海')).tracks;
  const playlist = await ann.ok('POST', '/v1/music/playlists', { name: 'ann mix', track_ids: [track.id] });
  const radio = await ann.ok('POST', '/v1/music/radios', { name: 'ann radio', url: feed.url });
  const list = await ann.ok('POST', '/v1/lists', { name: 'ann list', items: ['ann tea'] });
  const routine = await ann.ok('POST', '/v1/routines', { name: 'ann routine', requests: ['stop'] });
  const group = await ann.ok('POST', '/v1/groups', { name: 'ann group', device_ids: ['ann-kitchen'] });
  const memory = await ann.ok('POST', '/v1/memories', { text: 'ann likes tea' });
  const ids = {
    memory_id: memory.id,
    group_id: group.id,
    list_id: list.id,
    item_id: list.items[0].id,
    routine_id: routine.id,
    playlist_id: playlist.id,
    radio_id: radio.id,
    key_id: (await ann.ok('GET', '/v1/keys')).keys[0].id,
    job: 'tts',
    feed_id: feed.id,
    account_id: ann.id,
    server_id: spareServer.id,
    mcp_id: bound.id,
    agent_id: ann.agent.id,
    device_id: 'ann-kitchen',
    token_id: token.id,
  };
  return {
    ...started,
    root,
    ann,
    bob,
    url,
    listing,
    published,
    draft,
    bound,
    spare,
    spareAgent,
    pipe,
    feed,
    track,
    ids,
  };
}

/**
 * Every route: what Ann (or `by`) sends, a part of the `data` that she gets, and what Bob gets for the same request.
 * That is a refusal's status, or `own` where the route shows or changes only the caller's things.
 */
const ROUTES = {
  'GET /v1/memories': () => ({ data: { memories: [{ text: 'ann likes tea' }] }, bob: 'own' }),
  'POST /v1/memories': () => ({
    body: { text: 'The bins go out on Monday' },
    data: { text: 'The bins go out on Monday' },
    bob: 'own',
  }),
  'POST /v1/memories/clear': () => ({ data: {}, bob: 'own' }),
  'DELETE /v1/memories/:memory_id': () => ({ data: {}, bob: 404 }),
  'POST /v1/mcps/:mcp_id/sign-in': async (w) => ({
    ids: await withGuardedServer(w),
    body: {},
    data: { url: expect.stringContaining('/authorize?') },
    bob: 404,
  }),
  'POST /v1/sign-ins': async (w) => {
    const { mcp_id, approve } = await withGuardedServer(w);
    const { url } = await w.ann.ok('POST', `/v1/mcps/${mcp_id}/sign-in`, {});
    return { body: { query: approve(url) }, data: { mcp_id }, bob: 404 };
  },
  'DELETE /v1/mcps/:mcp_id/sign-in': () => ({ data: {}, bob: 404 }),
  'POST /v1/consents/preview': async (w) => ({ body: { query: await consentQuery(w) }, data: {}, bob: 'own' }),
  'POST /v1/consents': async (w) => ({
    body: { query: await consentQuery(w), agent_id: w.ann.agent.id },
    data: { url: expect.stringContaining('code=') },
    bob: 404,
  }),
  'GET /v1/mcp-store/public/servers': (w) => ({
    data: {
      total: 18,
      servers: expect.arrayContaining([
        expect.objectContaining({ ...w.listing, status: 'published', is_private: false }),
      ]),
    },
    bob: 'own',
  }),
  'GET /v1/mcp-store/public/servers/:server_id': (w) => ({
    ids: { server_id: w.published.id },
    data: { ...w.listing, document_url: '', config_schema: template(w.url) },
    bob: 'own',
  }),
  'GET /v1/mcp-store/servers': () => ({ data: { total: 3 }, bob: 'own' }),
  'GET /v1/mcp-store/servers/:server_id': (w) => ({
    data: { name: 'ann spare', is_private: true, config_schema: template(w.url) },
    bob: 404,
  }),
  'POST /v1/mcp-store/servers': (w) => ({
    body: { ...w.listing, is_private: true, config_schema: template(w.url) },
    data: { ...w.listing, status: 'unpublished' },
    bob: 'own',
  }),
  'PUT /v1/mcp-store/servers/:server_id': () => ({
    body: { desc: 'new' },
    data: { name: 'ann spare', desc: 'new' },
    bob: 404,
  }),
  'PUT /v1/mcp-store/servers/:server_id/publish': (w) => ({
    by: w.root,
    ids: { server_id: w.draft.id },
    data: { status: 'published' },
    bob: 403,
  }),
  'PUT /v1/mcp-store/servers/:server_id/unpublish': (w) => ({
    by: w.root,
    ids: { server_id: w.published.id },
    data: { status: 'unpublished' },
    bob: 403,
  }),
  'DELETE /v1/mcp-store/servers/:server_id': () => ({ data: {}, bob: 404 }),
  'GET /v1/mcps': (w) => ({
    data: { mcps: expect.arrayContaining([expect.objectContaining({ id: w.bound.id, config: config(w.url) })]) },
    bob: 'own',
  }),
  'GET /v1/mcps/:mcp_id': (w) => ({
    data: { name: 'ann weather', is_private: true, config: config(w.url), status: { state: 'ok' } },
    bob: 404,
  }),
  'POST /v1/mcps': (w) => ({
    body: { mcp_id: w.ids.server_id, name: '我的', desc: 'd', config: config(w.url) },
    data: {
      mcp_id: w.ids.server_id,
      name: '我的',
      desc: 'd',
      logo_url: '',
      name_prefix: 'wode',
      config: config(w.url),
    },
    bob: 404,
  }),
  'PUT /v1/mcps/:mcp_id': (w) => ({
    body: { name: 'n', desc: 'd', config: config(`${w.url}?v=2`) },
    data: { name: 'n', name_prefix: 'annweather', config: config(`${w.url}?v=2`) },
    bob: 404,
  }),
  'DELETE /v1/mcps/:mcp_id': (w) => ({ ids: { mcp_id: w.spare.id }, data: {}, bob: 404 }),
  'GET /v1/mcps/:mcp_id/tools': (w) => ({
    data: { mcp_id: w.bound.id, tools: [{ name: 'forecast', inputSchema: { type: 'object' } }] },
    bob: 404,
  }),
  'POST /v1/mcps/:mcp_id/toolcall': () => ({
    body: { name: 'forecast', arguments: { days: 1 } },
    data: { content: [{ text: 'weather forecast' }], structuredContent: { days: 1 } },
    bob: 404,
  }),
  'GET /v1/mcps/:mcp_id/tool-schema': () => ({
    data: { name_prefix: 'annweather', input_schema: { type: 'object' } },
    bob: 404,
  }),
  'GET /v1/mcps/:mcp_id/tool-config': () => ({ data: { tools: [] }, bob: 404 }),
  'PUT /v1/mcps/:mcp_id/tool-config': () => ({ body: TOOL_CONFIG, data: TOOL_CONFIG, bob: 404 }),
  'GET /v1/agents/:agent_id/mcps': (w) => ({
    query: '?include_unselected=true',
    data: {
      selecteds: [{ mcp_id: w.bound.id, name: 'ann weather', is_private: true }],
      unselecteds: expect.arrayContaining([{ mcp_id: w.spare.id, name: 'ann unbound', is_private: true }]),
    },
    bob: 404,
  }),
  'PUT /v1/agents/:agent_id/mcps': () => ({ body: { mcp_ids: [] }, data: {}, bob: 404 }),
  'GET /v1/mcpproxy/token': (w) => ({ data: { wss_endpoint: w.pipe.socket.url }, bob: 'own' }),
  'DELETE /v1/mcpproxy/names': () => ({ data: {}, bob: 'own' }),
  'GET /v1/agents/:agent_id/tokens/:token_id': (w) => ({ data: { id: w.ids.token_id }, bob: 404 }),
  'DELETE /v1/mcpproxy/token': () => ({ data: {}, bob: 'own' }),
  'GET /v1/mcpproxy/pipes': () => ({ data: { pipes: [{ name: 'ann lamp', device_id: null }] }, bob: 'own' }),
  'GET /v1/activity': () => ({
    data: { calls: [{ name: 'forecast', mcp_name: 'ann weather', outcome: 'ok' }] },
    bob: 'own',
  }),
  'POST /v1/agents': () => ({
    body: { name: 'Study', confirm: true },
    data: { name: 'Study', confirm: true },
    bob: 'own',
  }),
  'GET /v1/agents': () => ({ data: { agents: [{ name: 'Home' }, { name: 'ann spare' }] }, bob: 'own' }),
  'GET /v1/agents/:agent_id': (w) => ({ data: w.ann.agent, bob: 404 }),
  'PUT /v1/agents/:agent_id': () => ({ body: { confirm: true }, data: { name: 'Home', confirm: true }, bob: 404 }),
  'DELETE /v1/agents/:agent_id': (w) => ({ ids: { agent_id: w.spareAgent.id }, data: {}, bob: 404 }),
  'POST /v1/agents/:agent_id/tokens': () => ({ data: { token: expect.stringMatching(/^linx_agent_/) }, bob: 404 }),
  'GET /v1/agents/:agent_id/tokens': (w) => ({ data: { tokens: [{ id: w.ids.token_id }] }, bob: 404 }),
  'DELETE /v1/agents/:agent_id/tokens/:token_id': () => ({ data: {}, bob: 404 }),
  'GET /v1/agents/:agent_id/tools': () => ({ data: { tools: expect.any(Array) }, bob: 404 }),
  'POST /v1/agents/:agent_id/chat': () => ({ body: { text: 'hi' }, data: { funcs: [] }, bob: 404 }),
  'POST /v1/devices': (w) => ({
    body: { device_id: 'hall', agent_id: w.ann.agent.id },
    data: { device_id: 'hall' },
    bob: 404,
  }),
  'GET /v1/devices': () => ({ data: { devices: [{ device_id: 'ann-kitchen', online: true }] }, bob: 'own' }),
  'GET /v1/devices/:device_id': () => ({ data: { online: true }, bob: 404 }),
  'PUT /v1/devices/:device_id': () => ({ body: { name: 'K' }, data: { name: 'K' }, bob: 404 }),
  'DELETE /v1/devices/:device_id': () => ({ data: {}, bob: 404 }),
  'POST /v1/devices/:device_id/token': () => ({ data: { token: expect.stringMatching(/^linx_device_/) }, bob: 404 }),
  'POST /v1/devices/:device_id/funcs': () => ({
    body: { funcs: [{ name: 'linx_stop' }] },
    data: { funcs: [{ status: 'done' }] },
    bob: 404,
  }),
  'POST /v1/devices/:device_id/say': () => ({ body: { text: 'hi' }, data: { said: ['hi'] }, bob: 404 }),
  'POST /v1/devices/:device_id/doctor': () => ({
    data: { findings: expect.arrayContaining([expect.objectContaining({ check: 'token', status: 'ok' })]) },
    bob: 404,
  }),
  'GET /v1/transcripts': () => ({ data: { turns: [{ text: 'ann says hi' }] }, bob: 'own' }),
  'DELETE /v1/transcripts': () => ({ data: { deleted: 1 }, bob: 'own' }),
  'GET /v1/usage': () => ({ data: { daily_tokens: null, days: [] }, bob: 'own' }),
  'GET /v1/accounts': (w) => ({ by: w.root, data: { accounts: [{ admin: true }, { name: 'ann' }, {}] }, bob: 403 }),
  'PUT /v1/accounts/:account_id': (w) => ({
    by: w.root,
    body: { daily_tokens: 5 },
    data: { name: 'ann', daily_tokens: 5 },
    bob: 403,
  }),
  'POST /v1/feeds': (w) => ({
    body: { name: 'new', url: w.feed.url },
    data: { name: 'new', podcast: false },
    bob: 'own',
  }),
  'GET /v1/feeds': (w) => ({ data: { feeds: [w.feed] }, bob: 'own' }),
  'GET /v1/feeds/:feed_id': (w) => ({ data: w.feed, bob: 404 }),
  'PUT /v1/feeds/:feed_id': (w) => ({ body: { name: 'b' }, data: { name: 'b', url: w.feed.url }, bob: 404 }),
  'DELETE /v1/feeds/:feed_id': () => ({ data: {}, bob: 404 }),
  'GET /v1/music': () => ({ data: { problem: null }, bob: 'own' }),
  'POST /v1/music/rescan': () => ({ data: { tracks: 3 }, bob: 'own' }),
  'GET /v1/music/tracks': () => ({ query: '?page=2&page_size=2', data: { total: 3, tracks: [{}] }, bob: 'own' }),
  'GET /v1/music/albums': () => ({ data: { albums: expect.any(Array) }, bob: 'own' }),
  'POST /v1/devices/:device_id/play': (w) => ({
    body: { playlist_id: w.ids.playlist_id },
    data: { funcs: [{ status: 'done' }] },
    bob: 404,
  }),
  'GET /v1/music/playlists': () => ({ data: { playlists: [{ name: 'ann mix', tracks: 1 }] }, bob: 'own' }),
  'POST /v1/music/playlists': (w) => ({
    body: { name: 'Favorites', track_ids: [w.track.id, w.track.id] },
    data: { name: '', tracks: 1 },
    bob: 'own',
  }),
  'GET /v1/music/playlists/:playlist_id': () => ({
    data: { entries: [{ title: '夜上海', missing: false }] },
    bob: 404,
  }),
  'PUT /v1/music/playlists/:playlist_id': (w) => ({
    body: { name: 'b', remove_ids: [w.track.id] },
    data: { name: 'b', entries: [] },
    bob: 404,
  }),
  'DELETE /v1/music/playlists/:playlist_id': () => ({ data: {}, bob: 404 }),
  'GET /v1/groups': () => ({ data: { groups: [{ name: 'ann group', device_ids: ['ann-kitchen'] }] }, bob: 'own' }),
  'POST /v1/groups': () => ({
    body: { name: 'b', device_ids: ['ANN-kitchen'] },
    data: { device_ids: ['ann-kitchen'] },
    bob: 404,
  }),
  'GET /v1/groups/:group_id': () => ({ data: { name: 'ann group' }, bob: 404 }),
  'PUT /v1/groups/:group_id': () => ({
    body: { name: 'b' },
    data: { name: 'b', device_ids: ['ann-kitchen'] },
    bob: 404,
  }),
  'DELETE /v1/groups/:group_id': () => ({ data: {}, bob: 404 }),
  'POST /v1/groups/:group_id/play': (w, context) => {
    needs(context, 'snapserver', 'ffmpeg');
    return { body: { track_ids: [w.track.id] }, data: { playing: ['ann-kitchen'] }, bob: 404 };
  },
  'POST /v1/groups/:group_id/stop': () => ({ data: {}, bob: 404 }),
  'GET /v1/feeds/opml': () => ({ data: { opml: expect.stringContaining('text="ann news"') }, bob: 'own' }),
  'POST /v1/feeds/opml': (w) => ({
    body: { opml: `<opml><outline text="b" xmlUrl="${w.url}"/></opml>` },
    data: { added: [{ name: 'b' }] },
    bob: 'own',
  }),
  'GET /v1/music/left-out': (w) => ({ by: w.root, data: { total: 0 }, bob: 403 }),
  'GET /v1/music/stations': () => ({ query: '?q=jazz', data: { stations: [] }, bob: 'own' }),
  'GET /v1/lists': () => ({
    data: { lists: [{ name: 'ann list', items: [{ text: 'ann tea', done: false }] }] },
    bob: 'own',
  }),
  'POST /v1/lists': () => ({ body: { name: 'b' }, data: { name: 'b', items: [] }, bob: 'own' }),
  'GET /v1/lists/:list_id': () => ({ data: { name: 'ann list' }, bob: 404 }),
  'PUT /v1/lists/:list_id': () => ({ body: { name: 'b' }, data: { name: 'b', items: [{}] }, bob: 404 }),
  'DELETE /v1/lists/:list_id': () => ({ data: {}, bob: 404 }),
  'POST /v1/lists/:list_id/items': () => ({ body: { text: 'b' }, data: { items: [{}, { text: 'b' }] }, bob: 404 }),
  'POST /v1/lists/:list_id/clear-done': () => ({ data: {}, bob: 404 }),
  'PUT /v1/lists/:list_id/items/:item_id': () => ({
    body: { done: true },
    data: { text: 'ann tea', done: true },
    bob: 404,
  }),
  'DELETE /v1/lists/:list_id/items/:item_id': () => ({ data: {}, bob: 404 }),
  'GET /v1/routines': () => ({ data: { routines: [{}, {}, {}, {}, { name: 'ann routine' }] }, bob: 'own' }),
  'POST /v1/routines': () => ({
    body: { name: 'b', requests: ['next'] },
    data: { name: 'b', enabled: true },
    bob: 'own',
  }),
  'GET /v1/routines/:routine_id': () => ({ data: { requests: ['stop'] }, bob: 404 }),
  'PUT /v1/routines/:routine_id': () => ({ body: { name: 'b' }, data: { name: 'b', requests: ['stop'] }, bob: 404 }),
  'DELETE /v1/routines/:routine_id': () => ({ data: {}, bob: 404 }),
  'GET /v1/music/radios': () => ({ data: { radios: [{ name: 'ann radio' }] }, bob: 'own' }),
  'POST /v1/music/radios': (w) => ({ body: { name: 'b', url: w.url }, data: { name: 'b' }, bob: 'own' }),
  'GET /v1/music/radios/:radio_id': (w) => ({ data: { url: w.feed.url }, bob: 404 }),
  'PUT /v1/music/radios/:radio_id': (w) => ({ body: { name: 'b' }, data: { name: 'b', url: w.feed.url }, bob: 404 }),
  'DELETE /v1/music/radios/:radio_id': () => ({ data: {}, bob: 404 }),
  'GET /v1/mcps/:mcp_id/resources': async (w) => ({
    ids: await builtin(w, 'music'),
    data: { resources: [{ uri: 'music://library' }], templates: [{}, {}] },
    bob: 404,
  }),
  'POST /v1/mcps/:mcp_id/resources/read': async (w) => ({
    ids: await builtin(w, 'music'),
    body: { uri: 'music://library' },
    data: { contents: [{ uri: 'music://library' }] },
    bob: 404,
  }),
  'GET /v1/mcps/:mcp_id/prompts': () => ({ data: { prompts: [] }, bob: 404 }),
  'POST /v1/mcps/:mcp_id/prompts/get': async (w) => ({
    ids: await builtin(w, 'roles'),
    body: { name: 'storyteller' },
    data: { messages: [{ role: 'user' }] },
    bob: 404,
  }),
  'GET /v1/activity/summary': () => ({ data: { hours: [{ calls: 1, errors: 0 }] }, bob: 'own' }),
  'POST /v1/agents/:agent_id/speak': async (w) => ({
    ids: await withVoice(w),
    body: { text: 'hi' },
    data: { voice: 'tts' },
    bob: 404,
  }),
  'GET /v1/models': () => ({ data: { llm: { by: null }, tts: { by: 'espeak' } }, bob: 'own' }),
  'PUT /v1/models/:job': (w) => ({
    by: w.root,
    body: { api: { url: w.url, model: 'm', key: 'k' } },
    data: { tts: { api: { has_key: true } } },
    bob: 403,
  }),
  'POST /v1/models/:job/test': async (w) => ({
    ids: await withVoice(w),
    by: w.root,
    data: { speech: { voice: 'tts' } },
    bob: 403,
  }),
  'GET /v1/accounts/:account_id': (w) => ({ by: w.root, data: { name: 'ann', has_password: false }, bob: 403 }),
  'DELETE /v1/accounts/:account_id': (w) => ({ by: w.root, data: {}, bob: 403 }),
  'POST /v1/agents/:agent_id/model/test': async () => ({
    body: { llm: { url: (await scriptedModel()).url, model: 'm' } },
    data: { text: 'Fine.', called: null },
    bob: 404,
  }),
  'GET /v1/devices/:device_id/queue': () => ({ data: { titles: [] }, bob: 404 }),
  'GET /v1/town': () => ({ query: '?name=paris', data: { name: 'Paris', country: 'France' }, bob: 'own' }),
  'GET /v1/board-address': () => ({ data: { ota_url: expect.stringContaining('/xiaozhi/ota/') }, bob: 'own' }),
  'GET /v1/device-command': () => ({ data: { command: expect.stringContaining('linx-device') }, bob: 'own' }),
  'POST /v1/accounts': (w) => ({
    by: w.root,
    body: { name: 'cy', password: 'long enough' },
    data: { admin: false },
    bob: 403,
  }),
  'PUT /v1/password': () => ({ body: { password: 'long enough' }, data: { has_password: true }, bob: 'own' }),
  'GET /v1/keys': () => ({ data: { keys: [{ name: 'ann key' }] }, bob: 'own' }),
  'POST /v1/keys': () => ({ body: { name: 'b' }, data: { token: expect.stringMatching(/^linx_key_/) }, bob: 'own' }),
  'DELETE /v1/keys/:key_id': () => ({ data: {}, bob: 404 }),
  'POST /v1/pairings/claim': async (w) => ({
    body: { ...(await w.ann.ok('POST', '/v1/pairings', { device_id: 'new' })), agent_id: w.ann.agent.id },
    data: { device_id: 'new' },
    bob: 404,
  }),
};

const builtin = async (w, name) => ({ mcp_id: (await w.ann.builtin(`linx-${name}`)).id });

async function withVoice({ root }) {
  await root.ok('PUT', '/v1/models/tts', { api: { url: (await scriptedAudioApi()).tts.ttsUrl, model: 'tts' } });
  return { job: 'tts' };
}

async function withGuardedServer({ ann }) {
  const { url, approve } = await scriptedAuthority();
  return { mcp_id: (await ann.subscribe('ann notes', url)).id, approve };
}

/** The tests of signing in and of pairing cover these. */
const OPEN = [
  ...['GET', 'POST', 'DELETE'].map((method) => `${method} /v1/session`),
  ...['session/link', 'session/setup', 'pairings', 'pairings/poll', 'pairings/challenge', 'pairings/finish'].map(
    (path) => `POST /v1/${path}`,
  ),
  'GET /v1/tls',
];

test('the table has every route, and only the ways in are open', async () => {
  const { platform } = await startPlatform();
  const namesOf = (isOpen) =>
    platform.routes
      .filter(({ access }) => (access === 'open') === isOpen)
      .map(({ method, path }) => `${method} ${path}`)
      .sort();
  expect([Object.keys(ROUTES).sort(), OPEN.sort()]).toEqual([namesOf(false), namesOf(true)]);
});

/** All that Ann and the admin can read of their own things. */
async function holdings({ ann, root, bound }) {
  const paths = [
    SERVERS,
    '/v1/feeds',
    '/v1/transcripts',
    '/v1/usage',
    '/v1/keys',
    '/v1/music/playlists',
    '/v1/music/radios',
    '/v1/lists',
    '/v1/memories',
    '/v1/routines',
    '/v1/groups',
    '/v1/agents',
    '/v1/activity',
    '/v1/mcpproxy/token',
    '/v1/mcpproxy/pipes',
  ];
  const more = [
    `/v1/mcps/${bound.id}`,
    `/v1/mcps/${bound.id}/tool-config`,
    `/v1/agents/${ann.agent.id}/mcps?include_unselected=true`,
    `/v1/agents/${ann.agent.id}/tokens`,
  ];
  const { devices } = await ann.ok('GET', '/v1/devices');
  return [
    devices.map(({ state, ...device }) => device),
    await root.ok('GET', SERVERS),
    ...(await Promise.all([...paths, ...more].map((path) => ann.ok('GET', path)))),
  ];
}

async function expectOnlyOwnerServed(name, w, context) {
  const { by = w.ann, ids, query = '', body, data, bob } = await ROUTES[name](w, context);
  const [method, pattern] = name.split(' ');
  const path = `${pattern.replace(/:(\w+)/g, (_, param) => ({ ...w.ids, ...ids })[param])}${query}`;

  const before = await holdings(w);
  const intruded = await w.bob.send(method, path, body);
  expect(intruded.status, name).toBe(bob === 'own' ? 200 : bob);
  if (bob === 404) expect(intruded.code).toBe(612);
  if (bob === 'own') expect(JSON.stringify(intruded).replace(/ann-key-\d/g, '')).not.toMatch(/ann[ -]|draft/);
  if (bob === 'own') expect(JSON.stringify(intruded)).not.toContain(w.pipe.socket.url);
  expect(await holdings(w)).toEqual(before);

  const answer = await by.send(method, path, body);
  expect(answer, name).toMatchObject({ status: 200, code: 0, msg: 'success', data });
  // The schema that OpenAPI shows must describe the whole answer.
  const route = w.platform.routes.find((candidate) => candidate.method === method && candidate.path === pattern);
  expect(route.data.parse(answer.data), name).toEqual(answer.data);
}

/** These change nothing, not even the log of calls, and so can share one platform. */
const onlyReads = (name) => name.startsWith('GET ') && !/^GET \/v1\/mcps\/:mcp_id\//.test(name);

test('each route that only reads serves its owner, and no other account', { timeout: 120_000 }, async (context) => {
  const w = await world();
  for (const name of Object.keys(ROUTES).filter(onlyReads)) await expectOnlyOwnerServed(name, w, context);
});

test.for(Object.keys(ROUTES).filter((name) => !onlyReads(name)))(
  '%s serves its owner, and no other account',
  async (name, context) => expectOnlyOwnerServed(name, await world(), context),
);

const mcp = (w, more) => ({ mcp_id: w.published.id, name: 'new', desc: '', config: config(w.url), ...more });
const deadInstance = async (w) =>
  (await w.ann.subscribe(randomUUID(), `http://127.0.0.1:${await closedPort()}/mcp`)).id;

/** The Linx guide's error table, and the refusals that cross two accounts' things. */
const ERRORS = [
  [400, 400, 'invalid id', (w) => w.ann.send('DELETE', '/v1/mcps/')],
  [400, 400, 'invalid id', (w) => w.ann.send('GET', '/v1/mcps//tools')],
  [
    400,
    400,
    'invalid request body',
    (w) => w.ann.send('POST', '/v1/mcps', mcp(w, { config: { sse: { url: w.url, headers: {} } } })),
    'invalid_value',
  ],
  [400, 400, 'invalid request body', (w) => w.ann.send('POST', '/v1/mcps', mcp(w, { desc: undefined })), 'required'],
  [
    400,
    400,
    'invalid request body',
    (w) => w.ann.send('POST', '/v1/mcps', mcp(w, { config: config('file:///etc/passwd') })),
    'invalid_url',
  ],
  [400, 400, 'invalid id', (w) => w.ann.send('GET', '/v1/mcps/not%20an%20id')],
  [400, 400, 'invalid id', (w) => w.ann.send('POST', '/v1/mcps', mcp(w, { mcp_id: '' }))],
  [
    400,
    400,
    'invalid config type',
    (w) => w.ann.send('POST', SERVERS, { name: 'a', config_schema: { types: ['sse', 'stdio'] } }),
  ],
  [400, 400, 'unsupported config type', (w) => w.ann.send('POST', '/v1/mcps', mcp(w, { config: { type: 'stdio' } }))],
  [
    403,
    403,
    'normal user only create private mcp server',
    (w) => w.ann.send('POST', SERVERS, { name: 'a', is_private: false, config_schema: template(w.url) }),
  ],
  [
    403,
    403,
    'normal user only create private mcp server',
    (w) => w.ann.send('PUT', `${SERVERS}/${w.ids.server_id}`, { is_private: false }),
  ],
  [
    403,
    403,
    'normal user only create private mcp server',
    (w) => w.ann.send('PUT', `${SERVERS}/${w.ids.server_id}/publish`),
  ],
  [
    403,
    403,
    'admin user only create public mcp server',
    (w) => w.root.send('POST', SERVERS, { name: 'a', is_private: true, config_schema: template(w.url) }),
  ],
  [404, 612, 'no such mcp', (w) => w.ann.send('GET', '/v1/mcps/nothing')],
  [404, 612, 'no such mcp', (w) => w.bob.send('PUT', `/v1/agents/${w.bob.agent.id}/mcps`, { mcp_ids: [w.bound.id] })],
  [404, 612, 'no such mcp', (w) => w.root.send('GET', `/v1/mcps/${w.bound.id}`)],
  [404, 612, 'no such mcp server', (w) => w.ann.send('POST', '/v1/mcps', mcp(w, { mcp_id: w.draft.id }))],
  [404, 612, 'no such mcp server', (w) => w.bob.send('GET', `/v1/mcp-store/public/servers/${w.ids.server_id}`)],
  [404, 612, 'no such mcp server', (w) => w.root.send('PUT', `${SERVERS}/${w.ids.server_id}/publish`)],
  [404, 612, 'no such mcp server', (w) => w.bob.send('GET', `${SERVERS}/${w.published.id}`)],
  [404, 612, 'no such token', (w) => w.bob.send('DELETE', `/v1/agents/${w.bob.agent.id}/tokens/${w.ids.token_id}`)],
  [404, 612, 'no such agent', (w) => w.ann.send('PUT', '/v1/devices/ann-kitchen', { agent_id: w.bob.agent.id })],
  [409, 613, 'cannot delete in use mcp', (w) => w.ann.send('DELETE', `/v1/mcps/${w.bound.id}`)],
  [409, 613, 'cannot delete in use mcp server', (w) => w.ann.send('DELETE', `${SERVERS}/${w.bound.mcp_id}`)],
  [
    409,
    614,
    'existing mcp server',
    (w) => w.ann.send('POST', SERVERS, { name: ' ANN spare', config_schema: template(w.url) }),
  ],
  [409, 614, 'existing mcp server', (w) => w.root.send('PUT', `${SERVERS}/${w.draft.id}`, { name: '地图' })],
  [409, 614, 'existing mcp', (w) => w.ann.send('POST', '/v1/mcps', mcp(w, { name: 'ann weather' }))],
  [409, 614, 'existing mcp', (w) => w.ann.send('PUT', `/v1/mcps/${w.spare.id}`, { name: 'Ann Weather' })],
  [
    502,
    502,
    'fetch tools failed',
    async (w) => w.ann.send('GET', `/v1/mcps/${await deadInstance(w)}/tools`),
    'connection_refused',
  ],
  [
    502,
    502,
    'tool call failed',
    async (w) => w.ann.send('POST', `/v1/mcps/${await deadInstance(w)}/toolcall`, { name: 'a' }),
    'connection_refused',
  ],
];

test('each refusal has its status, code, message and reason', async () => {
  const w = await world();
  for (const [status, code, msg, request, reason] of ERRORS)
    expect.soft(await request(w), String(request)).toMatchObject({
      status,
      code,
      msg,
      reason: reason ?? msg.replaceAll(' ', '_'),
      detail: expect.stringMatching(/\w/),
    });
});
