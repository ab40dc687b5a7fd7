import type { JsonObject } from '../../../src/base/json.ts';
import { type Intent, UNSERVED } from '../../../src/language/learned-types.ts';
import type { Need } from '../../../src/language/rules-types.ts';
import { traitsOf } from '../../services/builtins.ts';
import type { Classified, Ranked } from './classifier.ts';

// The least probabilities for each outcome. They were tuned on people's requests: see docs/understanding.md.
const TO_ACT = 0.7;
const TO_READ = 0.4;
const TO_ASK = 0.35;
const TO_REFUSE = 0.5;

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
}

/** `isReversed`: the sentence holds a word such as "don't" or "cancel". */
export function opinionOf({ ranked, fill }: Classified, isReversed: boolean): Opinion {
  const chances = new Map<unknown, number>();
  for (const { intent, chance } of ranked) chances.set(familyOf(intent), (chances.get(familyOf(intent)) ?? 0) + chance);
  const most = Math.max(...chances.values());
  const { intent } = ranked.find((each) => chances.get(familyOf(each.intent)) === most) as Ranked;
  if (intent.service === UNSERVED) return most >= TO_REFUSE ? { need: intent.args.needs as Need } : {};
  const isReading = onlyReads(intent);
  if (most < (isReading ? TO_READ : TO_ASK)) return {};
  const { args, said, isPartial } = fill(intent);
  const starts = /^(set_(timer|alarm|reminder)|add_|play_|announce|control)/.test(intent.tool);
  const mayBeOpposite = starts && isReversed;
  const isSure = isReading || (most >= TO_ACT && !intent.asks && !isPartial && !args.all && !mayBeOpposite);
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
