import { once } from 'node:events';
import { expect, onTestFinished, test } from 'vitest';
import { WebSocket } from 'ws';
import { samplesOf } from '../../../../src/audio/read-wav.ts';
import { toIntegers, toSamples } from '../../../../src/audio/wav.ts';
import { FIRST, SECOND, startForBoards, strengthOf, VOICE } from '../../../support/boards.ts';
import { scriptedModel, toolCall } from '../../../support/model.ts';
import { bytesOf, hum } from '../../../support/voice.ts';

test('a woken board takes a spoken turn, hears the track, and interrupts it by voice', async (context) => {
  const { api, user, pair } = await startForBoards(context);
  const board = await pair();
  await board.wake('小冰小冰', hum(1));
  board.say('play the album Pure');
  await board.plays(VOICE);
  await board.plays(FIRST);
  const request = toIntegers(samplesOf(api.heard[0].wav));
  expect([api.heard.length, request.length < 24_000, strengthOf(request, 200, 16_000) > 0.1]).toEqual([1, true, true]);
  expect([board.of('stt').map(({ text }) => text), board.captions()]).toEqual([
    ['play the album Pure'],
    expect.arrayContaining(['Low', expect.stringContaining('Pure')]),
  ]);
  expect(board.of('llm').map(({ emotion }) => emotion)).toEqual(['thinking', 'happy', 'relaxed']);
  expect(await board.card()).toMatchObject({ online: true, state: { playing: { title: 'Low' }, queued: 1 } });
  expect(board.tally.dropped).toBe(0);

  await board.wake();
  await expect.poll(() => board.of('tts').at(-1)).toMatchObject({ state: 'stop' });
  board.say('next');
  await board.plays(SECOND);
  await board.wake();
  board.say('stop');
  await expect.poll(async () => (await board.card()).state.playing).toBe(null);
  await board.is('listening');
  const { calls } = await user.ok('GET', `/v1/activity?device_id=${board.mac}`);
  expect(calls.map(({ name }) => name)).toEqual(['stop_playback', 'next_track', 'play_music']);
});

test('music goes on after a wake word and silence, and stays off after the button', async (context) => {
  const board = await (await startForBoards(context)).pair();
  await board.toggle();
  board.type('play Low');
  await board.plays(FIRST);
  await board.wake();
  await board.is('speaking');
  await board.plays(FIRST);
  await board.toggle();
  await board.is('listening');
  const played = board.frames.length;
  await expect.poll(async () => (await board.card()).state.playing.state).toBe('paused');
  expect([board.state, board.frames.length]).toEqual(['listening', played]);
});

test('with the button held, a pause ends nothing, and the board is idle after the reply', async (context) => {
  const { api, pair } = await startForBoards(context);
  const board = await pair({ language: 'zh-CN' });
  await board.hold();
  api.next.push('一加一等于几');
  board.hear(Int16Array.from([...hum(0.4, 0.2), ...hum(0.4, 1.5)]));
  await expect.poll(() => board.hasHeardAll).toBe(true);
  expect(api.heard).toEqual([]);
  board.release();
  await board.plays(VOICE);
  await board.is('idle');
  expect([api.heard.length, board.captions().join(''), board.tally.dropped]).toEqual([
    1,
    expect.stringMatching(/2|二/),
    0,
  ]);
  // Each sentence is a second long, and none of it may be lost at either end.
  expect(board.frames.filter((frame) => frame[VOICE] > 0.05).length).toBeGreaterThanOrEqual(
    16 * board.captions().length,
  );
});

test('in the realtime mode a command is heard over the music, and talk in the room is not', async (context) => {
  const { api, pair } = await startForBoards(context);
  const board = await pair({ mode: 'realtime' });
  await board.toggle();
  board.say('play the album Pure');
  await board.plays(FIRST);
  board.say('and then she told me all about it');
  await expect.poll(() => api.heard.length).toBe(2);
  await board.plays(FIRST, 10);
  board.say('next');
  await board.plays(SECOND);
  board.say('你好小智，讲讲大象');
  await expect.poll(() => board.of('stt').map(({ text }) => text)).toEqual(['play the album Pure', 'next', '讲讲大象']);
  expect(board.of('tts').filter(({ state }) => state === 'start')).toHaveLength(1);
});

