import { createRequire } from 'node:module';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { ClipServer } from '../../../device/audio/clip-server.ts';
import { MpvPlayer } from '../../../device/audio/mpv.ts';
import { probeSound } from '../../../device/audio/probe.ts';
import { openLocal } from '../../../device/pipe/local.ts';
import { alsaMicrophone } from '../../../device/voice/capture/microphone.ts';
import { runService } from '../../../src/base/systemd.ts';
import { espeakWav } from '../../../src/speech/espeak.ts';
import { Helper } from '../../../src/speech/helper.ts';
import { toneServer } from '../../support/audio.ts';
import { withFewFiles, withHugeEnvironment } from '../../support/limits.ts';
import { needs, recordingLog } from '../../support/system.ts';
import { standInProgram } from '../../support/voice.ts';

// Loaded now, while files can be opened.
createRequire(import.meta.url)('node-record-lpcm16');

// Node throws the first of these. For the second it gives a child with no pipes, and an error a moment later.
describe.for([
  ['E2BIG', withHugeEnvironment],
  ['EMFILE', (work) => withFewFiles(1, work)],
])('while no program can start (%s)', ([code, during]) => {
  const cause = expect.stringContaining(code);

  test('a track fails with the cause, and mpv is there again afterwards', async (context) => {
    needs(context, 'prlimit', 'mpv');
    const { url } = await toneServer();
    let player: MpvPlayer;
    const failureOf = (path) => new Promise((ended) => player.play(`${url}${path}`, { started() {}, ended }));
    const failure = await during(() => {
      player = new MpvPlayer(recordingLog());
      onTestFinished(() => player.close());
      return Promise.all([failureOf('/a'), player.checkHealth()]);
    });
    expect([failure[0], await failureOf('/404')]).toEqual([cause, expect.stringContaining('404')]);
  });

  test('the recorder tells the cause, and records afterwards', async (context) => {
    needs(context, 'prlimit');
    standInProgram('arecord', 'echo sound; exec sleep 60');
    const [onAudio, onFailure] = [vi.fn(), vi.fn()];
    const microphone = alsaMicrophone('default', { onAudio, onFailure });
    onTestFinished(() => microphone.stop());
    await during(async () => {
      microphone.start();
      await vi.waitFor(() => expect(onFailure).toHaveBeenCalledWith(cause));
    });
    await expect.poll(() => onAudio).toHaveBeenCalled();
  });

  test.for([
    ['the sound check', async () => (await probeSound(undefined)).what],
    ['espeak-ng', () => espeakWav('hello', 'en').catch(String)],
    ['a helper', async () => new Helper('#wake').call(60_000, 'openVad', '').catch(String)],
    ['a local server', () => openLocal({ command: 'cat', args: [] }).catch(String)],
  ])('%s tells the cause', async ([, attempt], context) => {
    needs(context, 'prlimit');
    expect(await during(attempt)).toEqual(cause);
  });

  test('a service that cannot reach systemd runs on', async (context) => {
    needs(context, 'prlimit');
    vi.stubEnv('NOTIFY_SOCKET', '/nonexistent');
    const log = recordingLog('debug');
    // It is never stopped, since a stop would end this process.
    const running = await during(async () => {
      const service = runService({ checkHealth: async () => {}, close: async () => {} }, new Promise(() => {}), log);
      return Promise.race([service, vi.waitUntil(() => log.lines[0])]);
    });
    expect(running).toEqual(cause);
  });
});

test('clips are served again after a moment with no socket to spare', async (context) => {
  needs(context, 'prlimit');
  const server = new ClipServer();
  onTestFinished(() => server.close());
  await expect(withFewFiles(0, () => server.offer(Buffer.from('first')))).rejects.toThrow('EMFILE');
  expect(await (await fetch(await server.offer(Buffer.from('second')))).text()).toBe('second');
});
