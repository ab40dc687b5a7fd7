import { setTimeout as sleep } from 'node:timers/promises';
import { Caller, echoTogether, type Paired } from './caller.ts';
import { startEcho } from './gateways.ts';
import { benchDir, each, median, printTable, ROUNDS, timed, timesOf, verdict } from './harness.ts';
import { ServedPlatform } from './platform.ts';
import { cpuMs, familyCpuMs, rssKib } from './proc.ts';
import { type Backends, startBackends } from './servers/backends.ts';

const [NODES, DEVICES, CALLS, SINGLE_CALLS] = [3, 32, 20_000, 1000];
const [IDLE_DEVICES, IDLE_MS] = [5000, 60_000];

/** Milliseconds of CPU time. */
type Cost = Record<'platform' | 'nats' | 'postgres', number>;

interface Way {
  name: string;
  callers: Caller[];
  spent(): Cost;
  goal?: number;
}

/** What a call and an idle device cost on three nodes, beside one process on SQLite. The ways take turns. */
export async function benchNodes(): Promise<void> {
  const [echo, backends] = [startEcho(), await startBackends()];
  const one = await ServedPlatform.start(benchDir());
  const nodes = await each(NODES, 1, () => ServedPlatform.start(benchDir(), [], { env: backends.env }));
  const [first, second] = nodes as [ServedPlatform, ServedPlatform];
  const callersOf = async (platform: ServedPlatform, postsTo?: string): Promise<Caller[]> => {
    const agent = await platform.agent(await echo.url());
    return each(DEVICES, 8, async () => Caller.open(`${platform.url}/mcp`, await platform.pair(agent), postsTo));
  };
  const spent = (): Cost => costOf(nodes, backends);
  await compareCalls([
    { name: 'One process', callers: await callersOf(one), spent: () => costOf([one]) },
    { name: "On the stream's node", callers: await callersOf(first), spent, goal: 1.2 },
    { name: 'Through another node', callers: await callersOf(first, second.url), spent, goal: 2.5 },
  ]);
  await Promise.all([one.stop(), echo.stop()]);
  await measureIdle(nodes, spent);
  await Promise.all(nodes.map((node) => node.stop()));
  await backends.close();
}

function costOf(platforms: ServedPlatform[], backends?: Backends): Cost {
  return {
    platform: platforms.reduce((sum, { pid }) => sum + cpuMs(pid), 0),
    nats: backends ? cpuMs(backends.nats.pid) : 0,
    postgres: backends ? familyCpuMs(backends.postgres.pid) : 0,
  };
}

/** What `work` costs for each of `count`. The activity log is written within a second. */
async function costEach(count: number, spent: () => Cost, work: () => Promise<unknown>): Promise<Cost> {
  const before = spent();
  await work();
  await sleep(1200);
  const after = spent();
  const of = (part: keyof Cost): number => (after[part] - before[part]) / count;
  return { platform: of('platform'), nats: of('nats'), postgres: of('postgres') };
}

function sumOf({ platform, nats, postgres }: Cost): number {
  return platform + nats + postgres;
}

function rowOf(costs: Cost[]): Record<string, string> {
  const of = (part: keyof Cost): string => median(costs.map((cost) => cost[part])).toFixed(3);
  return { 'platform ms': of('platform'), 'NATS ms': of('nats'), 'PostgreSQL ms': of('postgres') };
}

async function compareCalls(ways: Way[]): Promise<void> {
  const costs = ways.map((): Cost[] => []);
  for (const { callers } of ways) await echoTogether(callers, CALLS);
  for (let round = 0; round < ROUNDS; round++)
    for (const [at, { callers, spent }] of ways.entries())
      costs[at]?.push(await costEach(CALLS, spent, () => echoTogether(callers, CALLS)));
  const [totals, rows] = [costs.map((each) => median(each.map(sumOf))), [] as Record<string, string>[]];
  for (const [at, { name, callers, goal }] of ways.entries()) {
    const p50 = median(await timesOf(SINGLE_CALLS, async () => callers[0]?.echo()));
    const ratio = goal ? verdict((totals[at] ?? 0) / (totals[0] ?? 0), goal) : '';
    rows.push({ call: name, ...rowOf(costs[at] ?? []), 'all, against one process': ratio, 'p50 ms': p50.toFixed(2) });
    for (const { link } of callers) link.close();
  }
  printTable(`CPU time of a call, from ${DEVICES} devices`, rows);
}

/** One run. Each device's stream is on one node, and its requests go to the next. */
async function measureIdle(nodes: ServedPlatform[], spent: () => Cost): Promise<void> {
  const nodeOf = (index: number): ServedPlatform => nodes[index % NODES] as ServedPlatform;
  const [agent, { key }] = [await nodeOf(0).agent(), nodeOf(0)];
  const devices = await each(IDLE_DEVICES, 8, () => nodeOf(0).pair(agent));
  const rss = (): number => nodes.reduce((sum, { pid }) => sum + rssKib(pid), 0);
  const before = rss();
  let callers: Caller[] = [];
  const link = (index: number): Promise<Caller> =>
    Caller.open(`${nodeOf(index).url}/mcp`, devices[index] as Paired, nodeOf(index + 1).url);
  const linking = await costEach(IDLE_DEVICES, spent, async () => (callers = await each(IDLE_DEVICES, 16, link)));
  const idle = await costEach(IDLE_DEVICES, spent, () => sleep(IDLE_MS));
  const grown = (rss() - before) / IDLE_DEVICES;
  const find = (index: number): Promise<unknown> =>
    nodeOf(index + 1).apiAs(key, 'GET', `/v1/devices/${devices[index]?.deviceId}`);
  const lookups = 2000;
  const lookup = await costEach(lookups, spent, () => each(lookups, 8, find));
  let written = 0;
  const writeMs = await timed(() =>
    each(lookups, 12, (index) => nodeOf(index).apiAs(key, 'PUT', `/v1/agents/${agent}`, { name: `name ${++written}` })),
  );
  if (!callers.every(({ link }) => link.isUp)) throw new Error('The nodes dropped idle devices');
  for (const { link } of callers) link.close();
  printTable(`With ${IDLE_DEVICES} devices on ${NODES} nodes: CPU time of`, [
    { what: "a device's linking", ...rowOf([linking]) },
    { what: "a device's idle minute", ...rowOf([idle]) },
    { what: 'finding a device on another node', ...rowOf([lookup]) },
  ]);
  console.log(
    `An idle device takes ${grown.toFixed(1)} KiB, and a node ${(before / NODES / 1024).toFixed(0)} MiB before them.`,
  );
  console.log(`The nodes together took ${((1000 * written) / writeMs).toFixed(0)} writes a second.`);
}
