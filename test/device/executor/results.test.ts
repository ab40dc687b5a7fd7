import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { play, toneServer, toneWav } from '../../support/audio.ts';
import { deviceWithEcho } from '../../support/device.ts';
import { tempDir } from '../../support/system.ts';

const text = (words) => ({ type: 'text', text: words });
const func = (name, args = {}) => ({ name, arguments: args });

describe('funcs', () => {
  test('five plays are queued in order', async () => {
    const { url } = await toneServer();
    const { run, wait, named } = await deviceWithEcho({ mockTrackSeconds: 0.01 });
    const titles = ['1', '2', '3', '4', '5'];
    await run(...titles.map((title) => play(`${url}/${title}`, title)));
    await wait('play.ended', { title: '5' });
    expect(named('play.started').map(({ title }) => title)).toEqual(titles);
    expect(named('play.ended').map(({ reason }) => reason)).toEqual(titles.map(() => 'finished'));
  });

  test("a later result's first play replaces the queue", async () => {
    const { url } = await toneServer();
    const { run, device, named } = await deviceWithEcho();
    await run(play(`${url}/a`, 'a'), play(`${url}/b`, 'b'));
    await run(play(`${url}/c`, 'c'));
    expect(device.status()).toMatchObject({ playing: { title: 'c', state: 'playing' }, queued: 0 });
    expect(named('play.ended')).toMatchObject([{ title: 'a', reason: 'stopped' }]);
  });

  test('a play and a role both run, despite extra keys', async () => {
    const { url } = await toneServer();
    const { run, device, named } = await deviceWithEcho();
    await run(
      { name: 'linx_play', id: 7, arguments: { audio_url: url, cover: 'x' } },
      func('change_role', { role_prompt: '你是海盗', voice: 2 }),
    );
    expect(device.status()).toMatchObject({ playing: { url, title: '' }, role_prompt: '你是海盗' });
    expect(named('func.skipped')).toEqual([]);
  });

  test('bad funcs are skipped and reported, and the rest run', async () => {
    const { run, device, named } = await deviceWithEcho();
    const urls = ['file:///etc/passwd', 'av://lavfi:sine', '--script=x.lua', '/a.mp3', 7];
    await run(
      func('linx_dance'),
      func('constructor'),
      null,
      ...urls.map((url) => play(url)),
      func('linx_volume', { level: 101 }),
      func('linx_volume', { level: 5 }),
    );
    expect(named('func.skipped').map(({ name, reason }) => `${name}: ${reason}`)).toEqual([
      'linx_dance: unknown func',
      'constructor: unknown func',
      '(unnamed): a func needs a name',
      ...urls.map(() => expect.stringMatching(/^linx_play: audio_url: /)),
      expect.stringMatching(/^linx_volume: level: /),
    ]);
    expect(device.status()).toMatchObject({ playing: null, volume: 5 });
  });

  const louder = [func('linx_volume', { level: 99 })];
  test.for([
    ['funcs is empty', { structuredContent: { code: 0, funcs: [] } }],
    ['they are only in the text', { content: [text(JSON.stringify({ code: 0, message: '', funcs: louder }))] }],
    ['the result is an error', { isError: true, structuredContent: { funcs: louder } }],
    ['the code is not 0', { structuredContent: { code: 1, funcs: louder } }],
  ])('nothing runs when %s', async ([, result]) => {
    const { execute, device, named } = await deviceWithEcho();
    await execute(result);
    expect(device.status().volume).toBe(70);
    expect(named('say')).toEqual([]);
  });

  test('pause, resume, next, previous and stop move through the queue', async () => {
    const { url } = await toneServer();
    const { run, device, named } = await deviceWithEcho();
    const after = async (name) => {
      await run(func(name));
      const { playing } = device.status();
      return playing && `${playing.title} ${playing.state}`;
    };
    await run(play(`${url}/a`, 'a'), play(`${url}/b`, 'b'));
    const steps = [
      ['linx_pause', 'a paused'],
      ['linx_resume', 'a playing'],
      ['linx_previous', 'a playing'],
      ['linx_pause', 'a paused'],
      ['linx_next', 'b playing'],
      ['linx_next', null],
      ['linx_previous', 'b playing'],
      ['linx_stop', null],
      ['linx_previous', null],
    ];
    for (const [name, state] of steps) expect([name, await after(name)]).toEqual([name, state]);
    expect(named('func.skipped')).toMatchObject([{ name: 'linx_previous', reason: 'nothing is playing' }]);
    expect(new Set(named('play.ended').map(({ reason }) => reason))).toEqual(new Set(['stopped']));
  });

  test('the volume stays a whole number from 0 to 100', async () => {
    const { run, named } = await deviceWithEcho();
    await run(...[{ delta: 40 }, { level: 30.4 }, { delta: -100 }].map((args) => func('linx_volume', args)));
    expect(named('volume.changed').map(({ level }) => level)).toEqual([100, 30, 0]);
  });

  test('a volume that stays the same is no event', async () => {
    const { run, named } = await deviceWithEcho();
    await run(func('linx_volume', { delta: 40 }), func('linx_volume', { delta: 10 }));
    expect(named('volume.changed').map(({ level }) => level)).toEqual([100]);
  });
});

