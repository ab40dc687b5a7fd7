import { Agent } from 'node:http';
import { connect, type TcpNetConnectOpts } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Paired } from './caller.ts';
import { Caller } from './caller.ts';
import { startEcho } from './gateways.ts';
import { benchDir, each, median, medianMs, printTable, ROUNDS, timed, timesOf, until, verdict } from './harness.ts';
import { ServedPlatform } from './platform.ts';
import { cpuMs, rssKib } from './proc.ts';

const [FEW, MANY] = [100, 10_000];
const CALLS = 2000;
/** Long enough for the platform to have pinged every device, and to have dropped any that it thinks dead. */
const HOLD_MS = 50_000;
const BACK_WITHIN_S = 60;

/** Ten thousand links on one platform: holding them, calling among them, and getting them back after a restart. */
export async function benchCrowd(): Promise<void> {
  const echo = startEcho();
  const platform = await ServedPlatform.start(benchDir());
  const agent = await platform.agent(await echo.url());
  const devices = await each(MANY, 8, () => platform.pair(agent));
  const dialAsOne = dialFromManyAddresses();
  let drops = 0;
  const link = (some: Paired[]): Promise<Caller[]> =>
    each(some.length, 16, async (index) => {
      const caller = await Caller.open(`${platform.url}/mcp`, some[index] as Paired);
      caller.link.on('down', () => drops++);
      return caller;
    });
  const callers = await link(devices.slice(0, FEW));
  const call = async (): Promise<void> => callers[0]?.echo();
  const p50 = async (): Promise<number> => median(await each(ROUNDS, 1, () => medianMs(CALLS, call)));
  await timesOf(3 * CALLS, call);
  const amongFew = await p50();

  callers.push(...(await link(devices.slice(FEW))));
  const before = cpuMs(platform.pid);
  await sleep(HOLD_MS);
  const idleShare = (cpuMs(platform.pid) - before) / HOLD_MS;
  const amongMany = await p50();
  const [held, rss] = [`${MANY - drops} of ${MANY}`, rssKib(platform.pid)];

  const backMs = await each(ROUNDS, 1, () =>
    timed(async () => {
      await platform.program.stop();
      await platform.launch();
      await until('all to be back', () => callers.every(({ link }) => link.isUp) || sleep(250), 300_000);
    }),
  );
  for (const { link } of callers) link.close();
  dialAsOne();
  await Promise.all([platform.stop(), echo.stop()]);
  printTable(`${MANY} linked devices`, [
    { measure: 'held', result: held },
    { measure: 'RSS; idle share of a core', result: `${(rss / 1000).toFixed(0)} MB; ${(100 * idleShare).toFixed(0)}%` },
    { measure: `p50 ms among ${FEW}; among all`, result: `${amongFew.toFixed(2)}; ${amongMany.toFixed(2)}` },
    { measure: 'their ratio', result: verdict(amongMany / amongFew, 2) },
    { measure: 'seconds from SIGTERM until all are back', result: verdict(median(backMs) / 1000, BACK_WITHIN_S) },
  ]);
}

/**
 * One address has too few ports for a crowd, and the kernel's search for a free one would be most of what is measured.
 * Gives the way to undo this.
 */
function dialFromManyAddresses(): () => void {
  const { createConnection } = Agent.prototype;
  let dialled = 0;
  Agent.prototype.createConnection = (options) =>
    connect({ ...(options as TcpNetConnectOpts), localAddress: `127.0.1.${1 + (dialled++ % 250)}` });
  return () => Object.assign(Agent.prototype, { createConnection });
}
