import { createReadStream } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { MockPlayer } from '../../../device/audio/mock.ts';
import { MpvPlayer } from '../../../device/audio/mpv.ts';
import { NO_SOUND, NOT_AUDIO } from '../../../src/playback/player.ts';
import { encodeTone, toneServer, toneWav } from '../../support/audio.ts';
import { startAudioRig } from '../../support/audio-rig.ts';
import { closedPort, serve } from '../../support/http.ts';
import { childrenOf, needs, recordingLog, tempDir } from '../../support/system.ts';

const SHORT = 0.4;

async function open(kind, context, { seconds = SHORT, startMs } = {}) {
  const ear = kind === 'mpv' ? await startAudioRig(context) : undefined;
  const log = recordingLog();
  const player = kind === 'mpv' ? new MpvPlayer(log, { startMs }) : new MockPlayer(seconds, startMs);
  onTestFinished(() => player.close());
  /** Returns what the track's listener hears, as it happens. */
  const play = (url) => {
    const heard = [];
    player.play(url, { started: () => heard.push('started'), ended: (failure) => heard.push(failure ?? 'finished') });
    return heard;
  };
  return { player, play, ear, log };
}

const playsThrough = (heard) => expect.poll(() => heard).toEqual(['started', 'finished']);

describe.for(['mock', 'mpv'])('%s', (kind) => {
  test('plays a track to its end, by GET alone', async (context) => {
    const { play } = await open(kind, context);
    const origin = await toneServer(SHORT);
    await playsThrough(play(`${origin.url}/a.wav?signature=a%2Bb%3D&x=1`));
    expect(new Set(origin.requests.map(({ method, url }) => `${method} ${url}`))).toEqual(
      new Set(['GET /a.wav?signature=a%2Bb%3D&x=1']),
    );
  });

  test('follows 307, then 302, to audio with no extension', async (context) => {
    const { play } = await open(kind, context);
    const [cdn, hops] = [await toneServer(SHORT), { '/song': 307, '/hop': 302 }];
    const { url } = await serve((request, response) =>
      response.writeHead(hops[request.url], { Location: request.url === '/song' ? '/hop' : `${cdn.url}/blob` }).end(),
    );
    await playsThrough(play(`${url}/song`));
  });

  test.for(['a.m4a', 'a.m3u8'])('plays %s', async (name, context) => {
    needs(context, 'ffmpeg');
    const { play } = await open(kind, context);
    const dir = tempDir();
    encodeTone(join(dir, name), { seconds: SHORT });
    const { url } = await serve((request, response) => createReadStream(join(dir, request.url)).pipe(response));
    await playsThrough(play(`${url}/${name}`));
  });

  test('plays an m3u radio list as one track, past a dead mirror', async (context) => {
    const { play } = await open(kind, context);
    const origin = await toneServer(SHORT);
    const { url } = await serve((_request, response) =>
      response.end(`#EXTM3U\n${origin.url}/404\n${origin.url}/live\n`),
    );
    await playsThrough(play(`${url}/radio.m3u`));
  });

  test.for([
    ['/404.mp3', expect.stringContaining('404')],
    ['/page.mp3', NOT_AUDIO],
  ])('%s fails with its cause, and the next track plays', async ([path, cause], context) => {
    const { play } = await open(kind, context);
    const { url } = await toneServer(SHORT);
    const heard = play(`${url}${path}`);
    await expect.poll(() => heard).toEqual([cause]);
    await playsThrough(play(`${url}/good.wav`));
  });

  test('a host that is down fails with its cause', async (context) => {
    const { play } = await open(kind, context);
    const heard = play(`http://127.0.0.1:${await closedPort()}/a.mp3`);
    await expect.poll(() => heard).toEqual([expect.stringMatching(/refused/i)]);
  });

  test('a URL that never answers fails in time', async (context) => {
    const { play } = await open(kind, context, { startMs: 500 });
    const heard = play((await serve(() => {})).url);
    await expect.poll(() => heard).toEqual([NO_SOUND]);
  });

  test('a stop works on a stalled stream, hangs up, and is no failure', async (context) => {
    const { player, play } = await open(kind, context);
    let hungUp = false;
    const stalled = await serve((_request, response) => response.on('close', () => (hungUp = true)).flushHeaders());
    const heard = play(stalled.url);
    await expect.poll(() => stalled.requests.length).toBe(1);
    player.stop();
    await expect.poll(() => hungUp).toBe(true);
    await playsThrough(play((await toneServer(SHORT)).url));
    expect(heard).toEqual([]);
  });

  test('an endless stream plays until it is stopped', async (context) => {
    const { player, play, ear } = await open(kind, context, { seconds: 600 });
    const wav = toneWav(440, 5);
    wav.writeUInt32LE(0xffffffff, 40);
    const radio = await serve((_request, response) => {
      response.write(wav);
      const timer = setInterval(() => response.write(wav.subarray(44, 44 + 3200)), 100);
      response.on('close', () => clearInterval(timer));
    });
    const heard = play(radio.url);
    await expect.poll(() => heard).toEqual(['started']);
    await ear?.hears(440);
    player.stop();
    await ear?.hears('silence');
    expect(heard).toEqual(['started']);
  });

  test('of tracks played in a burst, only the last is heard of', async (context) => {
    const { play } = await open(kind, context);
    const { url } = await toneServer(SHORT);
    const all = ['/404', '/a', '/page', '/b'].map((path) => play(`${url}${path}`));
    await playsThrough(all[3]);
    expect(all.slice(0, 3)).toEqual([[], [], []]);
  });

  test('seeking brings the end nearer, or puts it off', async (context) => {
    const { player } = await open(kind, context, { seconds: 120 });
    const ended = vi.fn();
    const { url } = await toneServer(120);
    await new Promise((started) => player.play(url, { started, ended }));
    // This server takes no Range, so mpv can seek only in what it has fetched.
    await sleep(2000);
    player.seek(115, 'absolute');
    // A relative seek counts from where the player is, so the first must have landed.
    await sleep(1500);
    player.seek(-60, 'relative');
    await sleep(4000);
    expect(ended).not.toHaveBeenCalled();
    player.seek(58, 'relative');
    await expect.poll(() => ended.mock.calls).toEqual([[undefined]]);
  });

  test('a paused track does not run out', async (context) => {
    const { player } = await open(kind, context, { seconds: 1 });
    const ended = vi.fn();
    const { url } = await toneServer(1);
    await new Promise((resolve) => player.play(url, { started: () => resolve(player.setPaused(true)), ended }));
    await sleep(1500);
    expect(ended).not.toHaveBeenCalled();
    player.setPaused(false);
    await expect.poll(() => ended.mock.calls.length).toBe(1);
    expect(ended.mock.calls[0][0]).toBeUndefined();
  });
});

