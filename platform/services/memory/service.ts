import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js';
import { SERVICE_TEXT } from '../../../src/language/packs.ts';
import { errorResult, notFound, textResult } from '../../../src/linx/funcs.ts';
import type { Caller } from '../../base/caller.ts';
import { keyOf } from '../../db/schema.ts';
import { LimitReached } from '../../registry/limits/caps.ts';
import { asking, undoneBy } from '../common/dialogue.ts';
import { termsOf } from '../common/search-terms.ts';
import { type Service, tool } from '../common/service.ts';
import { type Memories, type Memory, memoryText } from './memories.ts';

const MAX_TOLD = 5;
/** A search also tells what has only this share of its terms, if nothing has more. */
const MIN_SHARE = 0.5;
const query = memoryText.min(0);

export const memoryService: Service<Memories, { memories: Memories }> = {
  id: 'memory',
  name: 'linx-memory',
  description: 'Remembers what you tell it to, until you have it forget',
  help: (text) => text.memory.help,
  setUp: ({ memories }) => memories,
  tools: [
    tool('add_memory', {
      description: 'Remember a fact for later, when the user asks you to. It is no reminder, and never rings.',
      input: { text: memoryText.describe("One fact, in the user's words") },
      isPlainCommand: true,
      message: 'text',
      run: ({ text }, caller, memories) => add(text, caller, memories),
    }),
    tool('search_memories', {
      description: 'Recall what the user has asked you to remember, such as where things are, names, dates and likes.',
      input: { query: query.optional().describe("Key words, in the user's language") },
      effect: 'none',
      isPlainCommand: true,
      isAlwaysShown: true,
      message: 'query',
      run: ({ query = '' }, caller, memories) => search(query, caller, memories),
    }),
    tool('remove_memory', {
      description: 'Forget one remembered fact.',
      input: { query: memoryText.describe('Words that only that fact has') },
      isPlainCommand: true,
      message: 'query',
      run: ({ query }, caller, memories) => remove(query, caller, memories),
    }),
    tool('clear_memories', {
      description: 'Forget everything that was remembered.',
      input: {},
      effect: 'destructive',
      isPlainCommand: true,
      async run(_args, { accountId, language }, memories): Promise<CallToolResult> {
        await memories.clear(accountId);
        return textResult(SERVICE_TEXT[language].memory.cleared);
      },
    }),
  ],
};

async function add(text: string, { accountId, language }: Caller, memories: Memories): Promise<CallToolResult> {
  const say = SERVICE_TEXT[language].memory;
  try {
    const { isNew } = await memories.add(accountId, text);
    const result = textResult(say.added(text));
    return isNew ? undoneBy(result, { calls: [{ tool: 'remove_memory', args: { query: text } }] }) : result;
  } catch (error) {
    if (error instanceof LimitReached) return errorResult(say.full(error.limit));
    throw error;
  }
}

async function search(
  query: string,
  { accountId, language, isGuess }: Caller,
  memories: Memories,
): Promise<CallToolResult> {
  const say = SERVICE_TEXT[language].memory;
  const all = await memories.list(accountId);
  const found = query === '' ? all : matching(all, query, isGuess ? 1 : MIN_SHARE);
  if (found.length === 0) return notFound(query === '' ? say.empty : say.unknown(query));
  const told = found.slice(0, MAX_TOLD);
  return textResult(
    say.recalled(
      told.map(({ text }) => text),
      found.length - told.length,
    ),
    { memories: told },
  );
}

/** Nothing is forgotten on a likeness: every term must be there, and in only one memory. */
async function remove(query: string, { accountId, language }: Caller, memories: Memories): Promise<CallToolResult> {
  const say = SERVICE_TEXT[language].memory;
  const all = await memories.list(accountId);
  const same = all.filter(({ text }) => keyOf(text) === keyOf(query));
  const [found, ...others] = same.length > 0 ? same : matching(all, query, 1);
  if (!found) return notFound(say.unknown(query));
  if (others.length > 0) {
    const texts = [found, ...others].slice(0, MAX_TOLD).map(({ text }) => text);
    const choices = texts.map((text) => ({ names: wordsOnlyIn(text, texts), args: { query: text } }));
    return asking(errorResult(say.which(texts)), { choices });
  }
  await memories.delete(accountId, found.id);
  return undoneBy(textResult(say.removed(found.text)), { calls: [{ tool: 'add_memory', args: { text: found.text } }] });
}

/** Those that have the most of the query's terms, if that is at least `minShare` of them. */
function matching(all: Memory[], query: string, minShare: number): Memory[] {
  const wanted = [...new Set(termsOf(query))];
  const counts = all.map(({ text }) => {
    const terms = new Set(termsOf(text));
    return wanted.filter((term) => terms.has(term)).length;
  });
  const most = Math.max(1, minShare * wanted.length, ...counts);
  return all.filter((_, at) => counts[at] === most);
}

/** The words by which an answer can pick one of several texts. */
function wordsOnlyIn(text: string, texts: string[]): string[] {
  const words = [...new Intl.Segmenter('zh', { granularity: 'word' }).segment(text)].map(({ segment }) => segment);
  return words.filter(
    (word) => termsOf(word).length > 0 && texts.every((other) => other === text || !other.includes(word)),
  );
}
