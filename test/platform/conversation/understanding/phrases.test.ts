import { readFileSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import { expect, onTestFinished, test, vi } from 'vitest';
import { Upstream } from '../../../../platform/gateway/instances/upstream.ts';
import { WEEKDAYS } from '../../../../src/language/weekdays.ts';
import { isNotFound } from '../../../../src/linx/funcs.ts';
import { fileServer, openMeteo, rss } from '../../../support/outside.ts';
import { musicFolder, startPlatform } from '../../../support/platform.ts';
import { stockClient } from '../../../support/sdk-peers.ts';

/** Model-labelled, and written with no sight of the rules. PHRASES names another file of the same form. */
const PHRASES = readFileSync(process.env.PHRASES ?? new URL('phrases.jsonl', import.meta.url), 'utf8')
  .trim()
  .split('\n')
  .map((line) => JSON.parse(line));

const NOW = '2030-01-02T10:00:00Z';
const DAYS = ['today', 'tomorrow', 'day_after_tomorrow'];

/** The home that the phrases were written for. It is Wednesday at ten, music plays, and an alarm rings. */
async function home() {
  vi.useFakeTimers({ toFake: ['Date'], now: new Date(NOW) });
  onTestFinished(() => void vi.useRealTimers());
  const towns = ['Home', ...PHRASES.flatMap(({ args }) => args?.place ?? [])].map((name) => ({ name }));
  const started = await startPlatform({
    musicDir: musicFolder(),
    weatherUrl: (await openMeteo(towns)).url,
    callsPerMinute: 0,
  });
  const user = await started.addUser('ann', true);
  await user.ok('POST', '/v1/music/rescan');
  await user.ok('PUT', `/v1/agents/${user.agent.id}`, { home: 'Home' });
  const { url } = await fileServer({
    '/news': rss(['<title>a</title>']),
    '/audio': rss(['<title>b</title><enclosure url="/b.mp3"/>']),
  });
  for (const [name, path] of Object.entries({ BBC: 'news', 少数派: 'news', Radiolab: 'audio', 故事FM: 'audio' })) {
    await user.ok('POST', '/v1/feeds', { name, url: `${url}/${path}` });
  }
  for (const [index, name] of ['kitchen', 'bedroom', '厨房', '卧室'].entries()) {
    await user.ok('POST', '/v1/devices', { device_id: `d${index}`, name, agent_id: user.agent.id });
  }

  const client = await stockClient(started.mcpUrl, (await user.pair('study')).token);
  const call = (name, args) => client.callTool({ name, arguments: args });
  for (const name of ['Jazz FM', '音乐之声']) await call('save_radio', { name, url });
  const [{ arguments: track }] = (await call('play_music', { query: '夜上海' })).structuredContent.funcs;
  const alarms = [
    { id: 'timer-1', label: 'pasta', at: '2030-01-02T10:05:00Z', repeat: [], seconds: 600 },
    { id: 'reminder-1', label: 'call Ann', at: '2030-01-02T15:00:00Z', repeat: [] },
    { id: 'alarm-1', label: '', at: '2030-01-03T07:00:00Z', repeat: [] },
  ];
  const state = {
    playing: { url: track.audio_url, title: track.title, state: 'playing' },
    queued: 1,
    volume: 50,
    role_prompt: '',
    language: 'en',
  };
  const params = { ...state, time_zone: 'UTC', alarms, rung: { id: 'alarm-0', label: '', ringing: true } };
  await client.notification({ method: 'notifications/linx/state', params });
  const restore = async () => {
    for (const text of ['buy milk', '交电费']) await call('add_todo', { text });
    for (const name of ['Road Trip', '开车', 'favourites']) await call('add_to_playlist', { name });
  };
  return { call, restore };
}

/** What a call came to, in the labels' terms. */
function effectOf(args, result, wanted) {
  const [func] = result.structuredContent?.funcs ?? [];
  const effect = {
    ...args,
    day: args.day === 'today' && !wanted.day ? undefined : args.day?.slice(args.day.startsWith('next') ? -3 : 0),
    ...(args.addressed?.startsWith(wanted.speaker) && { speaker: wanted.speaker }),
  };
  if (func?.name === 'linx_play' && (args.query || args.artist || args.album)) effect.plays = func.arguments.title;
  if (func?.name === 'linx_alarm' && args.time) {
    const { at, repeat } = func.arguments;
    const ahead = Number(at.slice(8, 10)) - Number(NOW.slice(8, 10));
    const day = WEEKDAYS.includes(wanted.day) ? WEEKDAYS[(ahead + 2) % 7] : DAYS[ahead];
    Object.assign(effect, { time: at.slice(11, 16), repeat, day: wanted.day && day });
  }
  return effect;
}

/** Labels leave out what has one possible value, or is free text. */
const COMPARED = ['level', 'delta', 'plays', 'seconds', 'time', 'day', 'repeat', 'place', 'name', 'speaker'];

/** Sums are labelled as no command, as they are answered by reading alone. */
const isSum = (tool) => /^get_(calculation|conversion)$/.test(tool);

function isRight({ tool, args: wanted = {} }, done) {
  if (!tool || done?.tool !== tool) return tool === null && (!done || isSum(done.tool));
  const effect = effectOf(done.args, done.result, wanted);
  const fold = (value) => (typeof value === 'string' ? value.toLowerCase().replaceAll(' ', '') : value);
  const keys = /^(cancel_alarm|list_alarms|play_on_speaker)$/.test(tool) ? ['speaker'] : COMPARED;
  return keys.every((key) => isDeepStrictEqual(fold(effect[key]), fold(wanted[key])));
}

test('95% of everyday phrases are handled right with no model, and no other phrase acts', {
  timeout: 180_000,
}, async () => {
  const { call, restore } = await home();
  const requests = vi.spyOn(Upstream.prototype, 'request');
  onTestFinished(() => requests.mockRestore());
  const wrong = [];
  for (const phrase of PHRASES) {
    if (/todo|favourite|playlist/.test(phrase.tool)) await restore();
    requests.mockClear();
    await call('linx_chat', { text: phrase.text });
    const calls = requests.mock.calls.map(([, { name, arguments: args }], index) => ({
      tool: name,
      args,
      result: requests.mock.settledResults[index].value,
    }));
    const done = calls.find(({ result }) => !isNotFound(result));
    if (!isRight(phrase, done))
      wrong.push({
        ...phrase,
        got: done ? `${done.tool} ${JSON.stringify(done.args)}` : calls.map(({ tool }) => `no ${tool}`).join(),
      });
  }
  const acted = wrong.filter(({ tool, got }) => tool === null && !/^(get_|list_|search_|now_playing)/.test(got));
  const summary = `${PHRASES.length - wrong.length} of ${PHRASES.length} right, and ${acted.length} non-commands acted`;
  console.log([summary, ...wrong.map((each) => JSON.stringify(each))].join('\n'));
  expect(acted).toEqual([]);
  expect(wrong.length / PHRASES.length).toBeLessThanOrEqual(0.05);
});
