import { now } from './clock.ts';

/** What a token other than an API key opens: an agent, or with a proxy token, the account's pipes. */
export interface Grant {
  kind: 'agent' | 'device' | 'board' | 'proxy';
  tokenId: string;
  accountId: string;
  agentId: string;
  /** Set only for a device's or a board's token: the device's row id, and the id that it sends in its header. */
  device?: { ref: string; id: string };
  expiresAt?: string;
}

/** The agent id recorded for a call that an account makes directly, through no agent. */
export function accountAsAgent(accountId: string): string {
  return `account-${accountId}`;
}

export function hasExpired({ expiresAt }: Grant): boolean {
  return expiresAt !== undefined && expiresAt <= now();
}

export interface Account {
  id: string;
  name: string;
  /** Whether this is an admin, whom the Linx API calls SuperAdmin. */
  admin: boolean;
}
