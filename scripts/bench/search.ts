import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { wavOf } from '../../src/audio/wav.ts';
import type { Caller } from './caller.ts';
import { benchDir, median, printTable, timed } from './harness.ts';
import { ServedPlatform } from './platform.ts';
import type { BenchSetup } from './setup.ts';

const TRACKS = 50_000;
const RUNS = 41;
const HAN = [...'爱你我的心月光海风雨花春秋天地人山水云星梦情歌时年路远方长城红尘白雪青江南北回忆明日小大飞'];
const WORDS =
  'love night blue road home fire rain heart dream city river light summer girl time little gold wild song last'.split(
    ' ',
  );

/** Names from small vocabularies, so that common words match thousands of tracks: the hard case. */
function nameOf(seed: number, length: number, inChinese: boolean): string {
  const parts = inChinese ? HAN : WORDS;
  const picked = Array.from(
    { length },
    (_, place) => parts[Math.floor((seed * 7919) / parts.length ** place) % parts.length],
  );
  return picked.join(inChinese ? '' : ' ');
}

export function writeLibrary(root: string, tracks: number): void {
  const wav = wavOf(new Int16Array(8), 8000);
  const paths = Array.from({ length: tracks - 1 }, (_, n) => {
    const [album, artist] = [Math.floor(n / 10), Math.floor(n / 50)];
    const zh = artist % 2 === 0;
    return `${nameOf(artist, 3, zh)}/${nameOf(album, 3, zh)}/0${n % 10} ${nameOf(n, 4, zh)}.wav`;
  });
  paths.push('周璇/金嗓子/01 夜上海.wav');
  for (const path of paths) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), wav);
  }
}

const QUERIES = [
  ...['夜上海', '叶上海', '周旋的叶上海', 'love', '爱'],
  ...['night blue by wild river', '没有这样的一首歌曲啊', 'no such song anywhere'],
];

/** Scans and searches of 50,000 tracks. A search is timed from a client's POST to its reply. */
export async function benchSearch({ builds }: BenchSetup): Promise<void> {
  const music = benchDir();
  writeLibrary(music, TRACKS);
  const starts: Record<string, string>[] = [];
  const served: { name: string; platform: ServedPlatform; caller: Caller }[] = [];
  for (const { name, root } of builds) {
    const start = (dataDir: string): Promise<ServedPlatform> =>
      ServedPlatform.start(dataDir, ['--music-dir', music], { cwd: root });
    const dataDir = benchDir();
    const first = await start(dataDir);
    const indexMs = await timed(() => first.indexed());
    await first.stop();
    const platform = await start(dataDir);
    const reloadMs = await timed(() => platform.indexed(TRACKS));
    await platform.indexed();
    starts.push({
      build: name,
      'serving after ms': first.startMs.toFixed(0),
      'first scan s': (indexMs / 1000).toFixed(1),
      'searchable after a restart s': (reloadMs / 1000).toFixed(1),
    });
    served.push({ name, platform, caller: await platform.connect() });
  }

  const rows: Record<string, string>[] = [];
  for (const query of ['', ...QUERIES]) {
    const times = new Map<string, number[]>();
    // The builds take turns, so that they meet the same machine.
    for (let run = 0; run < RUNS; run++)
      for (const tool of query ? ['search_music', 'play_music'] : ['stop_playback'])
        for (const { name, caller } of served) {
          const column = `${tool === 'play_music' ? 'play' : 'search'} ms, ${name}`;
          times.set(column, [
            ...(times.get(column) ?? []),
            await timed(() => caller.call(tool, query ? { query } : {})),
          ]);
        }
    rows.push({
      query: query || '(an empty call)',
      ...Object.fromEntries([...times].map(([column, all]) => [column, median(all).toFixed(1)])),
    });
  }
  printTable(`Search on ${TRACKS} tracks`, rows);
  printTable('Start-up with that library', starts);
  for (const { platform } of served) await platform.stop();
}
