import { asksByDefault } from '../../src/linx/asks-first.ts';
import type { AgentServer } from '../gateway/agent-server.ts';
import type { Call } from '../gateway/core/source.ts';
import type { FoundTool } from '../gateway/instances/tool-rules.ts';
import type { Upstream } from '../gateway/instances/upstream.ts';
import { traitsOf } from '../services/builtins.ts';

/** Why a call asks first, if it does: for its tool's sake, or only because the agent asks before every tool. */
export type AsksFirst = 'tool' | 'agent' | false;

export interface Asker {
  agent: AgentServer;
  call: Call;
  /** The agent's `confirm` setting, which makes it ask before every tool. */
  alwaysAsks: boolean;
}

/** Whether the user must say yes before this tool runs. */
export async function needsApproval(
  { upstream, name }: { upstream: Upstream; name: string },
  { settings, original }: FoundTool,
  asker: Asker,
): Promise<AsksFirst> {
  const { agent, call, alwaysAsks } = asker;
  const { callsTool, neverAsks } = traitsOf(upstream.spec.builtin, name);
  const called = callsTool && agent.builtin(callsTool.service);
  if (called) {
    const found = await called.tools.find(callsTool.name, call);
    if ((await needsApproval({ upstream: called, name: callsTool.name }, found, asker)) === 'tool') return 'tool';
  }
  if (neverAsks) return false;
  // A disabled tool is refused anyway, so there is nothing to ask.
  if (settings?.enabled === false) return false;
  const byDefault = async (): Promise<boolean> => {
    const listed = (await upstream.server.list('tools', call)).get(name);
    // A tool that cannot be looked up may be destructive.
    return !listed || asksByDefault(original, listed);
  };
  return (settings?.confirm ?? (await byDefault())) ? 'tool' : alwaysAsks && 'agent';
}
