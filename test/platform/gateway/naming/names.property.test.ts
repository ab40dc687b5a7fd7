import fc from 'fast-check';
import { sql } from 'kysely';
import { expect, onTestFinished, test } from 'vitest';
import { Budget } from '../../../../platform/base/budget.ts';
import { openDatabase } from '../../../../platform/db/open.ts';
import { AgentServer } from '../../../../platform/gateway/agent-server.ts';
import { NameBook } from '../../../../platform/gateway/naming/name-book.ts';
import { prefixOf } from '../../../../platform/registry/instances/prefix.ts';
import { LISTS } from '../../../../src/mcp/client/paging.ts';
import { awkwardText, forAll } from '../../../support/property.ts';
import { tempDir } from '../../../support/system.ts';

const TOOL_NAME = /^[a-zA-Z0-9_-]{1,64}$/;
const PREFIXES = ['a', 'b', 'linx'];
const call = { caller: {} };

/** Few, and like each other's aliases, so that they collide. */
const name = fc.oneof(
  {
    weight: 6,
    arbitrary: fc.constantFrom(
      ...['play', 'a_play', 'b_play', 'chat', 'linx_chat', 'a.play', '播放', '波放', 'bo_fang', '÷', '__proto__'],
      ...[62, 64, 65, 66].map((length) => 'x'.repeat(length)),
    ),
  },
  awkwardText,
);
const uriEnding = (...ends) =>
  fc
    .tuple(fc.constantFrom('', '', 'a+', 'b+', 'b.2+'), fc.constantFrom('n://', 'n://d/', ''), fc.constantFrom(...ends))
    .map((parts) => parts.join(''));
const uri = uriEnding('1', '2');
const KEYS = { tools: name, prompts: name, resources: uri, resourceTemplates: uriEnding('{x}', '{y}') };

/** Each of `lists` changes now and then, and so does what is bound. */
function historyOf(...lists) {
  const member = fc.constantFrom(...PREFIXES);
  const change = fc
    .constantFrom(...lists)
    .chain((list) =>
      fc.record({ member, list: fc.constant(list), keys: fc.uniqueArray(KEYS[list], { maxLength: 4 }) }),
    );
  const step = fc.oneof(
    { weight: 5, arbitrary: change },
    {
      weight: 2,
      arbitrary: fc.record({ bindings: fc.array(fc.shuffledSubarray(PREFIXES), { minLength: 1, maxLength: 2 }) }),
    },
    fc.constant({ restart: true }),
  );
  return fc.tuple(fc.shuffledSubarray(PREFIXES, { minLength: 1 }), fc.array(step, { minLength: 6, maxLength: 14 }));
}

/** Its items say whose they are, and it answers with a link to the URI that it is sent. */
function memberOf(id) {
  const lists = Object.fromEntries(Object.keys(LISTS).map((list) => [list, new Map()]));
  return {
    id,
    prefix: id,
    spec: { builtin: null },
    lists,
    offer(list, keys) {
      lists[list] = new Map(keys.map((key) => [key, { [LISTS[list].key]: key, member: id, original: key }]));
    },
    list: async (list) => lists[list],
    request: async (_method, { link }) => ({ content: [{ type: 'resource_link', uri: link }] }),
  };
}

/** Gives what plays a history on a new agent, and calls `look` after each step. */
async function player() {
  const db = await openDatabase(tempDir());
  onTestFinished(() => db.destroy());
  await sql`pragma synchronous = off`.execute(db);
  let agents = 0;
  return async ([first, steps], look) => {
    const id = `agent ${agents++}`;
    const members = Object.fromEntries(PREFIXES.map((prefix) => [prefix, memberOf(prefix)]));
    const start = async (bound) => {
      const started = new AgentServer(
        id,
        await new NameBook(db, id, new Budget(1e9, 'names').holding(id)).load(),
        memberOf('local'),
      );
      await started.bind(bound);
      return started;
    };
    let agent = await start(first.map((prefix) => members[prefix]));
    /** Every name that was given to a member which is still bound. */
    let given = [];
    for (const { member, list, keys, bindings = [], restart } of steps) {
      members[member]?.offer(list, keys);
      for (const prefixes of bindings) {
        await agent.bind(prefixes.map((prefix) => members[prefix]));
        given = given.filter((claim) => prefixes.includes(claim.member));
      }
      if (restart) agent = await start(agent.bound);
      await look({ agent, given, restarted: () => start(agent.bound) });
    }
  };
}

