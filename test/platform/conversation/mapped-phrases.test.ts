import { expect, test } from 'vitest';
import { house } from '../../support/house.ts';
import { toolServer } from '../../support/upstreams.ts';

async function mapped(phrases) {
  const { user } = await house({ rooms: [] });
  const server = await toolServer('lamp', ['switch']);
  server.tools[0].inputSchema.properties = { level: { type: 'integer' } };
  const instance = await user.subscribe('Lamp', server.url);
  const value_mapping = Object.entries(phrases).map(([text, args]) => ({ content: { text }, arguments: args }));
  await user.ok('PUT', `/v1/mcps/${instance.id}/tool-config`, { tools: [{ name: 'switch', value_mapping }] });
  await user.bind(instance, await user.builtin('linx-player'));
  const callOf = async (said) =>
    (await user.chat(said)).calls.map(({ name, arguments: args }) => (name === 'switch' ? args : name))[0];
  return { user, instance, callOf };
}

test('a phrase forgives plurals, articles and the way a number is written', async () => {
  const { callOf } = await mapped({
    'turn on the kitchen light': { id: 1 },
    'scene 2': { id: 2 },
    打开客厅的灯: { id: 3 },
  });
  const said = [
    'turn on the kitchen lights',
    'Please turn on my kitchen light!',
    'turn on kitchen light',
    'scene two',
    '打开客厅灯',
  ];
  expect(await Promise.all(said.map(callOf))).toEqual([1, 1, 1, 2, 3].map((id) => ({ id })));
});

test.for(['unlock the door', 'lock the doom', 'do not lock the door', 'turn off the kitchen light', 'scene 3'])(
  '"%s" is no small difference',
  async (said) => {
    const { callOf } = await mapped({ 'lock the door': {}, 'turn on the kitchen light': {}, 'scene 2': {} });
    expect(await callOf(said)).toBeUndefined();
  },
);

test.for([
  ['turn on the Desk Lamp, please', { name: 'Desk Lamp', on: true }],
  ['turn on the porch light', { id: 7 }],
  ['set the hall to forty five percent', { level: 45, where: { rooms: ['room hall'] } }],
  ['把台灯调到三十', { name: '台灯', level: 30 }],
  ['turn on the "}{ $& {level}', { name: 'level', on: true }],
  ['turn off the music', 'stop_playback'],
  ['turn on the', undefined],
])('slots take the words of "%s"', async ([said, wanted]) => {
  const { callOf } = await mapped({
    'turn on the {name}': { on: true },
    'turn off the {name}': { on: false },
    'turn on the porch light': { id: 7 },
    'set the {room} to {level} percent': { where: { rooms: ['room {room}'] } },
    '把{name}调到{level}': {},
    '{anything}': {},
  });
  expect(await callOf(said)).toEqual(wanted);
});

test("an argument that waits for a slot is no other caller's default", async () => {
  const { user, instance } = await mapped({ 'turn on the {name}': { target: '{name}', on: true } });
  const { structuredContent } = await user.ok('POST', `/v1/mcps/${instance.id}/toolcall`, { name: 'switch' });
  expect(structuredContent).toEqual({ on: true });
});
