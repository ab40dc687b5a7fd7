import { randomUUID } from 'node:crypto';
import { Socket } from 'node:net';
import { onTestFinished, vi } from 'vitest';
import { RATE, wavOf } from '../../src/audio/wav.ts';
import { toneServer } from './audio.ts';
import { serve } from './http.ts';
import { scriptedModel } from './model.ts';
import { consentQuery, scriptedAuthority } from './oauth.ts';
import { fileServer, openMeteo, rss } from './outside.ts';
import { musicFolder, startPlatform } from './platform.ts';
import { tempDir } from './system.ts';
import { toolServer } from './upstreams.ts';
import { hum, scriptedAudioApi } from './voice.ts';

const PASSWORD = 'a good password';
const PHRASES = [
  'play Yesterday',
  '五分钟后提醒我喝水',
  'weather in Paris',
  'the news',
  'list my alarms',
  'hello',
  'snooze',
];

/** Nothing generated can name another server. Should that change, the connection is refused before any look-up. */
function dialOnly(ports, stateDir) {
  const [strays, databasePort] = [[], Number(URL.parse(process.env.TEST_POSTGRES_URL)?.port ?? -1)];
  const { connect } = Socket.prototype;
  const spy = vi.spyOn(Socket.prototype, 'connect').mockImplementation(function (...args) {
    const { host, port, path } = typeof args[0] === 'number' ? { port: args[0], host: args[1] } : [args[0]].flat()[0];
    const isOwn = path
      ? path.startsWith(stateDir)
      : host === '127.0.0.1' && [...ports, databasePort].includes(Number(port));
    if (isOwn) return connect.apply(this, args);
    strays.push(`${host}:${port}`);
    throw new Error(`${host}:${port} is no server of this test`);
  });
  onTestFinished(() => spy.mockRestore());
  return strays;
}

/**
 * A platform, stand-ins for all that it dials, and a user who has one of everything. A hint such as `<agent_id>` names
 * a thing, which is made when a request needs it.
 */
