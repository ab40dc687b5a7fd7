import { expect, test } from 'vitest';
import { NARROW, signedIn } from '../../support/browser.ts';
import { startPlatform } from '../../support/platform.ts';

test('a list is shopped from on a phone, while somebody at home adds to it', async (context) => {
  const started = await startPlatform();
  const ann = await started.addUser('ann');
  await ann.chat('add milk and eggs to my shopping list');
  const { page, press, fill, sees, errors } = await signedIn(context, started, ann, 'lists', { viewport: NARROW });
  await page.getByLabel('milk', { exact: true }).check();
  await ann.chat('add <b>jam</b> to my shopping list');
  await sees('<b>jam</b>');
  await fill({ 'New item': 'tea' });
  await press('Add');
  await sees('tea');
  await press('Remove the ticked items');
  const texts = async () => (await ann.ok('GET', '/v1/lists')).lists[0].items.map(({ text }) => text);
  await expect.poll(texts).toEqual(['eggs', '<b>jam</b>', 'tea']);
  expect(errors).toEqual([]);
});

test('a routine is made in the console, and then answers to its phrase', async (context) => {
  const started = await startPlatform();
  const ann = await started.addUser('ann');
  await ann.pair('kitchen');
  const { press, fill, sees, dialog, faults } = await signedIn(context, started, ann, 'speakers', { viewport: NARROW });
  await press('New routine');
  await fill(
    { Name: 'Film', 'Phrases that run it': 'movie time\n\n', Requests: ' volume 25 \nstop', 'Also run it at': '20:00' },
    dialog,
  );
  expect(await faults()).toEqual([]);
  await press('Save', dialog);
  await sees('20:00');
  expect((await ann.chat('movie time')).funcs.map(({ name }) => name)).toEqual(['linx_volume', 'linx_stop']);
});
