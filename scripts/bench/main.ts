import { cpus } from 'node:os';
import { resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { UserError } from '../../src/base/errors.ts';
import { benchBoards } from './board/bench.ts';
import { benchCalls } from './calls.ts';
import { benchCrowd } from './crowd.ts';
import { benchGateways } from './gateways.ts';
import { benchGroup } from './group.ts';
import { benchGrowth } from './growth.ts';
import { benchIdle } from './idle.ts';
import { benchNodes } from './nodes.ts';
import { benchPlay } from './play.ts';
import { benchSearch } from './search.ts';
import { BENCH_FLAGS, BenchSetup } from './setup.ts';
import { benchTools } from './tools/bench.ts';
import { benchUnderstanding } from './understanding/bench.ts';
import { benchCommands } from './voice/commands.ts';
import { benchEcho } from './voice/echo.ts';
import { benchFootprint } from './voice/footprint.ts';
import { benchLatency } from './voice/latency.ts';
import { benchPauses } from './voice/pauses.ts';
import { pullModels } from './voice/speakers.ts';
import { benchWakes } from './voice/wakes.ts';
import { benchWords } from './voice/words.ts';

type Bench = (setup: BenchSetup) => Promise<void>;

const USUAL = new Map<string, Bench>([
  ['gateways', benchGateways],
  ['nodes', benchNodes],
  ['crowd', benchCrowd],
  ['play', benchPlay],
  ['idle', benchIdle],
  ['growth', benchGrowth],
  ['search', benchSearch],
  ['boards', benchBoards],
]);
/** These fetch the speech models, and take an hour, so they run only when named. */
const VOICE = new Map([
  ['wakes', benchWakes],
  ['echo', benchEcho],
  ['commands', benchCommands],
  ['words', benchWords],
  ['pauses', benchPauses],
  ['latency', benchLatency],
  ['footprint', benchFootprint],
]);
/** `group` takes ten minutes, and `calls` is for `--before`, so they too run only when named. */
const ALL = new Map<string, Bench>([...USUAL, ...VOICE, ['group', benchGroup], ['calls', benchCalls]]);

async function main(): Promise<void> {
  const options = { ...BENCH_FLAGS, misses: { type: 'boolean' } } as const;
  const { values, positionals } = parseArgs({ options, allowPositionals: true });
  // npm runs a script in the project's folder, wherever it was called from.
  const [path, ...more] = positionals.slice(1).map((given) => resolve(process.env.INIT_CWD ?? '.', given));
  if (positionals[0] === 'tools') {
    if (!path) throw new UserError("Give BFCL's data folder: npm run bench -- tools FOLDER [REQUESTS…] [--misses]");
    return benchTools(path, more, values.misses === true);
  }
  if (positionals[0] === 'understanding') {
    if (!path) throw new UserError('Give a file of labelled requests: npm run bench -- understanding PATH [--misses]');
    return benchUnderstanding(path, values.misses === true);
  }
  const names = positionals.length > 0 ? positionals : [...USUAL.keys()];
  const unknown = names.find((name) => !ALL.has(name));
  if (unknown)
    throw new UserError(
      `There is no bench "${unknown}". Use ${[...ALL.keys()].join(', ')}, tools FOLDER, or understanding PATH.`,
    );
  if (process.platform !== 'linux') throw new UserError('This needs Linux.');
  const setup = new BenchSetup(values);
  console.log(`${cpus().length} cores of ${cpus()[0]?.model}, Node ${process.version}`);
  if (names.some((name) => VOICE.has(name))) await pullModels();
  for (const name of names) await ALL.get(name)?.(setup);
}

await main().catch((error) => {
  if (!(error instanceof UserError)) throw error;
  console.error(error.message);
  process.exitCode = 1;
});
process.exit();
