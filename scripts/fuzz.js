// Runs the parsers' property tests with fresh seeds and many more cases, under caps on memory and time.
import { spawnSync } from 'node:child_process';
import { randomInt } from 'node:crypto';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { InvalidArgumentError, program } from 'commander';

const PARSERS = [
  'test/src/audio/read-wav.property.test.ts',
  'test/platform/services/music/tags.property.test.ts',
  'test/src/mcp/client/event-stream.property.test.ts',
  'test/src/mcp/wire/socket.property.test.ts',
  'test/src/mcp/wire/messages.property.test.ts',
  'test/src/cli/env-file.property.test.ts',
  'test/device/settings/servers-file.property.test.ts',
  'test/platform/conversation/understanding/reader.property.test.ts',
  'test/platform/conversation/understanding/phrases.property.test.ts',
  'test/src/linx/funcs.property.test.ts',
  'test/device/executor/executor.property.test.ts',
];
const HEAP_MB = 192;
/** Buffers are outside the heap. This also counts the test runner. */
const RSS_MB = 512;
/** The test runs in a thread, so that there is only one process to measure and to kill. */
const VITEST = ['node_modules/vitest/vitest.mjs', 'run', '--pool=threads', '--maxWorkers=1', '--testTimeout=0'];

/** @typedef {{ seconds: number, seed: number, effort: number, hangSeconds: number }} Options */
/** @typedef {{ cases: number, rssMb: number }} Tally */

/** @param {number} least @returns {(text: string) => number} */
function wholeNumber(least) {
  return (text) => {
    if (/^\d+$/.test(text) && Number(text) >= least) return Number(text);
    throw new InvalidArgumentError(`Use a whole number, from ${least} up.`);
  };
}

/** @param {string} file @param {Options} options @returns {Tally & { fault: string | undefined, output: string }} */
function fuzz(file, { seed, effort, hangSeconds }) {
  // The tests' own folders go in here too, as a test that is killed cannot remove them.
  const dir = mkdtempSync(join(tmpdir(), 'linx-fuzz-'));
  const tally = join(dir, 'tally');
  writeFileSync(tally, '');
  const env = { TMPDIR: dir, PROPERTY_SEED: `${seed}`, PROPERTY_EFFORT: `${effort}`, PROPERTY_TALLY: tally };
  const run = spawnSync(process.execPath, [`--max-old-space-size=${HEAP_MB}`, ...VITEST, file], {
    env: { ...process.env, ...env },
    encoding: 'utf8',
    maxBuffer: 64 << 20,
    timeout: hangSeconds * 1000,
    killSignal: 'SIGKILL',
  });
  /** @type {Tally[]} */
  const tallies = readFileSync(tally, 'utf8')
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line));
  rmSync(dir, { recursive: true, force: true });
  const cases = tallies.reduce((sum, each) => sum + each.cases, 0);
  const rssMb = Math.max(0, ...tallies.map((each) => each.rssMb));
  return { cases, rssMb, fault: faultOf(run, { cases, rssMb }), output: run.stdout + run.stderr };
}

/** @param {import('node:child_process').SpawnSyncReturns<string>} run @param {Tally} tally @returns {string | undefined} */
function faultOf({ error, status, signal, stderr }, { cases, rssMb }) {
  if (error) return 'code' in error && error.code === 'ETIMEDOUT' ? 'it hung' : error.message;
  if (status !== 0) {
    // Of a thread that ran out of memory, the test runner may say only that it exited.
    if (/out of memory|Worker exited/.test(stderr)) return `it crashed, or needed a heap of over ${HEAP_MB} MB`;
    return /Counterexample/.test(stderr) ? 'it has a counterexample' : `it failed (${signal ?? `exit code ${status}`})`;
  }
  if (rssMb > RSS_MB) return `it held ${rssMb} MB, and the cap is ${RSS_MB}`;
  return cases === 0 ? 'it ran no property' : undefined;
}

program
  .name('npm run fuzz --')
  .description('Fuzzes each file in turn, and then again with the next seed. Exits with 1 after a round with a fault.')
  .argument('[files...]', "property tests, in place of the parsers'")
  .option('--seconds <n>', 'start no file after this long, once each has had a turn', wholeNumber(0), 360)
  .option('--seed <n>', 'the first seed, which is random unless given', wholeNumber(0), randomInt(2 ** 30))
  .option('--effort <n>', 'times as many cases in a turn as in `npm test`', wholeNumber(1), 20)
  .option('--hang-seconds <n>', 'a turn that takes longer has hung', wholeNumber(1), 180)
  .parse();
process.chdir(fileURLToPath(new URL('..', import.meta.url)));

/** @type {Options} */
const options = program.opts();
const files = program.args.length > 0 ? program.args : PARSERS;
const hasTime = () => process.uptime() < options.seconds;
let [total, faults] = [0, 0];
for (let seed = options.seed; seed === options.seed || (hasTime() && faults === 0); seed++) {
  console.log(`Seed ${seed}`);
  for (const file of files) {
    if (seed !== options.seed && !hasTime()) break;
    const { cases, rssMb, fault, output } = fuzz(file, { ...options, seed });
    total += cases;
    if (fault) {
      faults++;
      const again = `npm run fuzz -- --seed ${seed} --effort ${options.effort} --seconds 0 ${file}`;
      console.error(`${output}\n${file}: ${fault}. To see it again: ${again}`);
    } else console.log(`  ${file}: ${cases} cases, ${rssMb} MB`);
  }
}
console.log(`${total} cases passed in ${Math.round(process.uptime())} s. Faults: ${faults}.`);
process.exitCode = faults > 0 ? 1 : 0;
