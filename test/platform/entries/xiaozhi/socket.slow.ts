import { once } from 'node:events';
import { expect, onTestFinished, test } from 'vitest';
import { WebSocket } from 'ws';
import { FIRST, startForBoards } from '../../../support/boards.ts';
import { childrenOf } from '../../../support/system.ts';

const HELLO = { type: 'hello', version: 1, transport: 'websocket', audio_params: { format: 'opus' } };
const LISTEN = { type: 'listen', state: 'start', mode: 'realtime' };
/** The shortest Opus packet that lasts 120 ms. */
const LONG_SILENCE = Buffer.from([0x1b, 0x02]);

/** Sends these frames as a board, and gives the close's code and reason. */
async function closeAfter(board, frames, options) {
  const { url, token } = (await board.check()).websocket;
  const socket = new WebSocket(url, { headers: { Authorization: `Bearer ${token}` }, ...options });
  onTestFinished(() => socket.terminate());
  await once(socket, 'open');
  for (const frame of frames)
    socket.send(frame instanceof Buffer || typeof frame === 'string' ? frame : JSON.stringify(frame));
  return (await once(socket, 'close')).join(' ');
}

test('each board that breaks the rules is told why, while another plays on', async (context) => {
  const { pair, addUser, log } = await startForBoards(context);
  const player = await pair();
  await player.toggle();
  player.type('play Low');
  await player.plays(FIRST);
  const silent = closeAfter(await pair(), []);
  const cases = [
    [['{"type":'], /^1007 .*JSON object/],
    [[HELLO, '[]'], /^1007 .*JSON object/],
    [[Buffer.from('sound')], /^1002 the first message must be a hello/],
    [[LISTEN], /^1002 the first message must be a hello/],
    [[{ ...HELLO, transport: 'udp' }], /^1002 hello: transport/],
    [[{ ...HELLO, version: 3 }], /^1002 hello: version/],
    [[{ ...HELLO, audio_params: { format: 'mp3' } }], /^1002 hello: audio_params.format/],
    [[{ ...HELLO, audio_params: { format: 'pcm', sample_rate: 44_100 } }], /^1002 .*16000 Hz/],
    [[HELLO, { type: 'iot' }, { type: 'constructor' }, { ...LISTEN, mode: 'loud' }], /^1002 listen: mode/],
    [[HELLO, { type: 'listen', state: 'detect', text: 'a'.repeat(2001) }], /^1002 listen: text/],
    [[HELLO, LISTEN, Buffer.from([0xff, 0xff, 0xff])], /^1007 an audio frame cannot be decoded/],
    [[HELLO, Buffer.alloc(200_000)], /^1009/],
    [[HELLO, ...Array(7000).fill({ type: 'iot' })], /^1008 the limit is 6000 frames a minute/],
    [[HELLO, ...Array(50).fill(Buffer.alloc(100_000))], /^1008 the limit is 4 MiB a minute/],
    [[HELLO, LISTEN, ...Array(1500).fill(LONG_SILENCE)], /^1008 the limit is 120 seconds of sound/],
  ];
  for (const [at, [frames, close]] of cases.entries())
    expect(await closeAfter(await pair({}, await addUser(`user${at}`)), frames)).toMatch(close);
  expect(await silent).toBe('1008 no hello came in 10 s');
  await player.plays(FIRST);
  expect([player.tally.dropped, log.lines.filter((line) => line.startsWith('error'))]).toEqual([0, []]);
});

test('turns count against the limit on calls', async (context) => {
  const { pair } = await startForBoards(context, { callsPerMinute: 3 });
  const typed = Array(4).fill({ type: 'listen', state: 'detect', text: 'hello' });
  expect(await closeAfter(await pair(), [HELLO, ...typed])).toMatch(/^1008 the limit is 3 calls a minute/);
});

test('a newer socket replaces the older, and unpairing closes it and ends its stream', async (context) => {
  const { user, pair } = await startForBoards(context);
  const board = await pair();
  const older = closeAfter(board, [HELLO]);
  await expect.poll(async () => (await board.card()).online).toBe(true);
  await board.toggle();
  expect(await older).toBe('1000 the board has opened a newer socket');
  board.type('play Low');
  await board.plays(FIRST);
  await user.ok('DELETE', board.path);
  await expect.poll(() => board.closedWith?.reason).toContain('unpaired');
  await expect.poll(() => childrenOf(process.pid, 'ffmpeg')).toEqual([]);
});

test("a token does not serve another board's MAC, or another framing", async (context) => {
  const { url, token } = (await (await (await startForBoards(context)).pair()).check()).websocket;
  const refusal = async (more) =>
    (await once(new WebSocket(url, { headers: { Authorization: `Bearer ${token}`, ...more } }), 'error'))[0].message;
  expect(await refusal({ 'Device-Id': '02:00:00:00:00:01' })).toContain('403');
  expect(await refusal({ 'Protocol-Version': '3' })).toContain('400');
});
