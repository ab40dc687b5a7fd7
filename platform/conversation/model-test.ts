import type { Gateway } from '../gateway/gateway.ts';
import type { Models } from '../providers/chat/models.ts';
import { sentencesOf } from '../providers/chat/sentences.ts';
import { systemMessage, toolBudget } from './prompt.ts';
import { Selection } from './tools/selection.ts';
import { ToolSet } from './tools/tool-set.ts';

/** What the platform's model answers when it is shown the built-in tools, as in a turn. No tool is run. */
export async function testModel(models: Models, gateway: Gateway, text: string, signal: AbortSignal): Promise<string> {
  const [model, system] = [models.forTest(), systemMessage('', [])];
  const bound = (await gateway.builtinTools()).map(({ service, tool: listing }) => {
    const name = String(listing.name);
    return { name, listing, server: service, builtin: { service, tool: name } };
  });
  const tools = await new Selection(new ToolSet(bound), toolBudget(model.contextTokens, system)).definitions(
    [text],
    [],
  );
  const answer = await model.ask({
    messages: [system, { role: 'user', content: text }],
    tools,
    signal,
    onText: () => {},
  });
  return [...sentencesOf(answer.content), ...answer.finish().calls.map(({ name }) => `[${name}]`)].join(' ');
}
