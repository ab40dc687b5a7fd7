import { expect, test } from 'vitest';
import { startPlatform } from '../../support/platform.ts';

async function setUp() {
  const { addUser } = await startPlatform();
  const user = await addUser('ann');
  return {
    addUser,
    user,
    say: async (text) => (await user.ok('POST', `/v1/agents/${user.agent.id}/chat`, { text })).reply,
    kept: async (whose = user) => (await whose.ok('GET', '/v1/memories')).memories.map(({ text }) => text),
  };
}

test.for([
  ['remember that the spare key is in the shed', 'what did I tell you about the key', 'forget about the key', 'shed'],
  ['记住备用钥匙在车库里', '你还记得备用钥匙在哪里吗', '删除关于备用钥匙的记忆', '车库'],
])('"%s" is kept, told back and forgotten', async ([tell, ask, forget, place]) => {
  const { say, kept } = await setUp();
  await say(tell);
  expect(await kept()).toEqual([expect.stringContaining(place)]);
  expect(await say(ask)).toContain(place);
  await say(forget);
  expect(await kept()).toEqual([]);
});

test('a memory that was forgotten by mistake comes back with "undo"', async () => {
  const { user, kept } = await setUp();
  const { ask } = await user.speaker();
  for (const said of ['remember that the cat is called Tom', 'forget about the cat']) await ask(said);
  expect(await kept()).toEqual([]);
  await ask('undo');
  expect(await kept()).toEqual([expect.stringContaining('Tom')]);
});

test("another account neither reads nor erases an account's memories", async () => {
  const { addUser, user, kept } = await setUp();
  const other = await addUser('bob');
  await user.ok('POST', '/v1/memories', { text: 'The cat is called Tom' });
  expect(await kept(other)).toEqual([]);
  await other.ok('POST', '/v1/memories/clear');
  expect(await kept()).toEqual(['The cat is called Tom']);
  await user.ok('POST', '/v1/memories/clear');
  expect(await kept()).toEqual([]);
});
