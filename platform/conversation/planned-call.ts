import type { JsonObject } from '../../src/base/json.ts';
import { isObject } from '../../src/base/json.ts';
import { shorten } from '../../src/base/text.ts';
import { isNotFound, refusalOf, wordsOf } from '../../src/linx/funcs.ts';
import { plainMessage } from '../../src/mcp/wire/errors.ts';
import type { Caller } from '../base/caller.ts';
import { ToolDisabled } from '../gateway/core/errors.ts';
import type { FoundTool } from '../gateway/instances/tool-rules.ts';
import type { Upstream } from '../gateway/instances/upstream.ts';
import { withDefaults } from '../registry/instances/tool-config.ts';
import { dialogueOf } from '../services/common/dialogue.ts';
import { type AsksFirst, needsApproval } from './approval.ts';
import { withoutSecrets } from './secrets.ts';
import type { CallNote, OnYes, Turn } from './turn.ts';

const MAX_NOTE = 2000;

/** A call as somebody asked for it. */
export interface Wanted {
  upstream: Upstream;
  name: string;
  args: JsonObject;
}

/** A call as it will run: its arguments are final, and no later change of names or configs can turn it into another. */
export interface Planned extends Wanted {
  tool: FoundTool;
  asksFirst: AsksFirst;
}

/** Resolves a wanted call. With `own`, as for a mapped phrase, the tool config's defaults are not added. */
export async function plan(
  wanted: Wanted,
  turn: Turn,
  args: 'own' | 'with defaults' = 'with defaults',
): Promise<Planned> {
  const { agent, call, profile, conversation } = turn.context;
  const tool = await wanted.upstream.tools.find(wanted.name, call);
  const asksFirst = await needsApproval(wanted, tool, { agent, call, alwaysAsks: profile.confirm });
  const final = args === 'own' ? wanted.args : withDefaults(wanted.args, tool.settings);
  conversation.secrets.note(final, asksFirst === 'tool');
  return { ...wanted, args: final, tool, asksFirst };
}

/** A guess that finds nothing is not reported. `caller` is another speaker's, for a request that named its room. */
export async function run(planned: Planned, turn: Turn, isGuess?: boolean, caller?: Caller): Promise<JsonObject> {
  const { upstream, name, args, tool } = planned;
  const { agent, call } = turn.context;
  try {
    if (!agent.has(upstream)) throw new Error('it is no longer bound to this agent');
    // A tool that was disabled when planned skipped approval, so it must not run even if it is enabled now.
    const wasOff = tool.settings?.enabled === false;
    if (wasOff && (await upstream.tools.find(name, call)).settings?.enabled !== false) throw new ToolDisabled(name);
    const result = await upstream.request(
      'tools/call',
      { name, arguments: args },
      { ...call, caller: caller ?? call.caller, isGuess, planned: tool },
    );
    const onlyAsks = upstream.isOurs && refusalOf(result) && dialogueOf(result).question;
    if (!onlyAsks && !(isGuess && isNotFound(result)))
      note(planned, turn, refusalOf(result) ? 'error' : 'ok', wordsOf(result));
    return result;
  } catch (error) {
    note(planned, turn, 'error', plainMessage(error));
    throw error;
  }
}

/** Puts a call into words, from its arguments, so that the user approves what will run and not a model's account. */
export function describe({ name, args }: Planned, turn: Turn): string {
  return [spaced(name), ...detailsOf(args, turn)].join(', ');
}

export function detailsOf(args: JsonObject, { sentences }: Turn): string[] {
  return Object.entries(withoutSecrets(args, sentences.hidden)).map(
    ([key, value]) => `${spaced(key)} ${valueText(value)}`,
  );
}

/** Holds these calls until the user's next turn. */
export function awaitApproval(calls: Planned[], turn: Turn, onYes: OnYes): void {
  for (const planned of calls) note(planned, turn, 'waiting', '');
  turn.ask({ tool: calls[0]?.name ?? '', onYes });
}

/** Adds the call to those that the turn reports. */
function note({ upstream, name, args }: Planned, turn: Turn, outcome: CallNote['outcome'], said: string): void {
  // Joining makes a copy. In V8 a slice would keep the whole result in memory.
  const text = [...shorten(turn.context.conversation.secrets.hide(said), MAX_NOTE)].join('');
  const call = { mcp_name: upstream.spec.name, name, arguments: withoutSecrets(args), outcome, text };
  turn.calls.push(call);
  turn.onEvent?.({ call });
}

function spaced(name: string): string {
  return name.replace(/(?<=[a-z])(?=[A-Z])|[_.-]+/g, ' ');
}

function valueText(value: unknown): string {
  if (Array.isArray(value)) return value.map(valueText).join(' ');
  if (!isObject(value)) return String(value);
  return Object.entries(value)
    .map(([key, field]) => `${spaced(key)} ${valueText(field)}`)
    .join(' ');
}
