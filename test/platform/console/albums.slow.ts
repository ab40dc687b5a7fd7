import { join } from 'node:path';
import { expect, test } from 'vitest';
import { encodeTone } from '../../support/audio.ts';
import { signedIn } from '../../support/browser.ts';
import { musicFolder, startPlatform } from '../../support/platform.ts';
import { needs } from '../../support/system.ts';

test("an album with no artist does not show its namesakes' tracks", async (context) => {
  needs(context, 'ffmpeg');
  const musicDir = musicFolder(['Queen/Hits/One.wav', 'Queen/Hits/Two.wav']);
  encodeTone(join(musicDir, 'x.flac'), { tags: { title: 'Nameless', album: 'Hits' } });
  const started = await startPlatform({ musicDir });
  const ann = await started.addUser('ann');
  await ann.ok('POST', '/v1/music/rescan');
  const { page, dialog, sees } = await signedIn(context, started, ann, 'music/albums');
  await page.getByRole('button', { name: 'Hits: 1 track' }).click();
  await sees('Nameless', dialog);
  expect(await dialog.getByRole('listitem').count()).toBe(1);
});