async function ownerOf(agent, list, name) {
  const { member, original } = await agent.source.route(list, name, call);
  return { member: member.id, original };
}

test.for([['tools'], ['prompts'], ['resources', 'resourceTemplates']])(
  'each of the %s has one name, which leads to it for as long as its instance is bound',
  async (lists) => {
    const play = await player();
    const look = async ({ agent, given, restarted }) => {
      for (const list of lists) {
        const merged = await agent.source.list(list, call);
        const offered = agent.bound.flatMap((member) => [...member.lists[list].values()]);
        const asShown = ({ member, original }) => ({ member, original });
        expect([...merged.values()].map(asShown)).toEqual(offered.map(asShown));
        expect([...merged.values()].map((item) => item[LISTS[list].key])).toEqual([...merged.keys()]);
        // Which is also a merge that no cache had a part in.
        expect([...(await (await restarted()).source.list(list, call))]).toEqual([...merged]);

        for (const [name, { member, original }] of merged) {
          const before = given.find((old) => old.list === list && old.member === member && old.original === original);
          if (before) expect(name).toBe(before.name);
          else given.push({ list, name, member, original });
        }
      }
      const owners = await Promise.all(given.map(({ list, name }) => ownerOf(agent, list, name)));
      expect(owners).toEqual(given.map(({ member, original }) => ({ member, original })));
      const tools = given.filter(({ list }) => list === 'tools').map(({ name }) => name);
      expect(tools.filter((name) => !TOOL_NAME.test(name) || name === 'linx_chat')).toEqual([]);
    };
    await forAll(historyOf(...lists), (history) => play(history, look), 20);
  },
);

test("a tool whose name is valid and is no other tool's keeps it", async () => {
  const play = await player();
  const look = async ({ agent }) => {
    const merged = await agent.source.list('tools', call);
    const renamed = [...merged].filter(([name, { original }]) => name !== original);
    const mayKeep = (original) => TOOL_NAME.test(original) && original !== 'linx_chat';
    expect(renamed.filter(([, { original }]) => mayKeep(original))).toEqual([]);
    expect(renamed.filter(([name]) => !name.startsWith('a_'))).toEqual([]);
  };
  await forAll(fc.uniqueArray(name), (keys) => play([['a'], [{ member: 'a', list: 'tools', keys }]], look), 50);
});

test("a filled-in template, and a link in a result, lead back to their instance and to nobody else's", async () => {
  const play = await player();
  const filled = (template) => template.replace(/{\w}/, 'new');
  await forAll(
    fc.tuple(historyOf('resources', 'resourceTemplates'), uri),
    ([history, link]) =>
      play(history, async ({ agent }) => {
        for (const member of agent.bound) member.offer('tools', [member.id]);
        await agent.source.list('resources', call);
        for (const [name, { member, original }] of await agent.source.list('resourceTemplates', call))
          expect(await ownerOf(agent, 'resources', filled(name))).toEqual({ member, original: filled(original) });
        for (const { id } of agent.bound) {
          const { content } = await agent.source.request('tools/call', { name: id, link }, call);
          expect(await ownerOf(agent, 'resources', content[0].uri)).toEqual({ member: id, original: link });
        }
      }),
    60,
  );
});

test("a template that looks like a later instance's alias keeps its URIs", async () => {
  const steps = [
    { member: 'a', list: 'resourceTemplates', keys: ['b+n://{x}', 'n://{x}'] },
    { member: 'b', list: 'resourceTemplates', keys: ['n://{y}'], bindings: [['a', 'b']] },
  ];
  const seen = [];
  const play = await player();
  await play([['a'], steps], async ({ agent }) => {
    const names = [...(await agent.source.list('resourceTemplates', call)).keys()];
    seen.push([names, (await ownerOf(agent, 'resources', 'b+n://1')).member]);
  });
  expect(seen).toEqual([
    [['b+n://{x}', 'n://{x}'], 'a'],
    [['b+n://{x}', 'n://{x}', 'b.2+n://{y}'], 'a'],
  ]);
});

test('prefixes differ, fit the scheme of a URI, and leave room for a name', () =>
  forAll(fc.array(fc.oneof(name, fc.constantFrom('Radio', 'radio 2', 'RADIO', '7'))), (names) => {
    const prefixes = new Set();
    for (const each of names) prefixes.add(prefixOf(each, (prefix) => prefixes.has(prefix)));
    expect([...prefixes]).toEqual(names.map(() => expect.stringMatching(/^[a-z][a-z0-9]{0,21}$/)));
  }));