export async function fuzzWorld(admin) {
  const { asrUrl } = (await scriptedAudioApi()).asr;
  const own = {
    weather: await openMeteo(),
    model: await scriptedModel(),
    audio: { url: asrUrl, port: Number(new URL(asrUrl).port) },
    guarded: await scriptedAuthority(),
    tone: await toneServer(1),
    feed: await fileServer({ '/': rss(['<title>Rain</title>']) }),
    junk: await serve((_request, response) => response.end('{"choices":\0')),
    mcp: await toolServer('fuzzed', ['echo'], {
      capabilities: { tools: {}, resources: {}, prompts: {} },
      methods: {
        'resources/list': () => ({ resources: [{ uri: 'note://a', name: 'a' }] }),
        'resources/templates/list': () => ({ resourceTemplates: [] }),
        'resources/read': ({ uri }) => ({ contents: [{ uri, text: 'a' }] }),
        'prompts/list': () => ({ prompts: [{ name: 'echo' }] }),
        'prompts/get': () => ({ messages: [] }),
      },
    }),
  };
  const ports = Object.values(own).map(({ port }) => port);
  // A device tries its own control socket when it starts.
  const stateDir = tempDir();
  const strays = dialOnly(ports, stateDir);
  const flags = {
    weatherUrl: own.weather.url,
    musicDir: musicFolder(),
    allowPrivateUpstreams: true,
    callsPerMinute: 0,
  };
  const started = await startPlatform(flags);
  const { platform } = started;
  ports.push(Number(started.port));
  const boss = await started.addUser('boss', true);
  for (const [job, { url }] of Object.entries({ llm: own.model, asr: own.audio, tts: own.audio }))
    await boss.ok('PUT', `/v1/models/${job}`, { api: { url, model: 'scripted' } });
  const user = admin ? boss : await started.addUser('ann');
  await user.speaker('speaker', { stateDir });

  const add = async (path, body) => (await user.ok('POST', `/v1/${path}`, { name: randomUUID(), ...body })).id;
  const server = () => add('mcp-store/servers', { config_schema: { sse: {} } });
  const pairing = () => user.ok('POST', '/v1/pairings', { device_id: randomUUID() });
  const makers = {
    server_id: server,
    // It is never changed: an instance of a server that stops sharing its URL would dial a placeholder.
    subscribable: server,
    mcp_id: async () => (await user.subscribe(randomUUID(), own.mcp.url)).id,
    music: async () => (await user.builtin('linx-music')).id,
    agent_id: () => add('agents', { builtins: true }),
    home: () => user.agent.id,
    token_id: async () => add(`agents/${await thing('agent_id')}/tokens`),
    device_id: async () => (await user.pair(randomUUID())).device_id,
    feed_id: () => add('feeds', { url: own.feed.url }),
    track: async () => (await user.ok('GET', '/v1/music/tracks')).tracks[0].id,
    playlist_id: async () => add('music/playlists', { track_ids: [await thing('track')] }),
    radio_id: () => add('music/radios', { url: own.tone.url }),
    group_id: async () => add('groups', { device_ids: ['speaker'] }),
    list_id: () => add('lists', { items: ['tea'] }),
    async item_id() {
      const text = randomUUID();
      const { items } = await user.ok('POST', `/v1/lists/${await thing('list_id')}/items`, { text });
      return items.find((item) => item.text === text).id;
    },
    routine_id: () => add('routines', { requests: ['stop'] }),
    memory_id: () => add('memories', { text: randomUUID() }),
    guarded: async () => (await user.subscribe(randomUUID(), own.guarded.url)).id,
    callback: async () =>
      own.guarded.approve((await user.ok('POST', `/v1/mcps/${await makers.guarded()}/sign-in`, {})).url),
    consent: () => consentQuery(started),
    key_id: () => add('keys'),
    account_id: async () => (await platform.accounts.add({ name: randomUUID(), admin: false })).id,
    member: async () => (await platform.accounts.add({ name: 'member', admin: false, password: PASSWORD })).name,
    link: async () => (await platform.signInLink(user.id)).split('/').at(-1),
    code: async () => (await pairing()).code,
    // A poll for a code that nobody has claimed would wait.
    async secret() {
      const { code, secret } = await pairing();
      await user.send('POST', '/v1/pairings/claim', { code, agent_id: user.agent.id });
      return secret;
    },
    port: () => started.port,
  };
  const made = {};
  const thing = (name) => (made[name] ??= makers[name]());
  // Before the fuzzed claims use up the account's tries.
  await thing('secret');

  const urlsOf = ({ url }) => [url, url, url, `${url}?a=%00#b`, own.junk.url, own.junk.url.replace('//', '//a:%25@')];
  /** By the first pattern that fits "METHOD path field". */
  const hints = [
    [/\/feeds.* url$/, urlsOf(own.feed)],
    [/(mcps|servers).* url$/, urlsOf(own.mcp)],
    [/\/agents\S* url$/, urlsOf(own.model)],
    [/\/models.* url$/, urlsOf(own.junk)],
    [/ url$/, urlsOf(own.tone)],
    [/(mcps|servers)(\/{\w+})? (type|types)$/, ['sse']],
    [/(mcps|servers)(\/{\w+})? (config|sse)$/, []],
    [/public.* server_id$/, ['linx-music']],
    [/POST \/v1\/mcps mcp_id$/, ['<subscribable>', 'linx-music']],
    [/(tool|resources|prompts).* mcp_id$/, ['<mcp_id>', '<music>']],
    [/(toolcall|tool-config|prompts\/get) name$|tool-schema tool$/, ['echo', 'play_music', 'add_to_playlist']],
    [/sign-in mcp_id$/, ['<guarded>']],
    [/sign-ins query$/, ['<callback>']],
    [/consents.* query$/, ['<consent>']],
    [/ uri$/, ['note://a', 'music://library', 'music://albums/%']],
    [/ device_ids$/, ['speaker']],
    [/ opml$/, [`<opml><outline text="a" xmlUrl="${own.feed.url}"/></opml>`]],
    [/ mcp_ids$/, ['<mcp_id>', '<music>']],
    [/\/(funcs|say|doctor|play|queue) device_id$/, ['speaker']],
    [/funcs name$/, ['linx_volume', 'linx_alarm', 'change_role', 'linx_stop']],
    [/(devices|pairings).* agent_id$/, ['<home>']],
    [/POST \/v1\/(devices|pairings) device_id$|\/play (playlist|radio)_id$/, undefined],
    [/ (track|remove)_ids$/, ['<track>']],
    [/town name$/, ['Paris']],
    [/chat text$/, PHRASES],
    [/ (raw|include_unselected)$/, ['true', 'false']],
    [/ job$/, ['llm', 'asr', 'tts']],
    [/session name$/, ['<member>']],
    [/ (password|current)$/, [PASSWORD]],
    [/session\/link token$/, ['<link>']],
  ];
  /** Each excludes another field, so the plain request leaves them out. */
  const alternatives = {
    audio: [Buffer.from(wavOf(hum(), RATE)).toString('base64')],
    time_zone: ['Asia/Shanghai', '+25:00'],
    playlist_id: ['<playlist_id>'],
    radio_id: ['<radio_id>'],
  };
  return {
    ...started,
    user,
    strays,
    hintFor(operation, field, plain) {
      const [pattern, values] = hints.find(([each]) => each.test(`${operation} ${field}`)) ?? [];
      const usual = pattern ? values : Object.hasOwn(makers, field) && field !== 'home' ? [`<${field}>`] : undefined;
      return usual ?? (plain || !Object.hasOwn(alternatives, field) ? undefined : alternatives[field]);
    },
    /** The text with its hints filled in. The thing called `doomed` is made anew, since the request may delete it. */
    async filled(text, doomed) {
      for (const name of Object.keys(makers).filter((each) => text.includes(`<${each}>`)))
        text = text.replaceAll(`<${name}>`, await (name === doomed ? makers[name]() : thing(name)));
      return text;
    },
  };
}