test('a question is answered over music, and noise or a wake word is no request', async (context) => {
  const { api, pair } = await startForBoards(context);
  const board = await pair();
  await board.toggle();
  board.type('你好小智');
  board.say('');
  await expect.poll(() => api.heard.length).toBe(1);
  board.type('play Low');
  await board.plays(FIRST);
  board.type('set a timer');
  await board.is('listening');
  board.say('ten minutes');
  await expect.poll(async () => (await board.card()).state.alarms).toMatchObject([{ seconds: 600 }]);
  await board.plays(FIRST);
  expect(board.of('stt').map(({ text }) => text)).toEqual(['play Low', 'set a timer', 'ten minutes']);
});

test("an abort ends a model's reply, and the board's tools and role are its own", async (context) => {
  const model = await scriptedModel();
  const { user, pair } = await startForBoards(context, { llmUrl: model.url, llmModel: 'scripted' });
  const [board, other] = [await pair(), await pair()];
  await board.run('change_role', { role_prompt: 'You are a pirate.' });
  await Promise.all([board.toggle(), other.connect()]);
  model.next.push(({ tools }) => [toolCall(tools.find(({ function: { name } }) => /lamp/.test(name)).function.name)]);
  model.next.push(['The lamp is on. ', 'And ', new Promise(() => {})]);
  board.type('light the lamp, would you');
  await board.says('The lamp is on.');
  await board.toggle();
  await board.is('listening');
  await expect.poll(() => model.hungUp).toBe(1);
  expect([board.tools.isLampOn, other.tools.isLampOn]).toEqual([true, false]);
  expect(model.asked[0].messages[0].content).toContain('You are a pirate.');
  expect((await (await user.client()).toolNames()).filter((name) => /lamp/.test(name))).toEqual([]);
});

test("the volume is the board's own, and speech lowers the music", async (context) => {
  const { user, pair } = await startForBoards(context);
  const board = await pair();
  await board.toggle();
  await expect.poll(async () => (await board.card()).state.volume).toBe(60);
  board.tools.volume = 30;
  board.type('louder');
  await expect.poll(() => board.tools.volume).toBe(40);
  board.type('play Low');
  await board.plays(FIRST);
  await user.ok('POST', `${board.path}/say`, { text: 'Dinner.' });
  await board.plays(VOICE);
  expect(board.frames.at(-1)[FIRST]).toBeGreaterThan(0.03);
  expect(board.frames.at(-1)[FIRST]).toBeLessThan(0.15);
  await board.plays(FIRST);
});

test('a board that sends PCM gets PCM, no further ahead than it can hold, and may ask for words', async (context) => {
  const { api, pair } = await startForBoards(context);
  const { url, token } = (await (await pair()).check()).websocket;
  const socket = new WebSocket(url.replace('/xiaozhi/v1/', '/v1/ws/'), {
    headers: { Authorization: `Bearer ${token}` },
  });
  onTestFinished(() => socket.terminate());
  const [messages, sound] = [[], []];
  socket.on('message', (data, isBinary) =>
    isBinary ? sound.push(data) : messages.push({ ...JSON.parse(data), at: performance.now() }),
  );
  const send = (message) => socket.send(JSON.stringify(message));
  const stops = () => messages.filter(({ state }) => state === 'stop');
  await once(socket, 'open');
  const audio_params = { format: 'pcm', sample_rate: 16_000, channels: 1, bit_depth: 16, play_buffer_duration: 200 };
  send({ type: 'hello', version: 1, transport: 'websocket', audio_params });
  const askedAt = performance.now();
  send({ type: 'listen', state: 'detect', text: '你好牛牛', text_response: '收到！' });
  await expect.poll(() => sound.length).toBeGreaterThan(0);
  expect(20 * sound.length).toBeLessThan(performance.now() - askedAt + 200);
  await expect.poll(stops).toHaveLength(1);
  expect(messages[0].audio_params).toEqual({ format: 'pcm', sample_rate: 24_000, channels: 1, frame_duration: 20 });
  expect([sound.length, sound[9].length, strengthOf(toSamples(sound[9]), VOICE, 24_000) > 0.5]).toEqual([
    50,
    960,
    true,
  ]);

  api.next.push('what time is it');
  send({ type: 'listen', state: 'start', mode: 'auto' });
  socket.send(bytesOf(hum(0.7, 0.3)));
  await expect.poll(stops).toHaveLength(2);
  expect(messages.filter(({ type }) => type === 'stt')).toMatchObject([{ text: 'what time is it' }]);
});
