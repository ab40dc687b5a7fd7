import { existing } from '../../base/errors.ts';
import { exactKey } from '../../conversation/understanding/mapped-phrases.ts';
import { type MappedPhrase, PHRASE_SLOT, phrasesIn, type ToolConfig } from '../../registry/instances/tool-config.ts';

/**
 * Refuses a config that gives a tool a phrase which another already has, as only one of them would ever run. `others`
 * are the configs of the instances that share an agent with this one. A clash that was stored before may stay.
 */
export function refusePhraseClashes(config: ToolConfig, stored: ToolConfig, others: ToolConfig[]): void {
  const pairOf = (key: string, { tool }: MappedPhrase): string => JSON.stringify([key, tool]);
  const old = new Set(keyedPhrases(stored).map(([key, phrase]) => pairOf(key, phrase)));
  const own = keyedPhrases(config);
  const elsewhere = new Map(others.flatMap(keyedPhrases));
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
function keyedPhrases(config: ToolConfig): [key: string, phrase: MappedPhrase][] {
  return phrasesIn(config)
    .filter(({ text }) => exactKey(text) !== '')
    .map((phrase) => [phrase.text.replace(PHRASE_SLOT, '\n').split('\n').map(exactKey).join('\n'), phrase]);
}
