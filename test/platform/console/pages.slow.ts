import { expect, test } from 'vitest';
import { NARROW, signedIn, WIDE } from '../../support/browser.ts';
import { closedPort } from '../../support/http.ts';
import { scriptedModel, toolCall } from '../../support/model.ts';
import { fileServer, rss } from '../../support/outside.ts';
import { musicFolder, startPlatform } from '../../support/platform.ts';
import { socketServer } from '../../support/sockets.ts';
import { toolServer } from '../../support/upstreams.ts';
import { scriptedAudioApi } from '../../support/voice.ts';

const LONG = { timeout: 240_000 };

/** A home that has one of everything. */
async function home() {
  const started = await startPlatform({ musicDir: musicFolder() });
  const ann = await started.addUser('ann', true);
  await ann.ok('POST', '/v1/music/rescan');
  const kitchen = await ann.speaker('kitchen', { mockTrackSeconds: 3600 });
  await ann.ok('PUT', '/v1/devices/kitchen', { name: 'Kitchen' });
  await ann.ok('POST', '/v1/devices', { device_id: 'b8:27:eb:12:34:56', name: 'Bedroom', agent_id: ann.agent.id });
  for (const text of [
    '播放周璇的歌',
    'wake me at seven on weekdays',
    'be a pirate',
    'add Yesterday to my favourites',
    'add oat milk and eggs to my shopping list',
    'add call the plumber to my to-do list',
    'play Nowhere',
    'set a timer for ten minutes',
    'remember that the spare key is in the shed',
    'make it cosy in here',
  ])
    await kitchen.ask(text);
  await ann.ok('POST', '/v1/music/radios', { name: 'Jazz', url: 'http://127.0.0.1:1/jazz.mp3' });
  await ann.ok('POST', '/v1/feeds', { name: 'World', url: (await fileServer({ '/': rss([]) })).url });
  await ann.ok('POST', '/v1/groups', { name: 'Upstairs', device_ids: ['kitchen', 'b8:27:eb:12:34:56'] });
  await socketServer(await ann.endpoint(), 'lamp', ['turn_on']);
  return { ...started, ann, kitchen };
}

// SCREENSHOTS=folder keeps a picture of each page.
test.for([
  ['en-GB', 'light', WIDE],
  ['zh-CN', 'dark', NARROW],
  ...(process.env.SCREENSHOTS
    ? [
        ['zh-CN', 'dark', WIDE],
        ['en-GB', 'light', NARROW],
      ]
    : []),
])('every page is accessible, and fits: %s, %s, %j', LONG, async ([locale, colorScheme, viewport], context) => {
  const started = await home();
  const { ann } = started;
  const [agent, roles, music] = [
    ann.agent.id,
    (await ann.builtin('linx-roles')).id,
    (await ann.builtin('linx-music')).id,
  ];
  const broken = await ann.subscribe('Garage door', `http://127.0.0.1:${await closedPort()}/mcp`);
  await ann.send('GET', `/v1/mcps/${broken.id}/tools`);
  const [playlist] = (await ann.ok('GET', '/v1/music/playlists')).playlists;
  const paths = [
    ...[
      'speakers',
      'lists',
      'alarms',
      'alarms/routines',
      'more',
      'agents',
      'store',
      'store/home-assistant',
      'services',
      'services/local',
      'services/own',
      'account',
    ],
    ...['playground', 'services', 'memory', 'settings', 'clients'].map((tab) => `agents/${agent}/${tab}`),
    ...[`${music}/tools`, `${music}/resources`, `${roles}/prompts`, `${broken.id}/settings`].map(
      (rest) => `services/${rest}`,
    ),
    ...['tracks', 'albums', 'playlists', `playlists/${playlist.id}`, 'radio', 'feeds'].map((tab) => `music/${tab}`),
    ...[
      'activity',
      'activity/conversations',
      'activity/unmet',
      ...['models', 'home', 'usage', 'users'].map((tab) => `settings/${tab}`),
    ],
  ];
  const { page, open, faults, errors } = await signedIn(context, started, ann, 'account', {
    locale,
    colorScheme,
    viewport,
  });
  const found = [];
  for (const [index, path] of paths.entries()) {
    await open(path);
    await page.locator('main :is(.card, .empty)').first().waitFor();
    await page.waitForFunction(() => !document.querySelector('.loading'));
    if (/tools|prompts/.test(path)) await page.locator('summary').first().click();
    found.push(...(await faults()));
    const picture = `${process.env.SCREENSHOTS}/${locale}-${viewport.width}-${String(index).padStart(2, '0')}.png`;
    if (process.env.SCREENSHOTS) await page.screenshot({ path: picture, fullPage: true });
  }
  expect({ found, errors }).toEqual({ found: [], errors: [] });
});

