import { expect, onTestFinished, test, vi } from 'vitest';
import { Conversation } from '../../../src/speaker/conversation.ts';
import { play, toneServer } from '../../support/audio.ts';
import { deviceWithEcho, startDevice } from '../../support/device.ts';
import { closedPort, serve } from '../../support/http.ts';
import { SILENCE, scriptedServer } from '../../support/scripted-server.ts';
import { stockServer } from '../../support/sdk-peers.ts';

test("the device works with no platform, against a third party's server", async () => {
  const { url } = await toneServer();
  const envelope = { code: 0, message: '', funcs: [play(`${url}/夜上海.mp3`, '夜上海')] };
  const server = await stockServer((mcp) =>
    mcp.registerTool('播放音乐', {}, () => ({
      content: [{ type: 'text', text: JSON.stringify(envelope, null, 2) }],
      structuredContent: envelope,
    })),
  );
  const { device, named } = await startDevice({
    url: server.url,
    deviceId: 'AA:BB:CC:00:11:22',
    header: ['X-Api-Key: k', 'X-Two: 2'],
  });

  expect(await device.calls.tools()).toMatchObject([{ name: '播放音乐' }]);
  await device.call('播放音乐', {});
  expect(named('play.started')).toMatchObject([{ title: '夜上海', device_id: 'AA:BB:CC:00:11:22' }]);
  expect(named('say')).toEqual([]);
  await expect(device.ask('hello')).rejects.toThrow('This server has no linx_chat tool');

  expect(new Set(server.requests.map(({ method }) => method))).toEqual(new Set(['GET', 'POST']));
  for (const { headers } of server.requests) {
    expect(headers).toMatchObject({
      'x-linx-device-id': 'AA:BB:CC:00:11:22',
      'x-linx-session-id': device.status().session_id,
      'x-api-key': 'k',
      'x-two': '2',
    });
    expect(headers.authorization).toBeUndefined();
  }
});

test('music goes on, and can be stopped, while the link is down', async () => {
  const { url } = await toneServer();
  const { run, server, device, wait, log } = await deviceWithEcho({ mockTrackSeconds: 1 });
  await run(...Array.from({ length: 60 }, (_, n) => play(`${url}/${n}`)));
  await server.stop();
  const down = await wait('link.down', { reason: 'unreachable' });
  await wait('play.started', {}, down.seq);
  await expect(run()).rejects.toThrow('cannot reach');
  await device.ask('Stop!');
  expect(device.status()).toMatchObject({ link: 'down', playing: null });

  await server.start();
  await wait('link.up', {}, down.seq);
  expect(log.lines.filter((line) => line.includes('cannot reach'))).toHaveLength(1);
  expect(server.received.map(({ method }) => method)).not.toContain('notifications/linx/state');
});

test('a server that is not there yet is reported with the fix', async () => {
  const { wait, device } = await startDevice({ url: `http://127.0.0.1:${await closedPort()}/mcp` }, { linked: false });
  await wait('link.down');
  expect(device.status().link_error).toMatch(/cannot reach .*ECONNREFUSED.*Check --url/);
});

test('a session that the server forgot is not blamed on the URL', async () => {
  const server = await scriptedServer();
  const { device, log } = await startDevice({ url: server.url });
  server.streams.clear();
  await device.call('anything', {}).catch(() => {});
  await expect.poll(() => log.lines.join()).toContain('HTTP 404');
  expect(log.lines.join()).not.toContain('Check --url');
});

test('the status has the latest fault, even one that the log has told before', async () => {
  let status = 500;
  const { url } = await serve((_request, response) => response.writeHead(status).end());
  const { device, named } = await startDevice({ url: `${url}/mcp` }, { linked: false });
  for (status of [500, 404, 500]) await expect.poll(() => device.status().link_error).toContain(`HTTP ${status}`);
  expect(named('link.down')).toHaveLength(2);
});

test('an answer that arrives after a stop starts nothing', async () => {
  const { url } = await toneServer();
  let answer = () => {};
  const slow = (_params, { id, stream }) => {
    answer = () => stream.send({ id, result: { structuredContent: { funcs: [play(url)] } } });
    return SILENCE;
  };
  const server = await scriptedServer({ methods: { 'tools/call': slow, 'tools/list': () => ({ tools: [] }) } });
  const { device } = await startDevice({ url: server.url });
  const outcome = device.call('slow', {}).catch((error) => error.message);
  await expect.poll(() => server.count('tools/call')).toBe(1);
  device.stop();
  answer();
  await device.calls.tools();
  expect(await outcome).toContain('cancelled');
  expect(device.status().playing).toBeNull();
});

test('a conversation gets a new id at the first turn after 120 s of quiet', async () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const conversation = new Conversation();
  const turn = (takesMs = 0) =>
    conversation.turn(async () => {
      vi.advanceTimersByTime(takesMs);
      return conversation.id;
    });
  const first = await turn(200_000);
  vi.advanceTimersByTime(119_000);
  vi.setSystemTime(Date.now() + 30 * 86_400_000);
  expect(await turn()).toBe(first);
  vi.advanceTimersByTime(120_000);
  expect(conversation.id).toBe(first);
  expect(await turn()).not.toBe(first);
});
