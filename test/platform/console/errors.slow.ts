// Each cause is worded in the user's language, at its field, with its fix.
import { expect, test } from 'vitest';
import { signedIn } from '../../support/browser.ts';
import { closedPort, serve } from '../../support/http.ts';
import { gate, scriptedModel, toolCall } from '../../support/model.ts';
import { openMeteo } from '../../support/outside.ts';
import { startPlatform } from '../../support/platform.ts';
import { startGateway, toolServer } from '../../support/upstreams.ts';

const answering = async (status) =>
  `${(await serve((_request, response) => response.writeHead(status).end())).url}/mcp`;

test('in Chinese, each fault of a server is named, with no English', async (context) => {
  const started = await startPlatform();
  const ann = await started.addUser('ann', true);
  const { page, dialog, open, press, fill, sees } = await signedIn(context, started, ann, 'services', {
    locale: 'zh-CN',
  });
  const alertFor = async (fields, words) => {
    await fill(fields, dialog);
    await press('测试并添加');
    await sees(words, dialog);
    return dialog.getByRole('alert').innerText();
  };
  await press('通过网址添加服务器');
  const alerts = [
    await alertFor({ 名称: '', 网址: 'x' }, '请填写此项'),
    await alertFor({ 名称: '   ', 网址: 'https://example.com' }, '请填写此项'),
    await alertFor({ 名称: '车库', 网址: await answering(401) }, '拒绝了密钥'),
    await alertFor({ 网址: await answering(404) }, '找不到这个路径'),
    await alertFor({ 网址: `http://127.0.0.1:${await closedPort()}/mcp` }, '连接被拒绝'),
  ];
  expect(await dialog.getByLabel('网址', { exact: true }).getAttribute('aria-invalid')).toBe('true');

  await ann.speaker('kitchen');
  await open('speakers');
  await press('检查音箱');
  await sees('令牌', dialog);
  const findings = await dialog.getByRole('list').innerText();
  expect([...alerts, findings.replace(/Node|mpv|espeak/g, '')].join()).not.toMatch(/[a-z]{3}/i);

  await press('关闭', dialog);
  await open('store');
  await page.getByRole('searchbox').fill('天气');
  await page.getByRole('heading', { name: 'Exa' }).waitFor({ state: 'detached' });
  await page.getByRole('heading', { name: '天气' }).waitFor();
});

test('a town and a phrase are checked at once, and Activity tells why a call failed', async (context) => {
  const started = await startGateway({ weatherUrl: (await openMeteo()).url });
  const { user } = started;
  const lamp = await toolServer('lamp', ['on', 'off']);
  const instance = await user.subscribe('Lamp', lamp.url);
  await user.bind(instance);
  const tools = [{ name: 'off', value_mapping: [{ content: { text: 'Good night' } }] }];
  await user.ok('PUT', `/v1/mcps/${instance.id}/tool-config`, { tools });
  const { page, open, press, fill, sees } = await signedIn(context, started, user, `agents/${user.agent.id}/settings`);
  await fill({ 'Home town': 'Nowhereville' });
  await press('Save');
  await sees('No town has that name');
  expect((await user.ok('GET', `/v1/agents/${user.agent.id}`)).home).toBe('');
  await fill({ 'Home town': 'paris' });
  await press('Save');
  await sees('The weather is for Paris, France');

  await open(`services/${instance.id}`);
  await page.locator('summary', { hasText: /^on/ }).click();
  await press('Add to Phrases');
  await fill({ Phrase: 'good night!' });
  await press('Save');
  await sees('"good night!" already runs off');
  await press('Discard changes');

  await lamp.stop();
  await user.chat('good night');
  await open('activity');
  await sees(/Lamp · Home · .*connection was refused/);
  await open('services');
  await sees('Nothing connected yet');
});

test("a model's test tries what is typed, can be cancelled, and keeps a private address from a user", async (context) => {
  const [started, model] = [await startPlatform(), await scriptedModel()];
  const ann = await started.addUser('ann', true);
  const { page, press, fill, sees } = await signedIn(context, started, ann, 'settings');
  const chat = page.locator('section', { has: page.getByRole('heading', { name: 'Chat', exact: true }) });
  await fill({ 'API URL': model.url, Model: 'typed' }, chat);
  model.next = [[gate()], [toolCall('get_time')], ['It is noon.']];
  await press('Test', chat);
  await expect.poll(() => model.asked.length).toBe(1);
  await press('Cancel the test', chat);
  await expect.poll(() => model.hungUp).toBe(1);
  await press('Test', chat);
  await sees(/It is noon\..*It called get_time/, chat);
  expect([model.asked[2].model, (await ann.ok('GET', '/v1/models')).llm.by]).toEqual(['typed', null]);

  const bob = await started.addUser('bob');
  const his = await signedIn(context, started, bob, `agents/${bob.agent.id}/settings`);
  await his.fill({ 'API URL': model.url, Model: 'typed' });
  await his.press('Test');
  await his.sees('That is a private address');
  expect(model.asked).toHaveLength(3);
});
