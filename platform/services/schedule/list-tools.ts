import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js';
import { z } from 'zod';
import { findNamed, mentions, nameKey } from '../../../src/language/fold.ts';
import type { Language } from '../../../src/language/languages.ts';
import { SERVICE_TEXT } from '../../../src/language/packs.ts';
import { errorResult, notFound, textResult } from '../../../src/linx/funcs.ts';
import type { Caller } from '../../base/caller.ts';
import { MAX_NAME } from '../../base/fields.ts';
import { LimitReached } from '../../registry/limits/caps.ts';
import { asking, type ToolCall, undoneBy } from '../common/dialogue.ts';
import { type Tool, tool } from '../common/service.ts';
import { type Item, type List, type Lists, listKey, USUAL_LISTS } from './lists.ts';

const text = z.string().trim().max(500).optional();
const list = z.string().trim().max(MAX_NAME).optional().describe('Such as "shopping"');
const split = z.boolean().optional().describe('The text may name several items');

interface Parts {
  lists: Lists;
}

interface Wanted {
  text?: string;
  list?: string;
  split?: boolean;
}

export const LIST_TOOLS: Tool<Parts>[] = [
  tool('add_todo', {
    description: "Put something on one of the user's lists, which is made if need be. By default, the to-do list.",
    input: { text, list, split, not_a_reminder: z.boolean().optional().describe('Also say that it will not ring') },
    changeable: ['text'],
    replaces: 'before',
    async run({ not_a_reminder, ...wanted }, caller, { lists }): Promise<CallToolResult> {
      const say = SERVICE_TEXT[caller.language].lists;
      if (!wanted.text) return asking(notFound(say.addWhat), { slots: ['text'] });
      const result = await add(lists, wanted, caller, not_a_reminder ? say.wontRing : '');
      const instead = { tool: 'set_reminder', args: { label: wanted.text } };
      return not_a_reminder && !result.isError ? asking(result, { slots: ['around', 'duration'], instead }) : result;
    },
  }),
  tool('list_todos', {
    description: 'Read one list, or all.',
    input: { list },
    effect: 'none',
    changeable: ['list'],
    async run(args, { accountId, language }, { lists }): Promise<CallToolResult> {
      const [say, meant] = [SERVICE_TEXT[language].lists, listsMeant(await lists.all(accountId), args.list)];
      if (args.list && meant.length === 0 && !isUsual(args.list)) return notFound(say.noList(args.list));
      const filled = meant.filter((each) => textsOf(each).length > 0);
      const said = filled.map((each) =>
        say.todos(
          spokenName(args.list || listKey(each.name) !== 'todo' || filled.length > 1 ? each.name : '', language),
          textsOf(each),
        ),
      );
      return textResult(said.join(' ') || say.todos(spokenName(args.list, language), []), {
        todos: filled.flatMap(textsOf),
      });
    },
  }),
  tool('complete_todo', {
    description: 'Take something off a list.',
    input: { text, list, split },
    changeable: ['text'],
    replaces: 'before',
    run: (args, caller, { lists }) => complete(lists, args, caller),
  }),
  tool('clear_todos', {
    description: 'Empty a list.',
    input: { list },
    effect: 'destructive',
    async run(args, { accountId, language }, { lists }): Promise<CallToolResult> {
      const [say, meant] = [SERVICE_TEXT[language].lists, listsMeant(await lists.all(accountId), args.list)];
      if (args.list && meant.length === 0 && !isUsual(args.list)) return notFound(say.noList(args.list));
      const filled = meant.filter(({ items }) => items.length > 0);
      if (filled.length > 1) return askWhichList(filled, language);
      for (const { id, items } of filled)
        await lists.removeItems(
          accountId,
          id,
          items.map((item) => item.id),
        );
      const name = args.list || filled.find((each) => listKey(each.name) !== 'todo')?.name;
      return undoneBy(textResult(say.todos(spokenName(name, language), [])), {
        calls: filled.flatMap((each) => adding(each, textsOf(each))),
      });
    },
  }),
  tool('list_lists', {
    description: "Name the user's lists.",
    input: {},
    effect: 'none',
    async run(_args, { accountId, language }, { lists }): Promise<CallToolResult> {
      const all = (await lists.all(accountId)).map((each) => ({
        name: spokenName(each.name, language),
        items: textsOf(each).length,
      }));
      return textResult(SERVICE_TEXT[language].lists.lists(all), { lists: all });
    },
  }),
  tool('add_list', {
    description: 'Start an empty list.',
    input: { list },
    async run(args, { accountId, language }, { lists }): Promise<CallToolResult> {
      const say = SERVICE_TEXT[language].lists;
      if (!args.list) return asking(notFound(say.callWhat), { slots: ['list'] });
      if (listsMeant(await lists.all(accountId), args.list).length > 0)
        return textResult(say.exists(spokenName(args.list, language)));
      return unlessFull(language, async () => {
        const { name } = await lists.create(accountId, storedName(args.list, language), [], true);
        const undo = { tool: 'remove_list', args: { list: name } };
        return undoneBy(textResult(say.made(spokenName(name, language))), { calls: [undo] });
      });
    },
  }),
  tool('remove_list', {
    description: 'Delete a list with all its items.',
    input: { list },
    effect: 'destructive',
    async run(args, { accountId, language }, { lists }): Promise<CallToolResult> {
      const [say, meant] = [SERVICE_TEXT[language].lists, listsMeant(await lists.all(accountId), args.list)];
      if (!meant[0]) return notFound(args.list ? say.noList(args.list) : say.lists([]));
      if (meant.length > 1) return askWhichList(meant, language);
      await lists.delete(accountId, meant[0].id);
      const again = [{ tool: 'add_list', args: { list: meant[0].name } }, ...adding(meant[0], textsOf(meant[0]))];
      return undoneBy(textResult(say.removed(spokenName(meant[0].name, language))), { calls: again });
    },
  }),
];

