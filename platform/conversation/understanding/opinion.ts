import type { JsonObject } from '../../../src/base/json.ts';
import { type Intent, UNSERVED } from '../../../src/language/learned-types.ts';
import type { Need } from '../../../src/language/rules-types.ts';
import { traitsOf } from '../../services/builtins.ts';
import type { Classified, Ranked } from './classifier.ts';

// The least probabilities for each outcome. They were tuned on people's requests: see docs/understanding.md.
const TO_ACT = 0.7;
const TO_READ = 0.35;
const TO_ASK = 0.2;
const TO_REFUSE = 0.5;
const TO_OVERRULE = 0.8;

/** A call that the classifier proposes. */
export interface Proposal {
  service: string;
  tool: string;
  args: JsonObject;
  /** The call in words, which complete "Shall I …". */
  description: string;
  /** It may run with no question. */
  isSure: boolean;
}

/** What the classifier makes of a sentence. With neither, it abstains. */
export interface Opinion {
  proposal?: Proposal;
  need?: Need;
  /** It is so sure of `need` that it outweighs a rule with a slot for free text. */
  isCertain?: boolean;
}

/** What the sentence's own words warn of. See `Dialogue`. */
export interface Warnings {
  isReversed: boolean;
  isNoCommand: boolean;
}

export function opinionOf({ ranked, fill }: Classified, { isReversed, isNoCommand }: Warnings): Opinion {
  const chances = new Map<unknown, number>();
  for (const { intent, chance } of ranked) chances.set(familyOf(intent), (chances.get(familyOf(intent)) ?? 0) + chance);
  const chanceOf = ({ intent }: Ranked): number => chances.get(familyOf(intent)) ?? 0;
  const [best] = ranked.filter(({ intent }) => intent.service !== UNSERVED).sort((a, b) => chanceOf(b) - chanceOf(a));
  const unserved = chances.get(UNSERVED) ?? 0;
  if (!best || chanceOf(best) < TO_ASK) {
    const need = ranked.find(({ intent }) => intent.service === UNSERVED)?.intent.args.needs as Need;
    return unserved >= TO_REFUSE ? { need, isCertain: unserved >= TO_OVERRULE } : {};
  }
  const { intent } = best;
  const { args, said, isPartial } = fill(intent);
  const mayBeOpposite = isReversed && /^(set_(timer|alarm|reminder)|add_|play_|announce|control)/.test(intent.tool);
  const isDoubtful = intent.asks || isPartial || args.all === true || isNoCommand || mayBeOpposite;
  const isSure = onlyReads(intent) ? chanceOf(best) >= TO_READ : chanceOf(best) >= TO_ACT && !isDoubtful;
  const description = intent.descriptions.find((each) =>
    [...each.matchAll(/\{(\w+)\}/g)].every(([, slot = '']) => slot in said),
  );
  return {
    proposal: {
      service: intent.service,
      tool: intent.tool,
      args,
      description: description?.replace(/\{(\w+)\}/g, (_, slot) => said[slot] ?? '') ?? intent.tool,
      isSure,
    },
  };
}

function onlyReads({ service, tool, args }: Intent): boolean {
  return traitsOf(service, tool).effect === 'none' || args.action === 'state';
}

/**
 * Intents whose chances count together, because mixing them up does little harm: all that is unserved, a service's
 * questions, and all the ways to play something.
 */
function familyOf(intent: Intent): unknown {
  if (intent.service === UNSERVED) return UNSERVED;
  if (intent.tool.startsWith('play_')) return 'play';
  if (!onlyReads(intent)) return intent;
  return intent.service === 'schedule' ? intent.tool.replace('list_lists', 'list_todos') : `${intent.service} reads`;
}
