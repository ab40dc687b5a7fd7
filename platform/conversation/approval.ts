import type { AgentServer } from '../gateway/agent-server.ts';
import type { Call } from '../gateway/source.ts';
import type { FoundTool } from '../gateway/tool-rules.ts';
import type { Upstream } from '../gateway/upstream.ts';
import { asksByDefault } from '../instances/asks-first.ts';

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
): Promise<boolean> {
  const { agent, call, alwaysAsks } = asker;
  // That tool plays through the music service, whose config must hold too.
  const music = upstream.spec.builtin === 'announcements' && name === 'play_on_speaker' && agent.builtin('music');
  if (
    music &&
    (await needsApproval({ upstream: music, name: 'play_music' }, await music.tools.find('play_music', call), asker))
  )
    return true;
  if (upstream.spec.builtin === 'player' && name === 'stop_playback') return false;
  // Its call is refused anyway.
  if (settings?.enabled === false) return false;
  if (alwaysAsks || typeof settings?.confirm === 'boolean') return alwaysAsks || settings?.confirm === true;
  const listed = (await upstream.server.list('tools', call)).get(name);
  // A tool that cannot be looked up may be destructive.
  return !listed || asksByDefault(original, listed);
}
