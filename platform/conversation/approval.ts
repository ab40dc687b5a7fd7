import { asksByDefault } from '../../src/linx/asks-first.ts';
import type { AgentServer } from '../gateway/agent-server.ts';
import type { Call } from '../gateway/core/source.ts';
import type { FoundTool } from '../gateway/instances/tool-rules.ts';
import type { Upstream } from '../gateway/instances/upstream.ts';

/** Why a call asks first, if it does: for its tool's sake, or only because the agent asks before every tool. */
export type AsksFirst = 'tool' | 'agent' | false;

export interface Asker {
  agent: AgentServer;
  call: Call;
  /** The agent's `confirm`. */
  alwaysAsks: boolean;
}

/** Whether the user must say yes first. Nothing may stand between them and silence, so a stop never asks. */
export async function needsApproval(
  { upstream, name }: { upstream: Upstream; name: string },
  { settings, original }: FoundTool,
  asker: Asker,
): Promise<AsksFirst> {
  const { agent, call, alwaysAsks } = asker;
  // That tool plays through the music service, whose config must hold too.
  const music = upstream.spec.builtin === 'announcements' && name === 'play_on_speaker' && agent.builtin('music');
  const played =
    music &&
    (await needsApproval({ upstream: music, name: 'play_music' }, await music.tools.find('play_music', call), asker));
  if (played === 'tool') return played;
  if (upstream.spec.builtin === 'player' && name === 'stop_playback') return false;
  // Its call is refused anyway.
  if (settings?.enabled === false) return false;
  const byDefault = async (): Promise<boolean> => {
    const listed = (await upstream.server.list('tools', call)).get(name);
    // A tool that cannot be looked up may be destructive.
    return !listed || asksByDefault(original, listed);
  };
  return (settings?.confirm ?? (await byDefault())) ? 'tool' : alwaysAsks && 'agent';
}
