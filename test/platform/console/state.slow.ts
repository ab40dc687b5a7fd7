// The console does what was asked, whatever another tab, a second click or a bad connection does.
import { expect, test } from 'vitest';
import { signedIn } from '../../support/browser.ts';
import { closedPort, serve } from '../../support/http.ts';
import { musicFolder, startPlatform } from '../../support/platform.ts';
import { startGateway, toolServer } from '../../support/upstreams.ts';

test('a stale form saves only what was changed, and shows a real conflict', async (context) => {
  const started = await startPlatform();
  const [ann, bob] = [await started.addUser('ann', true), await started.addUser('bob')];
  const { page, dialog, open, press, fill, sees } = await signedIn(context, started, ann, 'settings/users');
  const path = `/v1/accounts/${bob.id}`;
  await press('Edit bob');
  await fill({ 'Tokens a day': '500' }, dialog);
  await ann.ok('PUT', path, { disabled: true });
  await press('Save', dialog);
  await dialog.waitFor({ state: 'detached' });
  expect(await ann.ok('GET', path)).toMatchObject({ disabled: true, daily_tokens: 500 });

  await ann.speaker('kitchen');
  const other = await ann.ok('POST', '/v1/agents', { name: 'Other' });
  await open('speakers');
  await press('Speaker settings');
  await fill({ Name: 'Galley' }, dialog);
  await ann.ok('PUT', '/v1/devices/kitchen', { name: 'Scullery', agent_id: other.id });
  await press('Save', dialog);
  await sees('changed elsewhere meanwhile, to "Scullery"', dialog);
  expect((await ann.ok('GET', '/v1/devices/kitchen')).name).toBe('Scullery');
  await press('Save', dialog);
  await page.getByRole('heading', { name: 'Galley' }).first().waitFor();
  expect(await ann.ok('GET', '/v1/devices/kitchen')).toMatchObject({ name: 'Galley', agent_id: other.id });
});

test("a tool's form leaves the rest of the config as another tab made it, and keeps its draft", async (context) => {
  const started = await startGateway();
  const { user } = started;
  const instance = await user.subscribe('Lamp', (await toolServer('lamp', ['on', 'off'])).url);
  const path = `/v1/mcps/${instance.id}/tool-config`;
  const { page, open, press, fill, sees } = await signedIn(context, started, user, `services/${instance.id}`);
  const openTool = () => page.locator('summary', { hasText: /^on/ }).click();
  await openTool();
  await fill({ 'What the model is told of it': 'Lights up' });
  await user.ok('PUT', path, {
    tools: [
      { name: 'on', enabled: false },
      { name: 'off', confirm: true },
    ],
  });
  await open('lists');
  await sees('No lists');
  await open(`services/${instance.id}`);
  await openTool();
  await sees('Not saved yet');
  await press('Save');
  await sees(/^Saved$/);
  expect((await user.ok('GET', path)).tools).toEqual([
    { name: 'on', enabled: false, description: 'Lights up' },
    { name: 'off', confirm: true },
  ]);
});

test('a role prompt outlasts a visit to another page, and a tab acts for nobody once another user signs in', async (context) => {
  const started = await startPlatform();
  const [ann, bob] = [await started.addUser('ann'), await started.addUser('bob')];
  const settings = `agents/${ann.agent.id}/settings`;
  const { page, dialog, open, link, press, fill, sees } = await signedIn(context, started, ann, settings);
  await fill({ 'Role prompt': 'You are a pirate.' });
  await link('Lists').click();
  await sees('No lists');
  await open(settings);
  expect(await page.getByLabel('Role prompt').inputValue()).toBe('You are a pirate.');

  await link('Lists').click();
  await press('New list');
  await fill({ Name: 'Secrets' }, dialog);
  await page.route('**/v1/lists', (route) => (route.request().method() === 'GET' ? undefined : route.continue()));
  const token = (await started.platform.signInLink(bob.id)).split('/').at(-1);
  await page.request.post(`${started.url}/v1/session/link`, { data: { token }, headers: { 'X-Linx-Console': '1' } });
  await press('Create', dialog);
  await link('Account: bob').waitFor();
  expect([await bob.ok('GET', '/v1/lists'), await ann.ok('GET', '/v1/lists')]).toEqual([{ lists: [] }, { lists: [] }]);
});

