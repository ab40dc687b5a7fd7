import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { toneWav } from '../../support/audio.ts';
import { NARROW, signedIn } from '../../support/browser.ts';
import { serve } from '../../support/http.ts';
import { withMusic } from '../../support/library.ts';
import { needs } from '../../support/system.ts';

test('a group is made, and an album with its cover plays on it', async (context) => {
  needs(context, 'snapserver', 'ffmpeg');
  const files = {
    'Queen/Jazz/01 Apple.wav': toneWav(440, 60),
    'Queen/Jazz/cover.png': readFileSync('docs/speakers.png'),
    '<b>.xyz': 'x',
  };
  const started = await withMusic(files);
  const rooms = [await started.user.speaker('kitchen'), await started.user.speaker('study')];
  const { page, press, fill, sees, dialog, open, faults, errors } = await signedIn(
    context,
    started,
    started.user,
    'speakers',
    { viewport: NARROW },
  );
  await press('Add a group');
  await fill({ Name: 'Party' }, dialog);
  await press('Save', dialog);
  await sees('Tick at least one speaker.', dialog);
  for (const name of ['kitchen', 'study']) await dialog.getByLabel(name).check();
  expect(await faults()).toEqual([]);
  await press('Save', dialog);
  await sees('kitchen · study');

  await open('music');
  await press('1 file was left out');
  await sees('<b>.xyz', dialog);
  await page.keyboard.press('Escape');
  await open('music/albums');
  await expect.poll(() => page.locator('.cover img').evaluate((picture) => picture.naturalWidth)).toBeGreaterThan(0);
  await page.getByLabel('Play on').selectOption({ label: 'Party' });
  await press('Play Jazz');
  for (const room of rooms) await room.wait('play.started', { title: 'Apple' });
  await open('speakers');
  await page.getByText('in a group').nth(1).waitFor();
  expect(errors).toEqual([]);
});

test('a station is found and saved, and podcasts are imported and exported', async (context) => {
  const directory = await serve((_, response) =>
    response.end(JSON.stringify([{ name: 'Jazz <i>FM', url: 'http://127.0.0.1:9/a' }])),
  );
  const started = await withMusic({}, { radioDirectoryUrl: directory.url });
  const { page, press, fill, sees, dialog, open, faults } = await signedIn(
    context,
    started,
    started.user,
    'music/radio',
    { viewport: NARROW },
  );
  await fill({ Station: 'jazz' });
  await press('Find');
  await press('Save Jazz <i>FM');
  await sees('http://127.0.0.1:9/a');

  await open('music/feeds');
  await press('Import');
  const opml =
    '\ufeff<opml><outline text="早安" xmlUrl="http://127.0.0.1:9/f"/><outline text="Bad" xmlUrl="x"/></opml>';
  await dialog
    .getByLabel('An OPML file')
    .setInputFiles({ name: 'a.opml', mimeType: 'text/xml', buffer: Buffer.from(opml) });
  await press('Import', dialog);
  await sees('Added: 1. Skipped: 1.', dialog);
  expect(await faults()).toEqual([]);
  await page.keyboard.press('Escape');
  const [download] = await Promise.all([page.waitForEvent('download'), press('Export')]);
  expect(readFileSync(await download.path(), 'utf8')).toContain('text="早安"');
});
