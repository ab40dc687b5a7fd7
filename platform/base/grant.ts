import { now } from './clock.ts';

/** What a token other than an API key opens: an agent, or with a proxy token, the account's pipes. */
export interface Grant {
  kind: 'agent' | 'device' | 'proxy';
  tokenId: string;
  accountId: string;
  agentId: string;
  /** Only a device token proves a device. */
  device?: { ref: string; id: string };
  expiresAt?: string;
}

/** What stands for the agent in a call that an account makes through none. */
export function accountAsAgent(accountId: string): string {
  return `account-${accountId}`;
}

export function hasExpired({ expiresAt }: Grant): boolean {
  return expiresAt !== undefined && expiresAt <= now();
}

export interface Account {
  id: string;
  name: string;
  /** The Linx SuperAdmin. */
  admin: boolean;
}