test('an admin sets the models, and the playground hears, asks first, and speaks', LONG, async (context) => {
  const [started, model, audio] = [await startPlatform(), await scriptedModel(), await scriptedAudioApi()];
  const [ann, door] = [await started.addUser('ann', true), await toolServer('door', ['unlock'])];
  door.tools[0].annotations = { destructiveHint: true };
  const { page, dialog, open, press, fill, sees, faults } = await signedIn(context, started, ann, 'settings');
  const apis = [
    ['Chat', model.url, 'Fine.'],
    ['Speech recognition', audio.asr.asrUrl, 'Testing'],
    ['Voice', audio.tts.ttsUrl, 'Hello, what time'],
  ];
  audio.next = ['Testing', 'Unlock the door'];
  for (const [name, url, answer] of apis) {
    const section = page.locator('section', { has: page.getByRole('heading', { name, exact: true }) });
    await fill({ 'API URL': url, Model: 'm' }, section);
    await press('Save', section);
    await section.getByText('Not saved yet').waitFor({ state: 'detached' });
    await press('Test', section);
    await sees(answer, section);
  }

  await open('services');
  await press('Add a server by URL');
  await fill({ Name: 'Door', URL: `http://127.0.0.1:${await closedPort()}/mcp` }, dialog);
  await press('Test and add');
  await sees(/connection was refused.*ECONNREFUSED/, dialog);
  expect((await ann.ok('GET', '/v1/mcp-store/servers')).total).toBe(0);
  await fill({ URL: door.url }, dialog);
  await press('Test and add');
  await sees('Asks first');

  await open(`agents/${ann.agent.id}`);
  model.next = [[toolCall('unlock', { side: 'front' })], ['It is open.']];
  await press('Talk');
  await page.getByRole('button', { name: 'Stop and send' }).waitFor();
  await page.waitForTimeout(700);
  await press('Stop and send');
  await sees('Unlock the door');
  await sees('"side": "front"');
  const calls = async () => (await ann.ok('GET', '/v1/activity')).calls.map(({ name }) => name);
  expect([await calls(), await faults(), audio.heard.at(-1).wav.readUInt32LE(24)]).toEqual([[], [], 16_000]);
  if (process.env.SCREENSHOTS) await page.screenshot({ path: `${process.env.SCREENSHOTS}/approval.png` });
  await press('Approve');
  await sees('It is open.');
  expect(await calls()).toEqual(['unlock']);
  await expect.poll(() => audio.said.at(-1).input).toBe('It is open.');

  await open(`services/${(await ann.ok('GET', '/v1/mcps')).mcps.at(-1).id}/settings`);
  await page.getByRole('checkbox', { checked: true }).waitFor();
  await press('Unsubscribe');
  await press('Unsubscribe', dialog);
  await sees(/^Subscribed$/);
  expect((await ann.ok('GET', '/v1/mcp-store/servers')).total).toBe(0);
});

test(
  'music is found and played, keys and users come and go, and an ended session asks to sign in',
  LONG,
  async (context) => {
    const started = await home();
    const { ann, kitchen } = started;
    const { page, dialog, open, press, fill, sees } = await signedIn(context, started, ann, 'music');
    await fill({ 'Title, artist or album': 'beetles' });
    await sees('2 tracks');
    await press('Play Yesterday');
    await kitchen.wait('play.started', { title: 'Yesterday' });
    await press('Add Help! to a playlist');
    await fill({ 'Or a new playlist': 'Road' }, dialog);
    await press('Create', dialog);
    await sees('Added to Road');
    await open('music/playlists');
    await press('Play Road');
    await kitchen.wait('play.started', { title: 'Help!' });

    await open('speakers');
    await fill({ 'Words to announce': 'Dinner!' });
    await press('Announce');
    await kitchen.wait('say', { text: 'Dinner!' });
    await press('Check it');
    await sees('it is linked as kitchen', dialog);
    await page.keyboard.press('Escape');
    await page.getByRole('button', { name: 'Cancel this alarm' }).first().click();
    await kitchen.wait('alarm.cancelled');

    await open('account');
    await fill({ 'What it is for': 'cron' });
    await press('Make a key');
    const headers = { Authorization: `Bearer ${await page.locator('pre').textContent()}` };
    const status = async () => (await fetch(`${started.url}/v1/agents`, { headers })).status;
    expect(await status()).toBe(200);
    await press('Revoke cron');
    await press('Revoke', dialog);
    await expect.poll(status).toBe(401);

    await open('settings/users');
    await press('Add a user');
    await fill({ Name: 'bob', Password: 'bob-password' }, dialog);
    await press('Add', dialog);
    await press('Edit bob');
    await dialog.getByRole('checkbox', { name: /^Disabled/ }).check();
    await press('Save', dialog);
    await dialog.waitFor({ state: 'detached' });
    await sees('Disabled');

    await started.platform.accounts.update(ann.id, { password: 'from elsewhere' });
    await open('speakers');
    await fill({ Name: 'bob', Password: 'bob-password' });
    await press('Sign in');
    await sees('This account is disabled');
  },
);
