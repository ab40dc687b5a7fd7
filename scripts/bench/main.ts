import { cpus } from 'node:os';
import { resolve } from 'node:path';
import { UserError } from '../../src/base/errors.ts';
import { benchCrowd } from './crowd.ts';
import { benchGateways } from './gateways.ts';
import { benchGrowth } from './growth.ts';
import { benchIdle } from './idle.ts';
import { benchPlay } from './play.ts';
import { benchSearch } from './search.ts';
import { benchUnderstanding } from './understanding/bench.ts';
import { benchCommands } from './voice/commands.ts';
import { benchFalseWakes } from './voice/false-wakes.ts';
import { benchFootprint } from './voice/footprint.ts';
import { benchLatency } from './voice/latency.ts';
import { pullModels } from './voice/speakers.ts';

const USUAL = new Map([
  ['gateways', benchGateways],
  ['crowd', benchCrowd],
  ['play', benchPlay],
  ['idle', benchIdle],
  ['growth', benchGrowth],
  ['search', benchSearch],
]);
/** These fetch the speech models, and take an hour, so they run only when named. */
const VOICE = new Map([
  ['commands', benchCommands],
  ['false-wakes', benchFalseWakes],
  ['latency', benchLatency],
  ['footprint', benchFootprint],
]);
const ALL = new Map([...USUAL, ...VOICE]);

if (process.argv[2] === 'understanding') {
  try {
    const path = process.argv.slice(3).find((argument) => argument !== '--misses');
    if (!path) throw new UserError('Give a file of labelled requests: npm run bench -- understanding PATH [--misses]');
    // npm runs a script in the project's folder, wherever it was called from.
    await benchUnderstanding(resolve(process.env.INIT_CWD ?? '.', path), process.argv.includes('--misses'));
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    console.error(error.message);
    process.exitCode = 1;
  }
  process.exit();
}

const names = process.argv.length > 2 ? process.argv.slice(2) : [...USUAL.keys()];
const unknown = names.find((name) => !ALL.has(name));
if (unknown || process.platform !== 'linux') {
  console.error(
    unknown
      ? `There is no bench "${unknown}". Use ${[...ALL.keys()].join(', ')}, or understanding PATH.`
      : 'This needs Linux.',
  );
  process.exit(1);
}
console.log(`${cpus().length} cores of ${cpus()[0]?.model}, Node ${process.version}`);
if (names.some((name) => VOICE.has(name))) await pullModels();
for (const name of names) await ALL.get(name)?.();
