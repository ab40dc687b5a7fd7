// Before anything is deleted, published or redirected, the console names who is affected.
import { expect, test } from 'vitest';
import { signedIn } from '../../support/browser.ts';
import { closedPort } from '../../support/http.ts';
import { startPlatform } from '../../support/platform.ts';
import { toolServer } from '../../support/upstreams.ts';

const SERVERS = '/v1/mcp-store/servers';

test('a server that was added by URL is published for use, and its subscribers hear of a move', async (context) => {
  const [started, lamp] = [await startPlatform(), await toolServer('lamp', ['on'])];
  const [ann, bob] = [await started.addUser('ann', true), await started.addUser('bob')];
  const own = await ann.subscribe('Lamp', { url: lamp.url, header: { 'X-Api-Key': 'hush-12345' } });
  await ann.bind(own);
  const { dialog, open, press, fill, sees } = await signedIn(context, started, ann, 'services/own');
  await press('Publish');
  await sees('with your URL and keys, without seeing them', dialog);
  await press('Publish', dialog);
  await sees(/^Published$/);
  const shown = await bob.ok('GET', `/v1/mcp-store/public/servers/${own.mcp_id}`);
  const his = await bob.ok('POST', '/v1/mcps', { mcp_id: own.mcp_id, name: 'Lamp', desc: '' });
  const { tools } = await bob.ok('GET', `/v1/mcps/${his.id}/tools`);
  expect([JSON.stringify(shown).includes('hush'), tools.length]).toEqual([false, 1]);

  await press('Edit');
  await fill({ URL: `http://127.0.0.1:${await closedPort()}/mcp` }, dialog);
  await press('Save', dialog);
  await sees('This affects 1 subscriber: bob.', dialog);
  expect((await ann.ok('GET', `${SERVERS}/${own.mcp_id}`)).config_schema.sse.url).toBe(lamp.url);
  await press('Save', dialog);
  await dialog.waitFor({ state: 'detached' });
  await (await signedIn(context, started, bob, `services/${his.id}`)).sees('Its publisher changed its address or keys');

  await press('Unpublish');
  await sees('These users go on using it with your keys: bob.', dialog);
  await press('Unpublish', dialog);
  await dialog.waitFor({ state: 'detached' });
  await press('Delete Lamp');
  await sees('subscribe to it: bob. Ask them to unsubscribe.', dialog);
  expect(await dialog.getByRole('button', { name: 'Delete' }).count()).toBe(0);
  await press('Cancel', dialog);

  await open(`services/${own.id}/settings`);
  await press('Unsubscribe');
  await sees('These agents lose its tools: Home.', dialog);
});

test("a template's key is erased if it is not shared", async (context) => {
  const started = await startPlatform();
  const ann = await started.addUser('ann', true);
  const sse = { url: 'https://example.com/mcp?key=abc', header: { Authorization: 'Bearer hush' } };
  const { id } = await ann.ok('POST', SERVERS, { name: 'Maps', config_schema: { sse } });
  const { dialog, press, sees } = await signedIn(context, started, ann, 'services/own');
  await press('Publish');
  await dialog.getByRole('checkbox').uncheck();
  await sees('https://example.com/mcp', dialog);
  await press('Publish', dialog);
  await sees(/^Published$/);
  expect((await ann.ok('GET', `/v1/mcp-store/public/servers/${id}`)).config_schema.sse).toMatchObject({
    url: 'https://example.com/mcp',
    params: { key: '' },
    header: { Authorization: '' },
  });
});

test('users are renamed, promoted and deleted, but for the last admin', async (context) => {
  const started = await startPlatform();
  const [ann, bob] = [await started.addUser('ann', true), await started.addUser('bob')];
  await bob.pair('porch');
  const { dialog, press, fill, sees } = await signedIn(context, started, ann, 'settings/users');
  const admin = () => dialog.getByRole('checkbox', { name: /^Admin/ });
  await press('Edit ann');
  await admin().uncheck();
  await press('Save', dialog);
  await sees('This is the last admin', dialog);
  await press('Close', dialog);

  await press('Edit bob');
  await fill({ Name: 'rob' }, dialog);
  await admin().check();
  await press('Save', dialog);
  await press('Edit rob');
  expect(await ann.ok('GET', `/v1/accounts/${bob.id}`)).toMatchObject({ name: 'rob', admin: true });
  await press('Delete the user');
  await sees('These speakers are unpaired: porch.', dialog);
  await press('Delete', dialog);
  await expect.poll(async () => (await bob.send('GET', '/v1/agents')).status).toBe(401);
});

test('what stands in the way is told first, and a routine tells that its speaker is gone', async (context) => {
  const started = await startPlatform();
  const ann = await started.addUser('ann', true);
  const sse = { url: `http://127.0.0.1:${await closedPort()}/mcp?key=SECRET1`, shared_key: true };
  const { id } = await ann.ok('POST', SERVERS, { name: 'Pantry', config_schema: { sse } });
  await ann.ok('PUT', `${SERVERS}/${id}/publish`);
  await ann.ok('POST', '/v1/mcps', { mcp_id: id, name: 'My pantry', desc: '' });
  await ann.pair('hall');
  await ann.ok('POST', '/v1/routines', { name: 'Late', requests: ['stop'], time: '22:00', device_id: 'hall' });
  await ann.ok('DELETE', '/v1/devices/hall');
  const { page, dialog, open, press, sees } = await signedIn(context, started, ann, 'alarms/routines');
  await sees('its speaker was unpaired');
  expect(await page.getByText('22:00').count()).toBe(0);

  await open('services/own');
  await press('Delete Pantry');
  await sees('First open My pantry', dialog);
  await press('Cancel', dialog);
  await press('Edit');
  await dialog.getByRole('checkbox').uncheck();
  await press('Save', dialog);
  await sees('Take it out', dialog);
});
