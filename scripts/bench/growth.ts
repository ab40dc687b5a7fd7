import { statSync } from 'node:fs';
import { join } from 'node:path';
import { DATABASE_FILE } from '../../platform/db/backup.ts';
import { startEcho } from './gateways.ts';
import { benchDir, each, median, medianMs, printTable, ROUNDS, timesOf, verdict } from './harness.ts';
import { ServedPlatform } from './platform.ts';
import { rssKib } from './proc.ts';
import { writeLibrary } from './search.ts';

/** The smaller platform's data. The larger has ten times each, which is the most tools and activity that we keep. */
const [ENTRIES, TOOLS, TRACKS, ACTIVITY] = [300, 1000, 5000, 9500];
const GROWTH = 10;
const RUNS = 51;

/** `goal` is 2 for a page or a call, and the growth itself for what must read all of the data. */
type Probe = [name: string, goal: number, work: () => Promise<unknown>];

interface Filled {
  probes: Probe[];
  sizes: Record<string, number>;
  stop(): Promise<unknown>;
}

/** The same requests to two platforms, one with ten times the data of the other. */
export async function benchGrowth(): Promise<void> {
  const both = [await filled(1), await filled(GROWTH)] as const;
  const rows: Record<string, string>[] = [];
  const add = (measure: string, goal: number, [small = 0, large = 0]: (number | undefined)[]): unknown =>
    rows.push({ measure, small: small.toFixed(2), large: large.toFixed(2), ratio: verdict(large / small, goal) });
  for (const [index, [name, goal]] of both[0].probes.entries()) {
    const rounds = await each(ROUNDS, 1, () =>
      each(2, 1, (side) => medianMs(RUNS, async () => both[side]?.probes[index]?.[2]())),
    );
    add(
      `${name}, ms`,
      goal,
      both.map((_, side) => median(rounds.map((round) => round[side] ?? Number.NaN))),
    );
  }
  for (const name of Object.keys(both[0].sizes)) {
    add(
      name,
      GROWTH,
      both.map(({ sizes }) => sizes[name]),
    );
  }
  await Promise.all(both.map(({ stop }) => stop()));
  printTable(`${GROWTH} times ${ENTRIES} store entries, ${TOOLS} tools, ${TRACKS} tracks and ${ACTIVITY} calls`, rows);
}

async function filled(scale: number): Promise<Filled> {
  const [music, dataDir, echo] = [benchDir(), benchDir(), startEcho(TOOLS * scale)];
  writeLibrary(music, TRACKS * scale);
  const platform = await ServedPlatform.start(dataDir, ['--music-dir', music]);
  await each(ENTRIES * scale, 4, async (index) => {
    const listing = { name: `Server ${index}`, desc: `For room ${index}`, tags: [`kind${index % 10}`] };
    const fields = { ...listing, content: '<p>About it.</p>'.repeat(200), config_schema: { sse: {} } };
    const { id } = await platform.api('POST', '/v1/mcp-store/servers', fields);
    await platform.api('PUT', `/v1/mcp-store/servers/${id}/publish`);
  });
  const agent = await platform.agent(await echo.url());
  const quiet = await platform.pair(agent);
  const callers = await each(20, 1, () => platform.connect(agent));
  await Promise.all(callers.map((caller) => timesOf((ACTIVITY * scale) / callers.length, () => caller.echo())));
  await platform.indexed();

  // Both start afresh, or the larger would have had ten times the warming up.
  await platform.stop();
  await platform.launch();
  await platform.indexed(TRACKS * scale);
  await platform.indexed();
  const caller = await platform.connect(agent);
  const get = (path: string) => () => platform.api('GET', `/v1/${path}`);
  let searches = 0;
  const probes: Probe[] = [
    ['a page of the store', 2, get('mcp-store/public/servers?page=2')],
    ['a page of a store search', 2, get('mcp-store/public/servers?page=1&q=room&tag=kind3')],
    ['a page of tools', 2, () => caller.request('tools/list')],
    ['a page of tracks', 2, get('music/tracks?page=3')],
    ['a further page of a track search', 2, get('music/tracks?q=love&page=2')],
    // Each is new to the platform, which must find and count ten times the matches.
    ['a new search for a common word', GROWTH, () => get(`music/tracks?q=love${'.'.repeat(++searches % 100)}`)()],
    ['a page of albums', 2, get('music/albums?page=3')],
    ['a page of activity', 2, get('activity')],
    ["a quiet device's activity", 2, get(`activity?device_id=${quiet.deviceId}`)],
    ["a quiet service's activity", 2, get('activity?mcp_id=none')],
    ['the failed calls', 2, get('activity?outcome=failed')],
    ['a call of a remote tool', 2, () => caller.echo()],
    ['a typed turn', 2, () => caller.call('linx_chat', { text: 'volume 40' })],
    ['playing a title', 2, () => caller.call('play_music', { query: '叶上海' })],
    ['playing anything', 2, () => caller.call('play_music', {})],
    ['the chart of all activity', GROWTH, get('activity/summary')],
  ];
  for (const [, , work] of probes) await timesOf(RUNS, work);
  const sizes = {
    'start-up, ms': platform.startMs,
    'RSS, MB': rssKib(platform.pid) / 1000,
    'database, MB': statSync(join(dataDir, DATABASE_FILE)).size / 1e6,
  };
  return { probes, sizes, stop: () => Promise.all([platform.stop(), echo.stop()]) };
}
