import { expect, test } from 'vitest';
import { NARROW, signedIn } from '../../support/browser.ts';
import { startPlatform } from '../../support/platform.ts';
import { startGateway, toolServer } from '../../support/upstreams.ts';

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

test('entries that are typed while the last is on its way are all kept, and one that fails comes back', async (context) => {
  const started = await startPlatform();
  const ann = await started.addUser('ann');
  await ann.ok('POST', '/v1/lists', { name: 'Shopping' });
  const { page, sees } = await signedIn(context, started, ann, 'lists');
  const [field, held] = [page.getByLabel('New item'), []];
  await page.route('**/items', (route) => held.push(route));
  await field.pressSequentially('apples\npears\nplums\nte');
  for (const answer of ['continue', 'abort', 'continue']) {
    await expect.poll(() => held.length).toBe(1);
    await held.pop()[answer]();
  }
  await sees('plums');
  const { items } = (await ann.ok('GET', '/v1/lists')).lists[0];
  expect([items.map(({ text }) => text), await field.inputValue()]).toEqual([['apples', 'plums'], 'pears te']);
});

test('"Silence" leaves the music on, and keeps an alarm that repeats', async (context) => {
  const started = await startPlatform();
  const ann = await started.addUser('ann');
  const kitchen = await ann.speaker('kitchen', { mockTrackSeconds: 600 });
  await kitchen.ask('play some music');
  const { page, press } = await signedIn(context, started, ann, 'speakers');
  for (const alarm of [{ id: 'tea' }, { id: 'daily', repeat: 'daily' }]) {
    const at = new Date(Date.now() + 3000).toISOString();
    await ann.ok('POST', '/v1/devices/kitchen/funcs', { funcs: [{ name: 'linx_alarm', arguments: { ...alarm, at } }] });
    await kitchen.wait('alarm.rang', { id: alarm.id });
    await expect.poll(async () => (await ann.ok('GET', '/v1/devices/kitchen')).state.rung?.id).toBe(alarm.id);
    await press('Silence');
    await kitchen.wait('alarm.ended', { id: alarm.id });
    await page.getByRole('button', { name: 'Silence' }).waitFor({ state: 'detached' });
  }
  expect(kitchen.device.status()).toMatchObject({ playing: { state: 'playing' }, alarms: [{ id: 'daily' }] });
});

test('a routine is made in the console, and then answers to its phrase', async (context) => {
  const started = await startPlatform();
  const ann = await started.addUser('ann');
  await ann.pair('kitchen');
  const { page, press, fill, sees, dialog, faults } = await signedIn(context, started, ann, 'alarms/routines', {
    viewport: NARROW,
  });
  await press('New routine');
  await fill(
    {
      Name: 'Film',
      'Phrases that run it': 'movie time\n\n',
      Requests: ' volume 25 \nflibber the gibbet\nstop',
      'Also run it at': '20:00',
    },
    dialog,
  );
  expect(await faults()).toEqual([]);
  await press('Save', dialog);
  await sees('Saved, but “flibber the gibbet” will work only with');
  await sees('20:00');
  expect(await page.locator('.list .words > span').allInnerTexts()).toEqual([
    'Good morning',
    'Good night',
    'Film',
    '早上好',
    '晚安',
  ]);
  expect((await ann.chat('movie time')).funcs.map(({ name }) => name)).toEqual(['linx_volume', 'linx_stop']);
});

test('a phone has the household in its tab bar, sets an alarm, and can install the console', async (context) => {
  const started = await startPlatform();
  const ann = await started.addUser('ann');
  const kitchen = await ann.speaker('kitchen', { timeZone: 'Asia/Shanghai' });
  const { page, dialog, link, press, fill, sees } = await signedIn(context, started, ann, 'speakers', {
    viewport: NARROW,
  });
  expect(await page.getByRole('navigation').getByRole('link').allInnerTexts()).toEqual([
    'Speakers',
    'Music',
    'Lists',
    'Alarms',
    'More',
  ]);
  expect((await page.getByRole('slider').boundingBox()).width).toBeGreaterThan(120);
  await link('Alarms').click();
  await press('New alarm');
  await fill({ Time: '06:45' }, dialog);
  await press('Set', dialog);
  await sees('6:45');
  const dueIn = Date.parse(kitchen.named('alarm.set')[0].at) - Date.now();
  expect([kitchen.named('alarm.set')[0].at, dueIn > 0 && dueIn <= 86_400_000]).toEqual([
    expect.stringContaining('T22:45'),
    true,
  ]);
  const { url, errors, data } = await (await page.context().newCDPSession(page)).send('Page.getAppManifest');
  const icon = await fetch(new URL(JSON.parse(data).icons[0].src, url));
  expect([errors, icon.headers.get('content-type')]).toEqual([[], 'image/png']);
});

test('a request that was not understood becomes a phrase, whose arguments are no defaults', async (context) => {
  const started = await startGateway();
  const [{ user }, lamp] = [started, await toolServer('lamp', ['dim'])];
  lamp.tools[0].inputSchema.properties = { level: { type: 'integer', minimum: 1 } };
  const instance = await user.subscribe('Lamp', lamp.url);
  await user.bind(instance);
  await user.chat('cosy mode please');
  const { page, dialog, press, fill, sees } = await signedIn(context, started, user, 'activity/unmet');
  await press('Teach it');
  await fill({ level: '0' }, dialog);
  await press('Save', dialog);
  await sees(/\b1\b/, dialog.getByRole('alert'));
  await fill({ level: '20' }, dialog);
  await press('Save', dialog);
  await sees('works from now on');
  await sees(/^Taught$/);
  await page.reload();
  await sees(/^Taught$/);
  const direct = await user.ok('POST', `/v1/mcps/${instance.id}/toolcall`, { name: 'dim' });
  expect([(await user.chat('cosy mode please')).calls, direct.structuredContent]).toEqual([
    [expect.objectContaining({ name: 'dim', arguments: { level: 20 } })],
    {},
  ]);
});

test("a speaker cannot take another's name", async (context) => {
  const started = await startGateway();
  for (const id of ['kitchen', 'hall']) await started.user.pair(id);
  const { page, dialog, press, fill, sees } = await signedIn(context, started, started.user, 'speakers');
  await page.getByRole('button', { name: 'Speaker settings' }).last().click();
  await fill({ Name: 'Kitchen' }, dialog);
  await press('Save', dialog);
  await sees('That name is taken', dialog);
  expect((await started.user.ok('GET', '/v1/devices')).devices.map(({ name }) => name)).toEqual(['kitchen', 'hall']);
});
