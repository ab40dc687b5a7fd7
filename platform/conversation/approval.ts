import { isObject } from '../../src/json.ts';
import type { OnYes } from './conversations.ts';
import { note, type Planned } from './planned.ts';
import type { Turn } from './turn.ts';

/** Whether the user must say yes first. Nothing may stand between them and silence, so a stop never asks. */
export async function needsApproval({ upstream, name }: Planned, turn: Turn): Promise<boolean> {
  const { profile, call, agent } = turn.context;
  // That tool plays through the music service, whose config must hold too.
  const music = upstream.spec.builtin === 'announcements' && name === 'play_on_speaker' && agent.builtin('music');
  if (music && (await needsApproval({ upstream: music, name: 'play_music', args: {} }, turn))) return true;
  if (upstream.spec.builtin === 'player' && name === 'stop_playback') return false;
  const settings = await upstream.settingsOf(name, call);
  if (settings?.enabled === false) return false;
  if (profile.confirm || typeof settings?.confirm === 'boolean') return profile.confirm || settings?.confirm === true;
  const tool = (await upstream.list('tools', call)).get(name);
  // A tool that cannot be looked up may be destructive.
  return !tool || (isObject(tool.annotations) && tool.annotations.destructiveHint === true);
}

/** The call in words. They are ours, so that the user approves what will run and not what a model says will. */
export function describe({ name, args }: Planned): string {
  const details = Object.entries(args).map(([key, value]) => `${spaced(key)} ${valueText(value)}`);
  return [spaced(name), ...details].join(', ');
}

/** Holds these calls until the user's next turn. */
export function awaitYes(calls: Planned[], turn: Turn, onYes: OnYes): void {
  for (const planned of calls) note(planned, turn, 'waiting', '');
  turn.context.conversation.ask(onYes);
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
