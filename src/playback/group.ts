// What a group's members and the platform say to each other. docs/protocol.md describes it.
import type { MusicState } from '../linx/protocol.ts';
import type { Control } from './controls.ts';
import type { QueueEvent } from './queue.ts';

export const GROUP_PATH = '/media/groups';
/** `silent` is `control` for a member with mock audio, which opens no `audio` socket. */
export const CHANNELS = ['control', 'silent', 'audio'] as const;
export type Channel = (typeof CHANNELS)[number];
/** The WebSocket close code by which the platform says that the group's music is over for this member. */
export const OVER = 4000;
export const GROUP_PING_MS = 5000;

export interface GroupNews {
  state: MusicState;
  event?: QueueEvent;
}

export interface GroupRequest {
  func: Control | { name: 'linx_stop' } | { name: 'linx_group'; arguments: { id: null } };
  ahead?: number;
}
