import { expect, test } from 'vitest';
import { startPlatform } from '../../../support/platform.ts';
import { rawClient } from '../../../support/raw-client.ts';

async function house() {
  const { addUser, mcpUrl } = await startPlatform();
  const [ann, bob] = [await addUser('ann'), await addUser('bob')];
  const rooms = {
    study: await ann.speaker('study'),
    kitchen: await ann.speaker('k', { url: mcpUrl.replace('127.0.0.1', 'localhost') }),
    neighbour: await bob.speaker('k'),
  };
  await ann.ok('PUT', '/v1/devices/k', { name: 'Kitchen' });
  await ann.pair('attic');
  return { ann, ...rooms, heard: (room) => rooms[room].named('say').map(({ text }) => text) };
}

test("a message reaches one speaker or all, and no other account's", async () => {
  const { ann, study, heard } = await house();
  expect(await study.ask('tell the kitchen that tea is ready')).toBe('Done on Kitchen.');
  expect(await study.ask('announce Dinner!')).toBe('Dinner Done on Kitchen. I could not reach attic.');
  expect(await study.ask('tell the attic to come down')).toBe('I could not reach attic.');
  expect(await study.ask('tell me a joke')).toContain('needs a chat model');
  await ann.ok('PUT', '/v1/devices/k', { name: '厨房' });
  expect(await study.ask('告诉厨房该吃饭了')).toBe('已发送到厨房。');
  expect([heard('kitchen'), heard('neighbour')]).toEqual([['tea is ready', 'Dinner', '该吃饭了'], []]);
});

test('music plays on another speaker, or on all, each at the address that it knows', async () => {
  const { study, kitchen, neighbour } = await house();
  await study.ask('play 夜上海 in the kitchen');
  expect([(await kitchen.wait('play.started')).url, study.device.status().playing]).toEqual([
    expect.stringMatching(/^http:\/\/localhost:/),
    null,
  ]);
  const titles = () => [study, kitchen, neighbour].map(({ device }) => device.status().playing?.title);
  await study.ask('play morning bells everywhere');
  expect(titles()).toEqual(['Morning Bells', 'Morning Bells', undefined]);
  await study.ask('stop the music everywhere');
  expect(titles()).toEqual([undefined, undefined, undefined]);
});

test('an announcement with no words asks for them', async () => {
  const client = await (await house()).ann.client();
  const answerTo = async (args) => (await client.callTool({ name: 'announce', arguments: args })).content[0].text;
  for (const args of [{}, { speaker: 'Kitchen', text: ' ' }, { addressed: 'Kitchen' }])
    expect(await answerTo(args)).toBe('What shall I announce?');
  expect(await answerTo({ addressed: 'Cellar hello' })).toBe('You have no speaker called Cellar hello.');
});

test('a speaker that skipped the func is not said to have done it', async () => {
  const { addUser, mcpUrl } = await startPlatform();
  const ann = await addUser('ann');
  const attic = await rawClient(mcpUrl, (await ann.pair('attic')).token);
  await attic.handshake({ experimental: { linx: {} } });
  await attic.post({ method: 'notifications/initialized' });
  const answer = (await ann.client()).callTool({ name: 'stop_on_speaker', arguments: { speaker: 'attic' } });
  const push = () => attic.messages.find(({ method }) => method === 'linx/push');
  await expect.poll(push).toBeDefined();
  await attic.post({ id: push().id, result: { funcs: [{ name: 'linx_stop', status: 'skipped' }], said: [] } });
  expect(await answer).toMatchObject({ isError: true, content: [{ text: 'attic could not do that.' }] });
});
