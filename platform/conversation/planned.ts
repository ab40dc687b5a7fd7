import type { JsonObject } from '../../src/json.ts';
import { refusalOf, wordsOf } from '../../src/linx/funcs.ts';
import { plainMessage } from '../../src/mcp/errors.ts';
import { shorten } from '../../src/text.ts';
import type { Upstream } from '../gateway/upstream.ts';
import { isNotFound } from '../services/service.ts';
import type { CallNote, Turn } from './turn.ts';

const MAX_NOTE = 2000;

/** A call as it will run: no later change of names can turn it into another. */
export interface Planned {
  upstream: Upstream;
  name: string;
  args: JsonObject;
}

export async function run(planned: Planned, turn: Turn, isGuess?: boolean): Promise<JsonObject> {
  const { upstream, name, args } = planned;
  const { agent, call } = turn.context;
  try {
    if (!agent.has(upstream)) throw new Error('it is no longer bound to this agent');
    const result = await upstream.request('tools/call', { name, arguments: args }, { ...call, isGuess });
    if (!isGuess || !isNotFound(result)) note(planned, turn, refusalOf(result) ? 'error' : 'ok', wordsOf(result));
    return result;
  } catch (error) {
    note(planned, turn, 'error', plainMessage(error));
    throw error;
  }
}

/** Adds the call to those that the turn reports. */
export function note({ upstream, name, args }: Planned, turn: Turn, outcome: CallNote['outcome'], text: string): void {
  turn.calls.push({ mcp_name: upstream.spec.name, name, arguments: args, outcome, text: shorten(text, MAX_NOTE) });
}
