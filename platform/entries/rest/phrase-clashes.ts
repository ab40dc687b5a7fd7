import { existing } from '../../base/errors.ts';
import { exactKey } from '../../conversation/understanding/mapped-phrases.ts';
import { PHRASE_SLOT, type ToolConfig } from '../../registry/instances/tool-config.ts';

interface Phrase {
  text: string;
  tool: string;
}

/**
 * Refuses a config that gives a tool a phrase which another already has, as only one of them would ever run. `others`
 * are the configs of the instances that share an agent with this one. A clash that was stored before may stay.
 */
export function refusePhraseClashes(config: ToolConfig, stored: ToolConfig, others: ToolConfig[]): void {
  const pairOf = (key: string, { tool }: Phrase): string => JSON.stringify([key, tool]);
  const old = new Set(phrasesIn(stored).map(([key, phrase]) => pairOf(key, phrase)));
  const own = phrasesIn(config);
  const elsewhere = new Map(others.flatMap(phrasesIn));
  const here = new Map(own.filter(([key, phrase]) => old.has(pairOf(key, phrase))));
  for (const [key, phrase] of own.filter(([key, phrase]) => !old.has(pairOf(key, phrase)))) {
    const first = here.get(key) ?? phrase;
    const owner = elsewhere.get(key) ?? (first.tool === phrase.tool ? undefined : first);
    if (owner)
      throw existing('phrase', `"${phrase.text}" already runs the tool "${owner.tool}"`).because('existing_phrase', {
        field: 'value_mapping',
        names: [phrase.text, owner.tool],
      });
    here.set(key, first);
  }
}

/** Each with the key under which a sentence finds it. */
function phrasesIn({ tools }: ToolConfig): [key: string, phrase: Phrase][] {
  return tools
    .filter(({ enabled }) => enabled !== false)
    .flatMap(({ name, value_mapping }) =>
      (value_mapping ?? []).map(({ content }) => ({ text: content?.text ?? '', tool: name })),
    )
    .filter(({ text }) => exactKey(text) !== '')
    .map((phrase) => [phrase.text.replace(PHRASE_SLOT, '\n').split('\n').map(exactKey).join('\n'), phrase]);
}
