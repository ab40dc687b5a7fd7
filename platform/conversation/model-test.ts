import type { JsonObject } from '../../src/base/json.ts';
import type { Gateway } from '../gateway/gateway.ts';
import type { Answer } from '../providers/chat/answer.ts';
import type { TestedModel } from '../providers/chat/models.ts';
import { sentencesOf } from '../providers/chat/sentences.ts';
import { systemMessage, toolBudget } from './prompt.ts';
import { Selection } from './tools/selection.ts';
import { ToolSet } from './tools/tool-set.ts';

/**
 * Asks a model for the time, with the built-in tools on offer as in a turn. If it calls one, it is told the time and
 * asked again, since some servers refuse only that second request. No tool is run.
 */
export async function testModel(
  model: TestedModel,
  gateway: Gateway,
  text: string,
  signal: AbortSignal,
): Promise<{ text: string; called: string | null }> {
  const system = systemMessage('', []);
  const bound = (await gateway.builtinTools()).map(({ service, tool: listing }) => {
    const name = String(listing.name);
    return { name, listing, server: service, builtin: { service, tool: name } };
  });
  const tools = await new Selection(new ToolSet(bound), toolBudget(model.contextTokens, system)).definitions(
    [text],
    [],
  );
  const ask = (...more: JsonObject[]): Promise<Answer> =>
    model.ask({ messages: [system, { role: 'user', content: text }, ...more], tools, signal, onText: () => {} });
  const first = await ask();
  const { calls, message } = first.finish();
  const results = calls.map(({ id }) => ({ role: 'tool', tool_call_id: id, content: `It is ${new Date()}.` }));
  const last = calls.length > 0 ? await ask(message, ...results) : first;
  return { text: sentencesOf(last.content).join(' '), called: calls[0]?.name ?? null };
}
