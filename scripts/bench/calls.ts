import { Caller } from './caller.ts';
import { startEcho } from './gateways.ts';
import { benchDir, each, median, percentile, printTable, timesOf, verdict } from './harness.ts';
import { ServedPlatform } from './platform.ts';
import { cpuMs } from './proc.ts';
import type { BenchSetup, Build } from './setup.ts';

const DEVICES = 32;
const [WARM_UP_CALLS, BURST_CALLS] = [20_000, 6400];
/** Two processes of one build differ by some percent, so each build is started several times. */
const [STARTS, BURSTS] = [5, 6];

interface Busy {
  /** Makes this many calls, and gives the platform's CPU time for each. */
  drive(calls: number): Promise<number>;
  stop(): Promise<void>;
}

/** The CPU time of a speaker's call through the gateway. The builds take turns in short bursts, and so share the noise. */
export async function benchCalls({ builds }: BenchSetup): Promise<void> {
  const echo = startEcho();
  const upstream = await echo.url();
  const bursts: number[][] = [];
  for (let start = 0; start < STARTS; start++) {
    const running = await each(builds.length, 1, (at) => warmedUp(builds[at] as Build, upstream));
    for (let burst = 0; burst < BURSTS; burst++) {
      const [times, order] = [[] as number[], [...running.entries()]];
      for (const [at, busy] of burst % 2 ? order.reverse() : order) times[at] = await busy.drive(BURST_CALLS);
      bursts.push(times);
    }
    for (const busy of running) await busy.stop();
  }
  await echo.stop();
  printTable(
    'Calls',
    builds.map(({ name }, at) => {
      const ratios = bursts.map((times) => (times[at] ?? 0) / (times[0] ?? 0));
      return {
        build: name,
        'CPU ms a call': median(bursts.map((times) => times[at] ?? 0)).toFixed(3),
        'of the first': verdict(median(ratios), 1),
        'middle half': [0.25, 0.75].map((share) => percentile(ratios, share).toFixed(2)).join(' to '),
      };
    }),
  );
}

async function warmedUp({ root }: Build, upstream: string): Promise<Busy> {
  const platform = await ServedPlatform.start(benchDir(), [], { cwd: root });
  const agent = await platform.agent(upstream);
  const callers = await each(DEVICES, 8, async () => Caller.open(`${platform.url}/mcp`, await platform.pair(agent)));
  const drive = async (calls: number): Promise<number> => {
    const before = cpuMs(platform.pid);
    await Promise.all(callers.map((caller) => timesOf(calls / DEVICES, () => caller.echo())));
    return (cpuMs(platform.pid) - before) / calls;
  };
  await drive(WARM_UP_CALLS);
  const stop = (): Promise<void> => {
    for (const { link } of callers) link.close();
    return platform.stop();
  };
  return { drive, stop };
}