describe('mpv alone', () => {
  const mpvs = () => childrenOf(process.pid, 'mpv');

  test('one process plays every track, and the volume is heard', async (context) => {
    const { player, play, ear } = await open('mpv', context);
    const [before, { url }] = [mpvs(), await toneServer()];
    play(`${url}/a`);
    await ear.hears(440);
    const loud = ear.peak();
    player.setVolume(50);
    play(`${url}/b`);
    await expect.poll(() => ear.sound() === 440 && ear.peak() < loud / 4).toBe(true);
    expect(before).toHaveLength(1);
    expect(mpvs()).toEqual(before);
  });

  test.for([
    ['SIGKILL', 'mpv died (SIGKILL)'],
    ['SIGSTOP', 'mpv stopped answering'],
  ])('after %s it is replaced, at the same volume', async ([signal, cause], context) => {
    const { player, play, ear, log } = await open('mpv', context);
    const { url } = await toneServer();
    player.setVolume(50);
    const heard = play(url);
    await ear.hears(440);
    await expect.poll(() => heard).toEqual(['started']);
    const loudness = ear.peak();
    process.kill(mpvs()[0], signal);
    // On a busy machine, mpv can answer one more command before the signal has stopped all of its threads.
    const afterCommand = () => {
      player.setPaused(false);
      return heard;
    };
    await expect.poll(afterCommand).toEqual(['started', cause]);
    await ear.hears('silence');
    await expect.poll(mpvs).toHaveLength(1);
    play(url);
    await ear.hears(440);
    await expect.poll(() => ear.peak() / loudness).toBeCloseTo(1, 1);
    expect(log.lines).toEqual([`warn: ${cause}. Starting it again.`]);
  });

  test('one that hangs while idle is replaced before it is needed', async (context) => {
    vi.useFakeTimers({ toFake: ['setInterval', 'clearInterval'] });
    onTestFinished(() => void vi.useRealTimers());
    const { player, play, log } = await open('mpv', context);
    await player.checkHealth();
    process.kill(mpvs()[0], 'SIGSTOP');
    await vi.waitUntil(() => vi.advanceTimersByTime(10_000) && log.lines[0], { timeout: 10_000, interval: 200 });
    expect(log.lines).toEqual(['warn: mpv stopped answering. Starting it again.']);
    await playsThrough(play((await toneServer(SHORT)).url));
  });

  test("a server's playlist cannot open this machine's files", async (context) => {
    needs(context, 'ffmpeg');
    const { play } = await open('mpv', context);
    const file = join(tempDir(), 'private.wav');
    encodeTone(file);
    const { url } = await serve((_request, response) => response.end(`#EXTM3U\nfile://${file}\nav://lavfi:sine\n`));
    const heard = play(`${url}/list.m3u`);
    await expect.poll(() => heard).toHaveLength(1);
    expect(heard[0]).not.toMatch(/started|finished/);
  });
});