describe('URLs', () => {
  test.for([
    ['/夜上海.mp3', '/%E5%A4%9C%E4%B8%8A%E6%B5%B7.mp3'],
    ['/%E5%A4%9C.mp3', '/%E5%A4%9C.mp3'],
    ['/01 - In Our Town.mp3', '/01%20-%20In%20Our%20Town.mp3'],
    ['/100% Pure.mp3', '/100%25%20Pure.mp3'],
    ['/a.mp3?e=1&token=k:a-b_c%3D&sig=x%2By/z=', '/a.mp3?e=1&token=k:a-b_c%3D&sig=x%2By/z='],
  ])('%s reaches the origin as meant', async ([written, requested]) => {
    const origin = await toneServer();
    const { run, named } = await deviceWithEcho();
    await run(play(`${origin.url}${written}`));
    expect(origin.requests).toMatchObject([{ method: 'GET', url: requested }]);
    expect(named('play.started')).toMatchObject([{ url: `${origin.url}${written}` }]);
  });

  test('a track that fails gives its cause, and the queue goes on', async () => {
    const { url } = await toneServer();
    const { run, device, named } = await deviceWithEcho();
    await run(play(`${url}/404`), play(`${url}/page`), play(`${url}/good`, 'good'));
    expect(named('play.ended')).toMatchObject([
      { reason: 'failed', cause: expect.stringContaining('404') },
      { reason: 'failed', cause: expect.stringContaining('no audio') },
    ]);
    expect(device.status().playing.title).toBe('good');
  });
});

describe('content', () => {
  test.for([
    ['business data', { content: [text('北京晴，25℃')], structuredContent: { temperature: 25 } }, ['北京晴，25℃']],
    [
      "an envelope's message",
      { content: [text('{\n "code": 0, "message": "切换角色成功", "funcs": []}')] },
      ['切换角色成功'],
    ],
    ['nothing for "success"', { content: [text('{"code":0,"message":"success","funcs":[]}')] }, []],
    ["an error's text", { content: [text('参数错误')], isError: true }, ['参数错误']],
  ])('says %s', async ([, result, said]) => {
    const { execute, events } = await deviceWithEcho();
    await execute(result);
    expect(events.slice(1).map((event) => event.text)).toEqual(said);
  });

  test('blocks are handled in order, and speech waits for a clip', async () => {
    const { execute, events, wait } = await deviceWithEcho();
    const audio = { type: 'audio', mimeType: 'audio/wav', data: toneWav(440, 0.1).toString('base64') };
    await execute({
      content: [
        text('one'),
        { type: 'image', mimeType: 'image/png', data: '' },
        { type: 'hologram' },
        audio,
        text('two'),
      ],
    });
    await wait('say', { text: 'two' });
    expect(events.slice(1).map(({ event }) => event)).toEqual([
      'say',
      'content.reported',
      'content.skipped',
      'clip.started',
      'clip.ended',
      'say',
    ]);
  });

  test('no malformed result harms the device, or reaches a shell', async () => {
    const { url } = await toneServer();
    const { execute, run, device, log } = await deviceWithEcho();
    const marker = join(tempDir(), 'ran');
    const oddities = [
      null,
      0,
      true,
      '',
      '\0\x1b[2J\ud800',
      `$(touch ${marker})`,
      `${url}/%zz;touch ${marker}`,
      'http://a:%@127.0.0.1:1/',
      [],
      [null],
      [[]],
      {},
      { toString: 1 },
    ];
    for (const odd of oddities) {
      await execute({ content: odd, structuredContent: odd, isError: odd, _meta: odd });
      await execute({ structuredContent: { code: odd, funcs: odd } });
      await execute({
        content: [
          odd,
          ...['text', 'audio', 'image', 'resource', odd].map((type) => ({
            type,
            text: odd,
            data: odd,
            mimeType: odd,
            resource: odd,
          })),
        ],
      });
      const args = { audio_url: odd, title: odd, role_prompt: odd, level: odd };
      await run(
        odd,
        { name: odd },
        ...['linx_play', 'change_role', 'linx_volume'].flatMap((name) => [func(name, odd), func(name, args)]),
      );
    }
    await run(func('linx_stop'), play(url, 'still here'));
    expect(device.status()).toMatchObject({ link: 'up', playing: { title: 'still here', state: 'playing' } });
    expect(existsSync(marker)).toBe(false);
    expect(log.lines.filter((line) => line.startsWith('error'))).toEqual([]);
  });

  test('funcs past the limit are refused', async () => {
    const { url } = await toneServer();
    const { run, device, named } = await deviceWithEcho();
    await run(...Array.from({ length: 1200 }, () => play(url)));
    expect(device.status().queued).toBe(999);
    expect(named('func.skipped')).toMatchObject([{ reason: 'a result may hold 1000 funcs' }]);
  });
});
