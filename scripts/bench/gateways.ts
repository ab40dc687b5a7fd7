import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Paired } from './caller.ts';
import { Caller, echoTogether } from './caller.ts';
import { benchDir, each, median, percentile, printTable, ROUNDS, timesOf, until, verdict } from './harness.ts';
import { ServedPlatform } from './platform.ts';
import { cpuMs, rssKib } from './proc.ts';
import { Program } from './program.ts';

const MCP_PROXY = { version: '6.7.19', folder: '.cache/mcp-proxy' };
const [BUSY_DEVICES, IDLE_DEVICES] = [32, 1000];
/** The calls, counted from a start, over which each CPU figure is taken. It includes the compiler's work on them. */
const STRETCHES = { first: [0, 1000], warm: [6400, 12_800], steady: [20_000, 40_000] } as const;
const SINGLE_CALLS = 2000;
/** Time for the sockets that carried the handshakes to close. */
const SETTLE_MS = 8000;

const NAMES = ['Linxbox', 'mcp-proxy', 'sdk-gateway', 'bare-relay'] as const;
type Name = (typeof NAMES)[number];
type Figures = Record<keyof typeof STRETCHES | 'p50' | 'p99' | 'idle', number>;

interface Gateway {
  url: string;
  program: Program;
}

export function startEcho(tools: number = 1): Program {
  return new Program(['scripts/bench/peers/echo.js', String(tools)]);
}

/** Ours beside two peers and the floor. They take turns, so a machine that slows down is slow for all. */
export async function benchGateways(): Promise<void> {
  installMcpProxy();
  const echo = startEcho();
  const upstream = await echo.url();
  const platform = await ServedPlatform.start(benchDir());
  const agent = await platform.agent(upstream);
  const devices = await each(IDLE_DEVICES, 8, () => platform.pair(agent));
  await platform.stop();
  const start = async (name: Name): Promise<Gateway> => {
    if (name === 'Linxbox') return platform.launch().then(() => ({ ...platform, url: `${platform.url}/mcp` }));
    const program = new Program([`scripts/bench/peers/${name}.js`, upstream, MCP_PROXY.folder]);
    return { program, url: await program.url() };
  };

  const rounds = new Map<Name, Figures[]>(NAMES.map((name) => [name, []]));
  for (let round = 0; round < ROUNDS; round++) {
    for (const [name, figures] of rounds) {
      const busy = await underLoad(await start(name), devices.slice(0, BUSY_DEVICES));
      figures.push({ ...busy, idle: await idleKib(await start(name), devices) });
    }
  }
  await echo.stop();
  report((name, figure) => median(rounds.get(name)?.map((figures) => figures[figure]) ?? []));
}

async function underLoad({ url, program }: Gateway, devices: Paired[]): Promise<Omit<Figures, 'idle'>> {
  const callers = await Promise.all(devices.map((paired) => Caller.open(url, paired)));
  const cpu = { first: 0, warm: 0, steady: 0 };
  let made = 0;
  for (const [name, [from, to]] of Object.entries(STRETCHES)) {
    await echoTogether(callers, from - made);
    const before = cpuMs(program.pid);
    await echoTogether(callers, to - from);
    cpu[name as keyof typeof cpu] = (cpuMs(program.pid) - before) / (to - from);
    made = to;
  }
  const times = await timesOf(SINGLE_CALLS, async () => callers[0]?.echo());
  await end(program, callers);
  return { ...cpu, p50: median(times), p99: percentile(times, 0.99) };
}

async function idleKib({ url, program }: Gateway, devices: Paired[]): Promise<number> {
  // What it does after starting is not the devices' cost.
  await until(
    'the gateway to rest',
    async () => cpuMs(program.pid) === (await sleep(2000).then(() => cpuMs(program.pid))),
  );
  const before = rssKib(program.pid);
  const callers = await each(devices.length, 16, (index) => Caller.open(url, devices[index] as Paired));
  await sleep(SETTLE_MS);
  const grown = rssKib(program.pid) - before;
  if (!callers.every(({ link }) => link.isUp)) throw new Error(`${url} dropped idle devices`);
  await end(program, callers);
  return grown / devices.length;
}

function end(program: Program, callers: Caller[]): Promise<void> {
  for (const { link } of callers) link.close();
  return program.stop();
}

function report(figure: (name: Name, which: keyof Figures) => number): void {
  printTable(
    'Gateways',
    NAMES.map((name) => ({
      gateway: name,
      'CPU ms a call: the first 1,000': figure(name, 'first').toFixed(3),
      'after 6,400': figure(name, 'warm').toFixed(3),
      steady: figure(name, 'steady').toFixed(3),
      'p50 ms': figure(name, 'p50').toFixed(2),
      'p99 ms': figure(name, 'p99').toFixed(2),
      [`KiB an idle device, of ${IDLE_DEVICES}`]: figure(name, 'idle').toFixed(1),
    })),
  );
  const goals: [keyof Figures, Name, number][] = [
    ['first', 'sdk-gateway', 1],
    ['warm', 'sdk-gateway', 1 / 3],
    ['steady', 'mcp-proxy', 1 / 3],
    ['steady', 'sdk-gateway', 1 / 4],
    ['steady', 'bare-relay', 1.25],
    ['p50', 'mcp-proxy', 1],
    ['p50', 'sdk-gateway', 1],
    ['p99', 'mcp-proxy', 1],
    ['p99', 'sdk-gateway', 1],
    ['idle', 'mcp-proxy', 0.7],
  ];
  printTable(
    "Linxbox's share of each",
    goals.map(([which, peer, goal]) => ({
      figure: which,
      of: peer,
      ratio: verdict(figure('Linxbox', which) / figure(peer, which), goal),
    })),
  );
}

function installMcpProxy(): void {
  const { version, folder } = MCP_PROXY;
  if (existsSync(`${folder}/node_modules/mcp-proxy`)) return;
  const flags = ['--prefix', folder, '--no-save', '--ignore-scripts', '--no-audit', '--no-fund', '--loglevel=error'];
  execFileSync('npm', ['install', ...flags, `mcp-proxy@${version}`], { stdio: 'inherit' });
}