test('a double click deletes one row, a closed check adds nothing, and a list that failed is fetched again', async (context) => {
  const started = await startGateway();
  const { user } = started;
  await user.ok('POST', '/v1/lists', { name: 'Shop', items: ['tea', 'jam', 'oats'] });
  const { page, dialog, open, press, fill, sees } = await signedIn(context, started, user, 'lists');
  await page.getByRole('button', { name: 'Delete tea' }).hover();
  for (const clickCount of [1, 2]) {
    await page.mouse.down({ clickCount });
    await page.mouse.up({ clickCount });
    await page.getByText('tea').waitFor({ state: 'detached' });
  }

  let failures = 0;
  await page.route('**/v1/agents', (route) => (failures++ < 1 ? route.abort() : route.continue()));
  const silent = await serve(() => {});
  await open('services');
  await press('Add a server by URL');
  await sees('Give it to these agents', dialog);
  await fill({ Name: 'Slow', URL: `${silent.url}/mcp` }, dialog);
  await press('Test and add');
  await expect.poll(() => silent.requests.length).toBeGreaterThan(0);
  await press('Close', dialog);
  await expect.poll(async () => (await user.ok('GET', '/v1/mcp-store/servers')).total).toBe(0);
  expect((await user.ok('GET', '/v1/lists')).lists[0].items.map(({ text }) => text)).toEqual(['jam', 'oats']);
});

test('music plays on the speaker whose card led to it, and a failure is told with its cause', async (context) => {
  const started = await startPlatform({ musicDir: musicFolder() });
  const ann = await started.addUser('ann');
  await ann.ok('POST', '/v1/music/rescan');
  const [kitchen, study] = [await ann.speaker('kitchen'), await ann.speaker('study', { mockTrackSeconds: 600 })];
  await ann.ok('POST', '/v1/music/radios', { name: 'Dead Air', url: `http://127.0.0.1:${await closedPort()}/a.mp3` });
  const { page, dialog, link, press, fill, sees } = await signedIn(context, started, ann, 'speakers');
  await link('Choose some music', page.getByRole('article', { name: 'study' })).click();
  for (const name of ['kitchen', 'study']) {
    await page.getByLabel('Play on').selectOption(name);
    await page.reload();
    expect(await page.getByLabel('Play on').inputValue()).toBe(name);
  }
  await fill({ 'Title, artist or album': 'yest' });
  await sees(/^1 track$/);
  await press('Play Yesterday');
  await sees('Playing on study');
  expect([kitchen.named('play.started'), study.named('play.started').length]).toEqual([[], 1]);

  await link('Speakers').click();
  await press('Queue', page.getByRole('article', { name: 'study' }));
  await sees('Yesterday', dialog);
  await press('Close', dialog);

  await link('Music').click();
  await link('Radio').click();
  await press('Play Dead Air');
  await sees('Dead Air could not be played. Its server refused the connection.');
  await fill({ Name: 'dead air', 'Stream URL': 'https://example.com/other.mp3' });
  await press('Add');
  await sees('That name is taken');
});

test('what is typed during a save stays, as the next change', async (context) => {
  const started = await startPlatform();
  const ann = await started.addUser('ann');
  const { page, press, fill, sees } = await signedIn(context, started, ann, `agents/${ann.agent.id}/settings`);
  const held = [];
  await page.route(`**/agents/${ann.agent.id}`, (route) =>
    route.request().method() === 'PUT' ? held.push(route) : route.continue(),
  );
  await fill({ Name: 'First' });
  await press('Save');
  await expect.poll(() => held.length).toBe(1);
  await fill({ Name: 'Second' });
  await held.pop().continue();
  await sees('Saved');
  await page.locator('[type=submit][aria-busy=true]').waitFor({ state: 'detached' });
  await press('Save');
  await expect.poll(() => held[0]?.request().postDataJSON()).toEqual({ name: 'Second' });
});
