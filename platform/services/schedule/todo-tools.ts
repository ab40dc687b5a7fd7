import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js';
import { z } from 'zod';
import { findNamed, mentions, nameKey } from '../../../src/language/fold.ts';
import { SERVICE_TEXT } from '../../../src/language/packs.ts';
import { errorResult, notFound, textResult } from '../../../src/linx/funcs.ts';
import { type Db, stamp } from '../../db/schema.ts';
import { LimitReached } from '../../registry/limits/caps.ts';
import { type ServiceParts, type Tool, tool } from '../common/service.ts';

const text = z.string().trim().min(1).max(500);

/** One list for each account, which all its speakers share. */
export const TODO_TOOLS: Tool<ServiceParts>[] = [
  tool('add_todo', {
    description: "Put something on the user's to-do list.",
    input: { text, not_a_reminder: z.boolean().optional().describe('Also say that it will not ring') },
    async run({ text: name, not_a_reminder }, { accountId, language }, { db, caps }): Promise<CallToolResult> {
      const say = SERVICE_TEXT[language].lists;
      const add = async (tx: Db): Promise<void> => {
        const added = await tx
          .insertInto('todos')
          .values({ ...stamp(), account_id: accountId, name, name_key: nameKey(name) })
          .onConflict((conflict) => conflict.doNothing())
          .returning('id')
          .executeTakeFirst();
        if (added) await caps.check(tx, 'todos', accountId);
      };
      try {
        await db.transaction().execute(add);
      } catch (error) {
        if (!(error instanceof LimitReached)) throw error;
        return errorResult(say.todosFull);
      }
      return textResult(say.todoAdded(name) + (not_a_reminder ? say.wontRing : ''));
    },
  }),
  tool('list_todos', {
    description: 'Read the to-do list.',
    input: {},
    effect: 'none',
    async run(_args, { accountId, language }, { db }): Promise<CallToolResult> {
      const todos = (await todosOf(db, accountId)).map(({ name }) => name);
      return textResult(SERVICE_TEXT[language].lists.todos(todos), { todos });
    },
  }),
  tool('complete_todo', {
    description: 'Take something off the to-do list.',
    input: { text },
    async run(args, { accountId, language }, { db }): Promise<CallToolResult> {
      const todos = await todosOf(db, accountId);
      const [only, another] = todos.filter(({ name }) => mentions(name, args.text));
      const todo = findNamed(todos, args.text) ?? (another ? undefined : only);
      if (!todo) return notFound(SERVICE_TEXT[language].lists.noTodo(args.text));
      await db.deleteFrom('todos').where('id', '=', todo.id).execute();
      return textResult(SERVICE_TEXT[language].lists.todoDone(todo.name));
    },
  }),
  tool('clear_todos', {
    description: 'Empty the to-do list.',
    input: {},
    effect: 'destructive',
    async run(_args, { accountId, language }, { db }): Promise<CallToolResult> {
      await db.deleteFrom('todos').where('account_id', '=', accountId).execute();
      return textResult(SERVICE_TEXT[language].lists.todos([]));
    },
  }),
];

function todosOf(db: Db, accountId: string): Promise<{ id: string; name: string }[]> {
  return db
    .selectFrom('todos')
    .select(['id', 'name'])
    .where('account_id', '=', accountId)
    .orderBy('created_at')
    .execute();
}
