import { expect, test } from 'vitest';
import { expectTalk, house } from '../../../support/house.ts';

test('lists are read, changed and cleared apart', async () => {
  await expectTalk(
    await house(),
    `add milk and eggs to my shopping list → I put "milk" and "eggs" on your shopping list.
    add call the plumber to my to-do list → I put "call the plumber" on your to-do list.
    cross off the egg → I took "eggs" off your shopping list.
    what's on my list → …On your shopping list: milk.…
    购物清单里有什么 → 购物清单里有：milk。
    clear my grocery list → Shall I…
    yes → Your shopping list is empty.
    what's on my to-do list → On your to-do list: call the plumber.`,
  );
});

test.for([
  ['add bread, some jam and tea to the shopping list', ['bread', 'jam', 'tea']],
  ['add mac and cheese and fish and chips to the shopping list', ['mac and cheese', 'fish and chips']],
  ['add milk and eggs to my list', ['milk', 'eggs']],
  ['add call mum and dad to my to-do list', ['call mum and dad']],
  ['把牛奶、鸡蛋和面包加到购物清单', ['牛奶', '鸡蛋', '面包']],
  ['把和牛加到购物清单', ['和牛']],
  ['把和老王开会加到待办', ['和老王开会']],
])('"%s" makes the items %j', async ([said, items]) => {
  const { user } = await house({ rooms: [] });
  await user.chat(said);
  expect((await user.ok('GET', '/v1/lists')).lists[0].items.map(({ text }) => text)).toEqual(items);
});

test('a list of any name is made, named and deleted', async () => {
  await expectTalk(
    await house(),
    `create a list → What shall I call it?
    camping → I started your camping list.
    add pegs to the camping list → I put "pegs" on your camping list.
    what lists do I have → You have your camping list, with 1 on it.
    read my fishing list → You have no list called fishing.
    delete the camping list → Shall I…
    yes → I deleted your camping list.`,
  );
});

test('where several items or lists may be meant, it asks which', async () => {
  await expectTalk(
    await house(),
    `add tea to my shopping list → …
    add tea and pegs to my camping list → …
    cross off tea → Which one: …?
    camping → I took "tea" off your camping list.
    clear my list → Shall I…
    yes → Which one: …?
    the shopping list → Your shopping list is empty.
    read my list → On your camping list: pegs.`,
  );
});

test('a ticked item is not read aloud, and loses its tick when it is added again', async () => {
  const home = await house();
  const { id, items } = await home.user.ok('POST', '/v1/lists', { name: 'Groceries', items: ['tea', 'jam'] });
  await home.user.ok('PUT', `/v1/lists/${id}/items/${items[0].id}`, { done: true });
  await expectTalk(
    home,
    `read my shopping list → On your shopping list: jam.
    add Tea to my shopping list → …
    read my shopping list → On your shopping list: tea; jam.`,
  );
});

test('two names for the same list are refused', async () => {
  const { user } = await house({ rooms: [] });
  await user.ok('POST', '/v1/lists', { name: 'Shopping' });
  expect(await user.send('POST', '/v1/lists', { name: '购物清单' })).toMatchObject({
    status: 409,
    msg: 'existing list',
  });
});