async function add(
  lists: Lists,
  wanted: Wanted,
  { accountId, language }: Caller,
  more: string,
): Promise<CallToolResult> {
  const [known] = listsMeant(await lists.all(accountId), wanted.list || 'todo');
  const [name, texts] = [known?.name ?? storedName(wanted.list, language), itemsIn(wanted)];
  const had = new Set(known ? textsOf(known).map(nameKey) : []);
  const calls = texts
    .filter((each) => !had.has(nameKey(each)))
    .map((each) => ({ tool: 'complete_todo', args: { text: each, list: name } }));
  return unlessFull(language, async () => {
    await lists.create(accountId, name, texts, true);
    return undoneBy(
      textResult(SERVICE_TEXT[language].lists.added(texts, spokenName(wanted.list && name, language)) + more),
      { calls },
    );
  });
}

async function complete(lists: Lists, wanted: Wanted, { accountId, language }: Caller): Promise<CallToolResult> {
  const [say, meant] = [SERVICE_TEXT[language].lists, listsMeant(await lists.all(accountId), wanted.list)];
  if (!wanted.text) return asking(notFound(say.removeWhat), { slots: ['text'] });
  const entries = meant.flatMap((from) =>
    from.items.filter(({ done }) => !done).map((item) => ({ from, item, name: item.text })),
  );
  const find = (words: string): typeof entries => {
    const exact = entries.filter((entry) => findNamed([entry], words));
    return exact.length > 0 ? exact : entries.filter(({ name }) => mentions(stemmed(name), stemmed(words)));
  };
  // "Fish and chips" may be one item.
  const parts = find(wanted.text).length > 0 ? [wanted.text] : itemsIn({ ...wanted, list: 'shopping' });
  const found = parts.map(find);
  const [several] = found.filter((some) => some.length > 1);
  if (several && parts.length === 1) {
    const choices = several.map(({ from, name }) => ({
      names: [name, spokenName(from.name, language), from.name],
      args: { text: name, list: from.name },
    }));
    const named = several.map(({ from, name }) => say.itemOn(name, spokenName(from.name, language)));
    return asking(errorResult(say.which(named)), { choices });
  }
  const taken: { from: List; item: Item }[] = found.filter((some) => some.length === 1).flat();
  const missing = parts
    .filter((_, at) => found[at]?.length !== 1)
    .map((part) => say.noTodo(part, spokenName(wanted.list, language)));
  if (!taken[0]) return notFound(missing.join(' '));
  for (const { from, item } of taken) await lists.removeItems(accountId, from.id, [item.id]);
  const name = spokenName(wanted.list || listKey(taken[0].from.name) !== 'todo' ? taken[0].from.name : '', language);
  const said = [
    say.done(
      taken.map(({ item }) => item.text),
      name,
    ),
    ...missing,
  ].join(' ');
  return undoneBy(textResult(said), { calls: taken.flatMap(({ from, item }) => adding(from, [item.text])) });
}

