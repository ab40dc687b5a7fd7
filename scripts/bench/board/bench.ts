import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { JsonObject } from '../../../src/base/json.ts';
import { levelOf } from '../../../src/listening/ring-buffer.ts';
import type { Caller } from '../caller.ts';
import { benchDir, percentile, printTable, timed, until } from '../harness.ts';
import { ServedPlatform } from '../platform.ts';
import { childrenOf, commandOf, cpuMs, reading } from '../proc.ts';
import { FakeBoard } from './fake-board.ts';

const BOARDS = 50;
/** An account may type only so many codes in a minute. */
const BOARDS_PER_ACCOUNT = 10;
const [PLAY_MS, QUIET_MS] = [60_000, 10_000];
/** Decoding on the boards' behalf takes the platform's cores, so only this many do, to show that it is sound. */
const DECODING = 2;

interface Usage {
  cpuMs: number;
  megabytes: number;
}

/** What each streaming board costs, with many playing an MP3 at once, and what that does to `/mcp`. */
export async function benchBoards(): Promise<void> {
  const platform = await ServedPlatform.start(benchDir(), ['--music-dir', writeMusic()]);
  await platform.indexed(1);
  const caller = await platform.connect();
  const loud = { frames: 0 };
  const boards = await pairBoards(platform, (samples) => (loud.frames += Number(levelOf(samples) > 300)));
  await Promise.all(boards.map(({ board }) => board.connect()));
  const quietCalls = await callsFor(caller, QUIET_MS);
  const before = usageOf(platform.pid);

  await Promise.all(boards.map(({ play }) => play()));
  await until('every board to play', () => boards.every(({ board }) => board.tally.played > 0));
  const [started, startedAt] = [usageOf(platform.pid), performance.now()];
  const busyCalls = await callsFor(caller, PLAY_MS);
  const [ended, elapsedMs] = [usageOf(platform.pid), performance.now() - startedAt];
  const tallies = boards.map(({ board }) => structuredClone(board.tally));
  const loudFrames = loud.frames;
  await platform.stop();

  printTable(
    `Each of ${BOARDS} boards that play at once, over ${PLAY_MS / 1000} s`,
    [...ended].map(([part, { cpuMs, megabytes }]) => ({
      part,
      '% of a core': ((100 * (cpuMs - (started.get(part)?.cpuMs ?? 0))) / elapsedMs / BOARDS).toFixed(2),
      'MB more than when silent (PSS)': ((megabytes - (before.get(part)?.megabytes ?? 0)) / BOARDS).toFixed(1),
    })),
  );
  const ms = (times: number[]): string => [0.5, 0.99].map((share) => percentile(times, share).toFixed(1)).join(', ');
  printTable('What the boards and an MCP client saw', [
    {
      gaps: tallies.flatMap(({ gapsMs }) => gapsMs.map((ms) => `${ms.toFixed(0)} ms`)).join(', ') || 'none',
      dropped: String(tallies.reduce((sum, { dropped }) => sum + dropped, 0)),
      'fewest packets': String(Math.min(...tallies.map(({ played }) => played))),
      'loud, of those decoded': `${loudFrames} of ${tallies.slice(0, DECODING).reduce((sum, { played }) => sum + played, 0)}`,
      'call ms, silent (median, p99)': ms(quietCalls),
      playing: ms(busyCalls),
    },
  ]);
}

/** Noise, which is the hardest to code. */
function writeMusic(): string {
  const dir = join(benchDir(), 'music');
  mkdirSync(dir);
  const input = ['-f', 'lavfi', '-i', 'anoisesrc=color=pink:sample_rate=44100:duration=180'];
  execFileSync('ffmpeg', ['-v', 'error', ...input, '-ac', '2', '-b:a', '192k', join(dir, 'Surf.mp3')]);
  return dir;
}

async function pairBoards(
  platform: ServedPlatform,
  onSound: (samples: Int16Array) => void,
): Promise<{ board: FakeBoard; play(): Promise<unknown> }[]> {
  const boards = [];
  let [key, agent_id] = ['', ''];
  for (let at = 0; at < BOARDS; at++) {
    if (at % BOARDS_PER_ACCOUNT === 0) {
      key = platform.addAdmin();
      agent_id = String((await platform.apiAs(key, 'POST', '/v1/agents', { name: 'bench', builtins: true })).id);
    }
    const [board, own] = [new FakeBoard(`${platform.url}/xiaozhi/ota/`, at < DECODING ? { onSound } : {}), key];
    await platform.apiAs(own, 'POST', '/v1/pairings/claim', { code: (await board.check()).activation?.code, agent_id });
    const play = (): Promise<JsonObject> =>
      platform.apiAs(own, 'POST', `/v1/devices/${board.mac}/play`, { filter: {} });
    boards.push({ board, play });
  }
  return boards;
}

/** The times of a call every 50 ms. */
async function callsFor(caller: Caller, ms: number): Promise<number[]> {
  const times: number[] = [];
  for (const end = performance.now() + ms; performance.now() < end; await sleep(50))
    times.push(await timed(() => caller.call('get_time', {})));
  return times;
}

function usageOf(platformPid: number): Map<string, Usage> {
  const children = childrenOf(platformPid);
  const parts = {
    platform: [platformPid],
    'Opus helper': children.filter((pid) => readFileSync(`/proc/${pid}/cmdline`, 'utf8').includes('linx-board-audio')),
    ffmpeg: children.filter((pid) => commandOf(pid).startsWith('ffmpeg')),
  };
  const sumOver = (pids: number[]): Usage => ({
    cpuMs: pids.reduce((sum, pid) => sum + cpuMs(pid), 0),
    megabytes: pids.reduce((sum, pid) => sum + reading(pid, 'smaps_rollup', 'Pss'), 0) / 1000,
  });
  return new Map(
    Object.entries({ ...parts, all: Object.values(parts).flat() }).map(([part, pids]) => [part, sumOver(pids)]),
  );
}
