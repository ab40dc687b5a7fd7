import { expect, test } from 'vitest';
import { writeFile } from '../support/audio.ts';
import { chunk, craftedMusic, formatChunk, LYING_CHUNKS, repeated, riff } from '../support/crafted-files.ts';
import { smallPlatform } from '../support/small-platform.ts';
import { tempDir } from '../support/system.ts';
import { scriptedAudioApi } from '../support/voice.ts';

const HELPED = { status: 200, data: { reply: expect.stringContaining('I can') } };

test('WAV files that lie are answered, and another account is served meanwhile', async () => {
  const recogniser = await scriptedAudioApi();
  const [ann, bob] = await smallPlatform('--asr-url', recogniser.asr.asrUrl, '--asr-model', 'asr');
  const sound = chunk('data', Buffer.alloc(200));
  const fullBody = repeated(chunk('LIST', 'INFO'), 260_000);
  const heard = { status: 200, data: { heard: '' } };
  const refused = (cause) => ({ status: 400, detail: expect.stringContaining(cause) });
  const cases = [
    ...Object.values(LYING_CHUNKS).map((lie) => [riff(formatChunk(), lie, sound), heard]),
    [riff(formatChunk(), fullBody, sound), heard],
    [riff(formatChunk(), fullBody), refused('no "data" chunk')],
    [riff(formatChunk({ rate: 4e9, bits: 8 }), chunk('data', fullBody)), refused('over 768 kHz')],
  ];
  for (const [wav, answer] of cases) {
    const answers = await Promise.all([ann.chat({ audio: wav.toString('base64') }), bob.chat({ text: 'help' })]);
    expect(answers).toMatchObject([answer, HELPED]);
  }
});

test('music files that lie are all indexed, and another account is served', async () => {
  const [root, files] = [tempDir(), Object.entries(craftedMusic())];
  for (const [name, bytes] of files) writeFile(root, name, bytes);
  const [ann, bob] = await smallPlatform('--music-dir', root);
  expect(await bob.chat({ text: 'help' })).toMatchObject(HELPED);
  await expect
    .poll(() => ann.ok('GET', '/v1/music'), { timeout: 50_000, interval: 200 })
    .toMatchObject({ tracks: files.length, scanning: null, problem: null });
});