/** The list of that name, or with no name, all of them. */
function listsMeant(all: List[], name: string | undefined): List[] {
  if (!name) return all;
  const keyed = all.map((each) => ({ each, name: listKey(each.name) }));
  return [findNamed(keyed, listKey(name))?.each ?? []].flat();
}

/** A task may well hold an "and", as in "call mum and dad", so the to-do list splits only a run of single words. */
function itemsIn({ text = '', list: name, split: maySplit }: Wanted): string[] {
  if (!maySplit) return [text];
  const packs = Object.values(SERVICE_TEXT).map(({ lists }) => lists);
  const parts = packs
    .reduce((some, { between }) => some.flatMap((part) => part.split(between)), [text])
    .map((part) => part.trim())
    .filter(Boolean);
  const areTasks =
    listKey(name || 'todo') === 'todo' && parts.some((part) => !packs.some(({ oneWord }) => oneWord.test(part)));
  return areTasks || parts.length === 0
    ? [text]
    : parts.map((part) => packs.reduce((bare, { article }) => bare.replace(article, ''), part));
}

/** "The egg" finds "eggs". */
function stemmed(words: string): string {
  return nameKey(words).replace(/(?<=\w{3})(ies|es|s|e|y)\b/g, '');
}

function textsOf({ items }: List): string[] {
  return items.filter(({ done }) => !done).map((item) => item.text);
}

function isUsual(name: string): boolean {
  return USUAL_LISTS.some((usual) => usual === listKey(name));
}

function storedName(name: string | undefined, language: Language): string {
  const usual = USUAL_LISTS.find((each) => each === listKey(name || 'todo'));
  const { names, listWords } = SERVICE_TEXT[language].lists;
  return (usual ? names[usual][0] : name?.replace(listWords, '')) || name || '';
}

/** "Your shopping list", or with no name, "your list". */
function spokenName(name: string | undefined, language: Language): string {
  const isNamedByUs = name && isUsual(name);
  const bare = name ? storedName(name, language) : '';
  return SERVICE_TEXT[language].lists.named(isNamedByUs ? bare.toLowerCase() : bare);
}

function adding({ name }: List, texts: string[]): ToolCall[] {
  return texts.map((each) => ({ tool: 'add_todo', args: { text: each, list: name } }));
}

function askWhichList(lists: List[], language: Language): CallToolResult {
  const choices = lists.map(({ name }) => ({ names: [name, storedName(name, language)], args: { list: name } }));
  return asking(errorResult(SERVICE_TEXT[language].lists.which(lists.map(({ name }) => spokenName(name, language)))), {
    choices,
  });
}

function unlessFull(language: Language, write: () => Promise<CallToolResult>): Promise<CallToolResult> {
  return write().catch((error) => {
    if (!(error instanceof LimitReached)) throw error;
    return errorResult(SERVICE_TEXT[language].lists.full);
  });
}
