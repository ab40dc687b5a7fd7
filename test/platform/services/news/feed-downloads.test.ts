import { Readable } from 'node:stream';
import { brotliCompressSync, deflateSync, gzipSync } from 'node:zlib';
import { expect, onTestFinished, test, vi } from 'vitest';
import { DownloadQueue } from '../../../../platform/services/news/download-queue.ts';
import { serve } from '../../../support/http.ts';
import { rss } from '../../../support/outside.ts';
import { startPlatform } from '../../../support/platform.ts';

const FEED = rss(['<title>Rain</title>']);

async function adder() {
  const user = await (await startPlatform({ allowPrivateUpstreams: true })).addUser('ann');
  let count = 0;
  return (url, more) => user.send('POST', '/v1/feeds', { name: `feed ${count++}`, url, ...more });
}

test('5 downloads run for an account and 15 in all, 200 more of its own wait, and the next is refused', async () => {
  const queue = new DownloadQueue();
  const started = [];
  let fail: () => void;
  const failure = new Promise((_, reject) => {
    fail = reject;
  });
  const run = (account) => queue.run(account, () => started.push(account) && failure);
  const all = Promise.allSettled([...`${'a'.repeat(205)}bbbbbbcccccd`].map(run));
  await expect(run('a')).rejects.toMatchObject({ status: 429, detail: expect.stringContaining('200 of') });
  await expect.poll(() => started.join('')).toBe('aaaaabbbbbccccc');
  fail();
  await all;
  expect([started.length, started[15]]).toEqual([217, 'd']);
  expect(await queue.run('a', async () => 'free again')).toBe('free again');
});

test('a silent or unfinished answer times out, and one that waited behind them has its own 15 s', async () => {
  const add = await adder();
  const held = [];
  const { url } = await serve((_, response) => {
    if (held.push(response) % 2 === 0) response.write('<rss>');
  });
  vi.useFakeTimers({ toFake: ['setInterval', 'clearInterval'] });
  onTestFinished(() => vi.useRealTimers());
  const slow = Promise.all(Array.from({ length: 5 }, () => add(url)));
  await expect.poll(() => held).toHaveLength(5);
  const last = add(url);
  await vi.advanceTimersByTimeAsync(15_000);
  expect((await slow).map(({ detail }) => detail)).toEqual(Array(5).fill('timeout: its server took over 15 s'));
  await expect.poll(() => held).toHaveLength(6);
  await vi.advanceTimersByTimeAsync(14_000);
  held[5].end(FEED);
  expect(await last).toMatchObject({ status: 200 });
});

test.for([
  ['gzip', gzipSync(FEED), { status: 200 }],
  ['deflate', deflateSync(FEED), { status: 200 }],
  ['br', brotliCompressSync(FEED), { status: 502, detail: expect.stringContaining('as "br"') }],
  ['gzip, gzip', gzipSync(gzipSync(FEED)), { status: 502, detail: expect.stringContaining('as "gzip, gzip"') }],
])('an answer compressed as %s is read or refused', async ([encoding, bytes, answer]) => {
  const { url, requests } = await serve((_, response) =>
    response.writeHead(200, { 'Content-Encoding': encoding }).end(bytes),
  );
  expect(await (await adder())(url)).toMatchObject(answer);
  expect(requests[0].headers['accept-encoding']).toBe('gzip, deflate');
});

test.for([
  [200, '<rss><channel>', 'the answer is over 16 MiB'],
  [200, '{"items":"', 'it is JSON of over 2 MiB'],
  [500, '', 'it answered HTTP 500'],
])('an endless answer (%i %s) is refused, and its connection closed', async ([status, start, detail]) => {
  let isClosed = false;
  const { url } = await serve((_, response) => {
    response.on('close', () => (isClosed = true));
    response.writeHead(status).write(start);
    new Readable({
      read() {
        this.push('x'.repeat(65_536));
      },
    }).pipe(response);
  });
  expect(await (await adder())(url)).toMatchObject({ status: 502, detail });
  await expect.poll(() => isClosed).toBe(true);
});

test('a padded request is refused, as it would be kept while it waits', async () => {
  const { url } = await serve((_, response) => response.end(FEED));
  expect(await (await adder())(url, { padding: 'x'.repeat(9000) })).toMatchObject({ status: 413 });
});

test('a redirect to a path in raw UTF-8 is followed', async () => {
  const { url, requests } = await serve(({ url: path }, response) => {
    if (path === '/') response.writeHead(302, { Location: Buffer.from('/新闻').toString('latin1') });
    response.end(FEED);
  });
  expect(await (await adder())(url)).toMatchObject({ status: 200 });
  expect(requests[1].url).toBe(encodeURI('/新闻'));
});
