import { expect, onTestFinished, vi } from 'vitest';
import { FakeBoard } from '../../scripts/bench/board/fake-board.ts';
import { toneWav, writeFile } from './audio.ts';
import { startPlatform } from './platform.ts';
import { needs, tempDir } from './system.ts';
import { hum, scriptedAudioApi } from './voice.ts';

/** The platform's scripted voice, an alarm's chime, and the library's two tracks. */
export const [VOICE, CHIME, FIRST, SECOND] = [1000, 880, 440, 660];

/** How loud this pitch is in the samples, where full scale is 1. */
export function strengthOf(samples, hz, rate) {
  const sum = (wave) => samples.reduce((total, sample, at) => total + sample * wave((2 * Math.PI * hz * at) / rate), 0);
  return (2 * Math.hypot(sum(Math.sin), sum(Math.cos))) / samples.length / 32_768;
}

/** A platform that hears and speaks through a scripted API, with an album of two tones, and a user. */
export async function startForBoards(context, flags = {}, trackSeconds = 60) {
  needs(context, 'ffmpeg');
  const [api, musicDir] = [await scriptedAudioApi(), tempDir()];
  writeFile(musicDir, 'Tones/Pure/01 Low.wav', toneWav(FIRST, trackSeconds));
  writeFile(musicDir, 'Tones/Pure/02 High.wav', toneWav(SECOND, trackSeconds));
  const started = await startPlatform({ ...api.asr, ...api.tts, musicDir, ...flags });
  const user = await started.addUser('ann');
  await user.ok('POST', '/v1/music/rescan');
  return {
    ...started,
    api,
    musicDir,
    user,
    pair: (options, owner = user) => pairBoard(started.url, owner, api, options),
  };
}

export async function pairBoard(url, user, api, options = {}) {
  const frames = [];
  const onSound = (samples, rate) =>
    frames.push(Object.fromEntries([VOICE, CHIME, FIRST, SECOND].map((hz) => [hz, strengthOf(samples, hz, rate)])));
  const board = new FakeBoard(`${url}/xiaozhi/ota/`, { onSound, ...options });
  onTestFinished(() => board.socket?.terminate());
  const { activation } = await board.check();
  await user.ok('POST', '/v1/pairings/claim', { code: activation.code, agent_id: user.agent.id, name: options.name });
  const path = `/v1/devices/${board.mac}`;
  const of = (type) => board.messages.filter((message) => message.type === type);
  const captions = () => of('tts').flatMap(({ text }) => text ?? []);
  return Object.assign(board, {
    frames,
    of,
    captions,
    path,
    card: () => user.ok('GET', path),
    run: (name, args = {}) => user.ok('POST', `${path}/funcs`, { funcs: [{ name, arguments: args }] }),
    type: (text) => board.send({ type: 'listen', state: 'detect', text }),
    /** Hums, and has the platform hear this. */
    say(text) {
      api.next.push(text);
      board.hear(hum(0.7, 0.3));
    },
    says: (words) => expect.poll(() => captions().join(' ')).toContain(words),
    is: (state) => expect.poll(() => board.state).toBe(state),
    /** Waits until it has played this pitch, from now on. */
    async plays(hz, count = 4) {
      const from = frames.length;
      await expect
        .poll(() => frames.slice(from).filter((frame) => frame[hz] > 0.2).length)
        .toBeGreaterThanOrEqual(count);
    },
  });
}

/** Moves the monotonic clock on, for the rest of the test. */
export function skipAhead(context, ms) {
  const real = Performance.prototype.now.bind(performance);
  const spy = vi.spyOn(performance, 'now').mockImplementation(() => real() + ms);
  context.onTestFinished(() => spy.mockRestore());
}
