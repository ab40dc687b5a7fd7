import type { Language } from '../../src/language/languages.ts';
import {
  AGENT_HEADER,
  DEVICE_HEADER,
  type DeviceState,
  type Identity,
  SESSION_HEADER,
} from '../../src/linx/protocol.ts';

/** Who makes a request, as the platform has established it. Built-in services get it in `_meta`. */
export interface Caller {
  accountId: string;
  agentId: string;
  deviceId: string;
  /** `devices.id`, when a device token proved the device. Otherwise `deviceId` is only the caller's label. */
  deviceRef?: string;
  /** Names the conversation: `X-Linx-Session-Id`. */
  sessionId: string;
  /** The base of URLs that this caller can reach. */
  baseUrl: string;
  language: Language;
  /** The state that the device last reported. Only a Linxbox device reports one. */
  state?: DeviceState;
  /** For a built-in service: the instance through which it is called. */
  instanceId?: string;
  /** For a built-in service: the call is part of a turn, which can take up a result's question and its undoing. */
  isInTurn?: boolean;
  /** For a built-in service: the rules only guess that this tool is meant. */
  isGuess?: boolean;
}

export const CALLER_META = 'linx/caller';

/** With the proven device in it, no label can reach a real device's connections, history or open question. */
export function conversationKey({ agentId, deviceRef, deviceId, sessionId }: Caller): string {
  return JSON.stringify([agentId, deviceRef, deviceId, sessionId]);
}

/** All that other people's servers learn of a caller. */
export function identityOf({ agentId, deviceId, sessionId }: Caller): Identity {
  return { [AGENT_HEADER]: agentId, [DEVICE_HEADER]: deviceId, [SESSION_HEADER]: sessionId };
}

/** The identity under which lists are fetched. It names nobody, as lists are cached for all callers. */
export const DISCOVERY: Identity = {
  [AGENT_HEADER]: 'discovery',
  [DEVICE_HEADER]: 'discovery',
  [SESSION_HEADER]: 'discovery',
};
