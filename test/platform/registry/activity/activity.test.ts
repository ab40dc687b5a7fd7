import { expect, onTestFinished, test, vi } from 'vitest';
import { Journal } from '../../../../platform/db/journal.ts';
import { openDatabase } from '../../../../platform/db/open.ts';
import { Accounts } from '../../../../platform/registry/accounts/accounts.ts';
import { ActivityLog } from '../../../../platform/registry/activity/log.ts';
import { apiClient, musicFolder, startPlatform } from '../../../support/platform.ts';
import { recordingLog, tempDir } from '../../../support/system.ts';
import { startGateway, toolServer } from '../../../support/upstreams.ts';

test('each call is logged with who, what and how it ended, and with no keys', async () => {
  const { user, close, dataDir } = await startGateway();
  const upstream = await toolServer('a', ['ok', 'bad'], {
    capabilities: { tools: {}, resources: {} },
    methods: {
      'tools/call': ({ name }) => ({ content: [{ type: 'text', text: 'secret' }], isError: name === 'bad' }),
      'resources/templates/list': () => ({ resourceTemplates: [{ name: 'a', uriTemplate: 'db://{rest}' }] }),
    },
  });
  const instance = await user.subscribe('Notes', upstream.url);
  await user.bind(instance);
  const { device } = await user.speaker('kitchen');
  for (const name of ['ok', 'bad']) await device.call(name, { password: 'secret' });
  await (await user.client()).readResource({ uri: 'db://ann:secret@notes/1?key=secret' }).catch(() => {});
  await upstream.stop();
  await device.call('ok', {}).catch(() => {});
  await close();

  const again = apiClient((await startPlatform({ dataDir })).url, user.token);
  const first = await again.ok('GET', '/v1/activity?page_size=3');
  const second = await again.ok('GET', `/v1/activity?page_size=3&cursor=${first.next_cursor}`);
  const who = {
    agent_id: user.agent.id,
    device_id: 'kitchen',
    session_id: device.status().session_id,
    mcp_id: instance.id,
  };
  expect([first.calls, second]).toMatchObject([
    [
      { outcome: 'failed' },
      { method: 'resources/read', name: 'db://notes/1', outcome: 'error' },
      { name: 'bad', outcome: 'error' },
    ],
    {
      calls: [
        { ...who, mcp_name: 'Notes', method: 'tools/call', name: 'ok', outcome: 'ok', duration_ms: expect.any(Number) },
      ],
      next_cursor: null,
    },
  ]);
  expect(JSON.stringify([first, second])).not.toContain('secret');
  expect((await again.ok('GET', '/v1/activity?device_id=KITCHEN&outcome=error')).calls).toMatchObject([
    { name: 'bad' },
  ]);
});

async function openLog(days) {
  const db = await openDatabase(tempDir());
  const log = recordingLog();
  const activity = new Journal(db, 'activity', days, log);
  onTestFinished(() => activity.close().then(() => db.destroy()));
  const { id } = await new Accounts(db).add({ name: 'ann', admin: false });
  const caller = { accountId: id, agentId: 'a', deviceId: 'd', sessionId: 's' };
  const record = (name) =>
    new ActivityLog(activity).begin({ caller, spec: { id: 'i', name: 'n' }, method: 'tools/call', params: { name } })(
      'ok',
    );
  const names = async (size = 10, before) => (await activity.page(id, {}, size, before)).rows.map(({ name }) => name);
  return { db, log, activity, record, names };
}

test('rows go after their days, and past 100,000 for an account', async () => {
  const { db, activity, record, names } = await openLog(30);
  vi.useFakeTimers({ toFake: ['Date'] });
  onTestFinished(() => void vi.useRealTimers());
  record('old');
  vi.setSystemTime(Date.now() + 31 * 86_400_000);
  record('new');
  expect([await names(), await db.selectFrom('activity').select('name').execute()]).toMatchObject([
    ['new'],
    { length: 2 },
  ]);
  await activity.prune(Date.now());
  expect(await db.selectFrom('activity').select('name').execute()).toEqual([{ name: 'new' }]);
  for (let n = 0; n < 100_000; n++) record(String(n));
  expect(await names(10, 5)).toEqual(['1', '0', 'new']);
  await activity.prune();
  expect(await names(10, 5)).toEqual(['1', '0']);
});

test('0 days keeps nothing, and a log that cannot be written is told once', async () => {
  const off = await openLog(0);
  off.record('a');
  expect(await off.names()).toEqual([]);

  const { db, log, activity, record } = await openLog(30);
  await db.schema.dropTable('activity').execute();
  for (const name of ['a', 'b']) {
    record(name);
    await activity.close();
  }
  expect(log.lines).toEqual([expect.stringContaining('The activity log cannot be written')]);
});

test("a tool's error is kept without the keys and arguments that it repeats", async () => {
  const { user } = await startGateway();
  const text = 'key sk-12345678 may not read "my diary"';
  const upstream = await toolServer('a', ['read'], {
    methods: { 'tools/call': () => ({ content: [{ type: 'text', text }], isError: true }) },
  });
  const instance = await user.subscribe('Notes', { url: upstream.url, params: { api_key: 'sk-12345678' } });
  await user.ok('POST', `/v1/mcps/${instance.id}/toolcall`, {
    name: 'read',
    arguments: { note: { title: 'my diary' } },
  });
  await expect
    .poll(async () => (await user.ok('GET', '/v1/activity')).calls)
    .toMatchObject([{ detail: 'key *** may not read "***"' }]);
});

test("so is a built-in tool's, in either language", async () => {
  const user = await (await startPlatform({ musicDir: musicFolder() })).addUser('ann');
  await user.ok('POST', '/v1/music/rescan');
  for (const text of ['play Nowhere', '播放秘密']) await user.chat(text);
  const details = async () => (await user.ok('GET', '/v1/activity')).calls.map(({ detail }) => detail);
  await expect
    .poll(details)
    .toEqual([expect.stringMatching(/曲库.*\*\*\*/), 'I could not find *** in the music library.']);
});
