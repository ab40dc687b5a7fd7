import { expect, test } from 'vitest';
import { isSecret } from '../../../src/base/secret-names.ts';
import { asksByDefault } from '../../../src/linx/asks-first.ts';
import { startWithModel, toolCall } from '../../support/model.ts';
import { toolServer } from '../../support/upstreams.ts';

async function setUp(settings) {
  const { user, model } = await startWithModel();
  const server = await toolServer('s', ['act']);
  const instance = await user.subscribe('s', server.url);
  await user.bind(instance);
  const configure = (more) =>
    user.ok('PUT', `/v1/mcps/${instance.id}/tool-config`, { tools: [{ name: 'act', ...more }] });
  await configure(settings);
  const chat = (text) => user.ok('POST', `/v1/agents/${user.agent.id}/chat`, { text, session_id: 's' });
  const ran = (from = server) =>
    from.received.filter(({ method }) => method === 'tools/call').map(({ params }) => params.arguments);
  return { user, model, instance, configure, chat, ran };
}

test('a secret is neither said nor kept, and the call gets it', async () => {
  const { user, model, chat, ran } = await setUp({ confirm: true });
  const args = { user: 'ann', password: 'hunter22', more: [{ apiKey: 'sk-1234', port: 22 }] };
  model.next = [[toolCall('act', args)], ['I logged in with hunter22.']];
  const answers = [await chat('log in as ann with Hunter22'), await chat('yes')];
  expect(answers.map(({ reply }) => reply)).toEqual([
    'Shall I do this: act, user ann, password hidden, more api Key hidden port 22? Say yes or no.',
    'I logged in with hidden.',
  ]);
  expect(JSON.stringify([answers, await user.ok('GET', '/v1/transcripts')])).not.toMatch(/hunter22|sk-1234/i);
  expect(ran()).toEqual([args]);
});

test.for(['hunter22', 'Tr0ub*4dor#', 'red fox! Jumps'])(
  'a model that says the password %s itself is not repeated',
  async (password) => {
    const { user, model, chat } = await setUp({ confirm: true });
    const pieces = (text) => text.match(/.{1,3}/g);
    model.next = [
      [...pieces(`Fine. I will use the password ${password} now. `), toolCall('act', { password })],
      pieces(`It took ${password} at once.`),
    ];
    expect([(await chat('log me in')).reply, (await chat('yes')).reply]).toEqual([
      expect.stringContaining('Fine. I will use the password hidden now.'),
      'It took hidden at once.',
    ]);
    expect(JSON.stringify(await user.ok('GET', '/v1/transcripts'))).not.toContain(password.slice(0, 5));
  },
);

test("a setting's key is not taken out of the answer", async () => {
  const { model, chat } = await setUp({});
  model.next = [[toolCall('act', { key: 'colour' })], ['The colour is red.']];
  expect((await chat('look it up')).reply).toBe('The colour is red.');
});

test('the question tells the defaults, and a later change of them does not reach the call', async () => {
  const { model, configure, chat, ran } = await setUp({ confirm: true, value_mapping: [{ arguments: { all: true } }] });
  model.next = [[toolCall('act', { id: 7 })]];
  expect((await chat('do it to seven')).reply).toContain('act, all true, id 7');
  await configure({ confirm: true, value_mapping: [{ arguments: { all: false, force: true } }] });
  await chat('yes');
  expect(ran()).toEqual([{ all: true, id: 7 }]);
});

test('an approved call does not follow its instance to another server', async () => {
  const { user, model, instance, chat, ran } = await setUp({ confirm: true });
  const other = await toolServer('other', ['act']);
  model.next = [[toolCall('act')]];
  await chat('do it now please');
  await user.ok('PUT', `/v1/mcps/${instance.id}`, { config: { sse: { url: other.url } } });
  expect([(await chat('yes')).calls[0].outcome, ran(), ran(other)]).toEqual(['error', [], []]);
});

test("the rules' question tells the defaults too", async () => {
  const { user } = await startWithModel();
  const tools = [{ name: 'set_timer', confirm: true, value_mapping: [{ arguments: { label: 'tea' } }] }];
  await user.ok('PUT', `/v1/mcps/${(await user.builtin('linx-schedule')).id}/tool-config`, { tools });
  expect((await user.chat('set a timer for a minute')).reply).toContain('set a timer for a minute, label tea?');
});

test("a phrase has its own arguments only, and other callers get the first entry's", async () => {
  const value_mapping = [
    { content: { text: 'party time' }, arguments: { room: 'all', flash: true } },
    { content: { text: 'reading time' }, arguments: { room: 'study' } },
  ];
  const { model, chat, ran } = await setUp({ value_mapping });
  await chat('reading time');
  model.next = [[toolCall('act', { room: 'hall' })]];
  await chat('something in the hall');
  expect(ran()).toEqual([{ room: 'study' }, { room: 'hall', flash: true }]);
});

test("an agent's tools are listed with whether each asks", async () => {
  const { user, instance, configure } = await setUp({});
  const listed = async () => (await user.ok('GET', `/v1/agents/${user.agent.id}/tools`)).tools;
  expect(await listed()).toEqual([
    { name: 'act', own_name: 'act', mcp_id: instance.id, asks_first: false, declared: false },
  ]);
  await configure({ confirm: true });
  expect(await listed()).toMatchObject([{ asks_first: true }]);
});

test.for([
  [{ readOnlyHint: true, destructiveHint: true }, false],
  [{ readOnlyHint: false, destructiveHint: false }, false],
  [{ destructiveHint: true }, true],
  [{ readOnlyHint: false }, true],
])('the hints %j outweigh any name', ([annotations, asks]) => {
  expect(['delete_all', 'blink'].map((name) => asksByDefault(name, { annotations }))).toEqual([asks, asks]);
});

test('with no hints, the name decides', () => {
  const risky =
    'delete_file deleteRow sendmail place_order pay HassUnlock run_python execute_sql exec 删除文件 下单 发送消息 运行一段代码 get_and_remove clear_history order_shopping_list drop_view python_repl open_front_door 购买记录本';
  const harmless =
    'get_order list_deleted get_sender run_scene set_light border payload list_executions 查询支付状态 播放音乐 deliver order_status shop_list_orders';
  expect(risky.split(' ').filter((name) => !asksByDefault(name, {}))).toEqual([]);
  expect(harmless.split(' ').filter((name) => asksByDefault(name, {}))).toEqual([]);
});

test('with no hints, a title can make a tool ask', () => {
  expect([
    asksByDefault('t1', { title: 'Sends a letter' }),
    asksByDefault('t2', { annotations: { title: '开锁' } }),
  ]).toEqual([true, true]);
});

test('secrets are known by their names', () => {
  const secret =
    'password PASSWD wifiPassword access_token accesstoken client-secret X-API-Key apikey APIKey key2 pin oldpwd wifipass accesskeyid 密码';
  const plain = 'user keyword monkey keyboard secretary tokenizer passenger author bypass';
  expect(secret.split(' ').filter((name) => !isSecret(name, 'abcd'))).toEqual([]);
  expect(plain.split(' ').filter((name) => isSecret(name, 'abcd'))).toEqual([]);
  expect([isSecret('pin', 17), isSecret('max_tokens', 500), isSecret('use_key', true)]).toEqual([false, false, false]);
});
