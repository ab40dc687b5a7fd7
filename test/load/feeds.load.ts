import { readFileSync } from 'node:fs';
import { expect, test, vi } from 'vitest';
import { servePlatform } from '../support/binaries.ts';
import { serve } from '../support/http.ts';
import { gate } from '../support/model.ts';
import { fileServer, rss } from '../support/outside.ts';
import { apiClient, startPlatform } from '../support/platform.ts';
import { stockClient } from '../support/sdk-peers.ts';

const MIB = 1024 * 1024;
const SMALL = rss(['<title>Rain</title>']);
const times = (length, make) => Array.from({ length }, (_, n) => make(n));
/** 15 MiB. One Chinese character makes a JavaScript string take two bytes for each of its others. */
const inChinese = () =>
  Buffer.from(
    rss(
      times(
        30,
        (n) => `<title>今天的新闻标题写得很长很长很长${n}</title><description>${'x'.repeat(MIB / 2)}</description>`,
      ),
    ),
  );

/** The built platform with the heap of a small machine. Ann loads it, and Bob must still be served. */
async function smallPlatform() {
  const setUp = await startPlatform();
  const users = [await setUp.addUser('ann'), await setUp.addUser('bob')];
  const agentToken = await users[0].agentToken();
  await setUp.close();
  vi.stubEnv('NODE_OPTIONS', '--max-old-space-size=192');
  const { url, child } = await servePlatform(['--data-dir', setUp.dataDir, '--allow-private-upstreams']);
  const [ann, bob] = users.map(({ token, agent }) => {
    const api = apiClient(url, token);
    return {
      ...api,
      add: (name, url) => api.send('POST', '/v1/feeds', { name, url }),
      ask: async (text) => (await api.ok('POST', `/v1/agents/${agent.id}/chat`, { text })).reply,
    };
  });
  const small = await fileServer({ '/': SMALL });
  return {
    ann,
    annsClient: () => stockClient(`${url}/mcp`, agentToken),
    async expectBobServed() {
      await bob.add('Post', small.url);
      expect(await bob.ask('the news')).toBe('From Post: Rain.');
    },
    peakMib: () => /VmHWM:\s+(\d+)/.exec(readFileSync(`/proc/${child.pid}/status`, 'utf8'))[1] / 1024,
  };
}

/** Holds its answers back until it is released. */
async function slowServer(body) {
  const released = gate();
  const open = { now: 0, most: 0 };
  const http = await serve(async (_, response) => {
    open.most = Math.max(open.most, ++open.now);
    await released;
    response.end(body, () => open.now--);
  });
  return { ...http, open, release: released.open };
}

test('a feed of 100,000 items is added while another account is served', async () => {
  const { ann, expectBobServed } = await smallPlatform();
  const dateOf = (n) => new Date(Date.UTC(2030, 0, 1, 0, -Math.abs(n - 70_000))).toUTCString();
  const feed = Buffer.from(
    rss(
      times(
        100_000,
        (n) => `<title>Item ${n}</title><guid>https://a.example/${n}</guid><pubDate>${dateOf(n)}</pubDate>`,
      ),
    ),
  );
  const [sent, bobServed] = [gate(), gate()];
  const { url } = await serve((_, response) => {
    response.write(feed, () => sent.open());
    bobServed.then(() => response.end());
  });
  const added = ann.add('Big', url);
  await sent;
  await expectBobServed();
  bobServed.open();
  expect(await added).toMatchObject({ status: 200 });
  // Most of the feed runs from old to new, so of two with one date the later is the newer.
  expect(await ann.ask('the news')).toContain('From Big: Item 70000. Item 70001. Item 69999.');
});

test('the headlines of 45 feeds of 15 MiB are read in turn, and then come from the cache', async () => {
  const { ann, expectBobServed } = await smallPlatform();
  const files = { '/': SMALL };
  const { url, requests } = await fileServer(files);
  const names = times(45, (n) => `paper ${n + 10}`);
  for (const name of names) await ann.add(name, url);
  files['/'] = inChinese();
  for (const name of [...names, ...names])
    expect(await ann.ask(`headlines from ${name}`)).toContain(`From ${name}: 今天的新闻标题写得很长很长很长0.`);
  expect(requests).toHaveLength(90);
  await expectBobServed();
});

test('40 feeds of 15 MiB at once take little memory, and their slow server holds up no other account', async (context) => {
  context.skip(process.platform !== 'linux', 'needs /proc');
  const { ann, expectBobServed, peakMib } = await smallPlatform();
  const slow = await slowServer(inChinese());
  const before = peakMib();
  const answers = Promise.all(times(40, (n) => ann.add(`paper ${n}`, slow.url)));
  await expect.poll(() => slow.open.now).toBe(5);
  await expectBobServed();
  slow.release();
  expect((await answers).map(({ status }) => status)).toEqual(Array(40).fill(200));
  expect(slow.open.most).toBe(5);
  expect(peakMib() - before).toBeLessThan(150);
});

test('feeds of other shapes are read at once in a small heap', async () => {
  const { ann, expectBobServed } = await smallPlatform();
  const shapes = [
    `<description><![CDATA[夜${'x'.repeat(15 * MIB)}]]></description>`,
    `<description>${'<a>'.repeat(1_000_000)}</description>`,
    `<pubDate>${'&amp;'.repeat(3 * MIB)}</pubDate>`,
    `<enclosure ${times(1_000_000, (n) => `a${n}="夜"`).join(' ')}/>`,
    `<!--夜${'x'.repeat(15 * MIB)}-->`,
  ];
  const { url } = await serve((request, response) =>
    response.end(rss([`${shapes[request.url.slice(1)]}<title>Rain</title><enclosure url="a.mp3"/>`])),
  );
  const answers = Promise.all(shapes.map((_, n) => ann.add(`shape ${n}`, `${url}/${n}`)));
  await expectBobServed();
  expect(await answers).toMatchObject(shapes.map(() => ({ data: { podcast: true } })));
});

test('150 feeds at once, by REST and by the tool, stop at 100', async () => {
  const { ann, annsClient, expectBobServed } = await smallPlatform();
  const client = await annsClient();
  const { name: tool } = (await client.listTools()).tools.find(({ name }) => name.endsWith('add_feed'));
  const slow = await slowServer(SMALL);
  const byRest = async (name) => (await ann.add(name, slow.url)).detail ?? 'added';
  const byTool = async (name) => {
    const { isError, content } = await client.callTool({ name: tool, arguments: { name, url: slow.url } });
    return isError ? content[0].text : 'added';
  };
  const answers = Promise.all(times(150, (n) => (n % 10 === 0 ? byTool : byRest)(`paper ${n}`)));
  await expect.poll(() => slow.open.now).toBe(5);
  await expectBobServed();
  slow.release();
  const refusals = (await answers).filter((answer) => answer !== 'added');
  expect(refusals).toEqual(Array(50).fill(expect.stringMatching(/an account may have/)));
  expect((await ann.ok('GET', '/v1/feeds')).feeds).toHaveLength(100);
  expect([await byRest('one more'), await byTool('one more')]).toEqual([
    expect.stringContaining('an account may have 100 feeds'),
    'You have as many feeds as an account may have. Remove one first.',
  ]);
});
