import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { wavOf } from '../../src/audio/wav.ts';
import { benchDir, medianMs, printTable, timed } from './harness.ts';
import { ServedPlatform } from './platform.ts';

const TRACKS = 50_000;
const RUNS = 21;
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

/** Search on 50,000 tracks, from a client's POST to its reply, beside a call that does no work. */
export async function benchSearch(): Promise<void> {
  const [music, dataDir] = [benchDir(), benchDir()];
  writeLibrary(music, TRACKS);
  const first = await ServedPlatform.start(dataDir, ['--music-dir', music]);
  const indexMs = await timed(() => first.indexed());
  await first.stop();
  const platform = await ServedPlatform.start(dataDir, ['--music-dir', music]);
  const reloadMs = await timed(() => platform.indexed(TRACKS));
  await platform.indexed();

  const caller = await platform.connect();
  const floor = await medianMs(RUNS, () => caller.call('stop_playback', {}));
  const rows: Record<string, string>[] = [];
  for (const query of [
    '夜上海',
    '叶上海',
    '周旋的叶上海',
    'love',
    '爱',
    'night blue by wild river',
    '没有这样的一首歌曲啊',
    'no such song anywhere',
  ]) {
    const search = await medianMs(RUNS, () => caller.call('search_music', { query }));
    const play = await medianMs(RUNS, () => caller.call('play_music', { query }));
    rows.push({
      query,
      'search ms': search.toFixed(1),
      '× empty call': (search / floor).toFixed(1),
      'play ms': play.toFixed(1),
    });
  }
  printTable(`Search on ${TRACKS} tracks. An empty call takes ${floor.toFixed(1)} ms`, rows);
  printTable('Start-up with that library', [
    {
      start: 'first',
      'serving after ms': first.startMs.toFixed(0),
      'all searchable after s': (indexMs / 1000).toFixed(1),
    },
    {
      start: 'second',
      'serving after ms': platform.startMs.toFixed(0),
      'all searchable after s': (reloadMs / 1000).toFixed(1),
    },
  ]);
  await platform.stop();
}
