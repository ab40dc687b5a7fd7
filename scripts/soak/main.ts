import { cpus } from 'node:os';
import { Command, InvalidArgumentError } from 'commander';
import { median, percentile, printTable } from '../bench/harness.ts';
import type { Resources } from './resources.ts';
import { Soak } from './soak.ts';

function count(text: string): number {
  if (!/^[1-9]\d{0,5}$/.test(text)) throw new InvalidArgumentError('Give a whole number from 1 to 999999.');
  return Number(text);
}

const { backWithin, warmUp, ...options } = new Command('npm run soak --')
  .description('Throws faults at a platform and its devices, on loopback. It needs Linux, mpv, arecord and PulseAudio.')
  .option('--devices <n>', 'device processes', count, 20)
  .option('--tls', "link the devices and the pipe to the platform's TLS port")
  .option('--nodes', 'run three nodes, which needs PostgreSQL, NATS and HAProxy')
  .option('--faults <n>', 'faults to throw', count, 1000)
  .option('--seed <text>', 'chooses the faults, their order and their lengths', '1')
  .option('--only <pattern>', 'throw only the kinds of fault that match', (text) => new RegExp(text), /./)
  .option('--back-within <seconds>', 'how soon after a fault each device must work again', count, 10)
  .option('--warm-up <seconds>', 'traffic before memory is first measured', count, 60)
  .parse()
  .opts<{
    devices: number;
    tls?: boolean;
    nodes?: boolean;
    faults: number;
    seed: string;
    only: RegExp;
    backWithin: number;
    warmUp: number;
  }>();

console.log(`${cpus().length} cores of ${cpus()[0]?.model}, Node ${process.version}, seed ${options.seed}`);
const { ledger, kinds, before, after } = await Soak.run({
  ...options,
  backWithinMs: backWithin * 1000,
  warmUpMs: warmUp * 1000,
});

const seconds = (ms: number): string => (ms / 1000).toFixed(1);
printTable(
  'Seconds from the end of the faults until a device had done everything again',
  [...kinds].sort().map(([fault, { thrown, backMs }]) => ({
    fault,
    thrown: String(thrown),
    median: seconds(median(backMs)),
    worst: seconds(percentile(backMs, 1)),
  })),
);

function rowOf({ usages: [platform, pipe, ...devices], commands }: Resources): Record<string, string> {
  const all = (figure: 'heapMb' | 'rssMb' | 'sockets', digits: number): string =>
    [platform?.[figure], pipe?.[figure], Math.max(...devices.map((usage) => usage[figure]))]
      .map((value) => value?.toFixed(digits))
      .join('; ');
  return {
    'heap MB': all('heapMb', 1),
    'RSS MB': all('rssMb', 0),
    sockets: all('sockets', 0),
    processes: String(commands.length),
  };
}
printTable('The platform; the pipe; the most of any device', [
  { when: 'before', ...rowOf(before) },
  { when: 'after', ...rowOf(after) },
]);

const { calls, answered, funcs, writes, revocations } = ledger.counts;
console.log(
  `\n${calls} calls and pushes, ${answered} answered, ${funcs} funcs run, ${writes} rows written, ${revocations} tokens revoked.`,
);
console.log([`Breaches: ${ledger.breaches.length}`, ...ledger.breaches].join('\n'));
process.exit(ledger.breaches.length > 0 ? 1 : 0);
