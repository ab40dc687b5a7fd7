import type { JsonObject } from '../../src/base/json.ts';
import { errorResult, textResult } from '../../src/linx/funcs.ts';
import type { ToolConfig, ToolSettings } from '../registry/instances/tool-config.ts';
import { awaitApproval, describe, plan, run } from './planned-call.ts';
import { failure, spokenResult } from './spoken-result.ts';
import type { Turn } from './turn.ts';
import { phraseKey, type Reader } from './understanding/reader.ts';

/** Answers a phrase that the owner has tied to a tool in its `value_mapping`, or gives undefined. */
export async function byMapping(turn: Turn, readers: readonly Reader[]): Promise<JsonObject | undefined> {
  const { agent, text, call } = turn.context;
  const configured = agent.bound.filter(({ spec }) => !spec.tools.isEmpty);
  const said = configured.length > 0 ? readers.flatMap((reader) => reader.keysOf(text)) : [];
  for (const upstream of configured) {
    const phrases = phrasesOf(upstream.spec.tools.config);
    const mapped = said.map((key) => phrases.get(key)).find(Boolean);
    if (!mapped) continue;
    const name = await upstream.tools.nameOf(mapped.settings, call);
    if (name === undefined) return errorResult(turn.sentences.toolFailed);
    const planned = await plan({ upstream, name, args: mapped.args }, turn, 'own');
    const act = async (acting: Turn): Promise<JsonObject> => {
      const result = await run(planned, acting).catch((error) => failure(acting, error));
      return acting.finishWith(spokenResult(result, acting, true), upstream);
    };
    if (!planned.asksFirst) return act(turn);
    awaitApproval([planned], turn, act);
    return textResult(turn.sentences.confirm(describe(planned, turn)));
  }
  return undefined;
}

type Phrases = Map<string, { settings: ToolSettings; args: JsonObject }>;
const PHRASES = new WeakMap<ToolConfig, Phrases>();

/** A config's mapped phrases, by their keys. Of two that sound alike, the first wins. */
function phrasesOf(config: ToolConfig): Phrases {
  const known = PHRASES.get(config);
  if (known) return known;
  const phrases: Phrases = new Map();
  for (const settings of config.tools.filter(({ enabled }) => enabled !== false)) {
    for (const { content, arguments: args } of settings.value_mapping ?? []) {
      const key = content?.text ? phraseKey(content.text) : undefined;
      if (key !== undefined && !phrases.has(key)) phrases.set(key, { settings, args: args ?? {} });
    }
  }
  PHRASES.set(config, phrases);
  return phrases;
}
