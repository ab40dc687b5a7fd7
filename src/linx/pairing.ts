import { randomInt } from 'node:crypto';
import { z } from 'zod';
import { platformIdentity } from './tls.ts';

/** The platform's DNS-SD service is `_linx._tcp`. Its TXT record has `url` when `--public-url` is set. */
export const MDNS_TYPE = 'linx';
export const PAIRINGS_PATH = '/v1/pairings';
export const PAIRING_POLL_PATH = '/v1/pairings/poll';
export const PAIRING_CHALLENGE_PATH = '/v1/pairings/challenge';
export const PAIRING_FINISH_PATH = '/v1/pairings/finish';
export const POLL_SECONDS = 25;
export const CODE_SECONDS = 600;

export const opaqueMessage = z.string().regex(/^[\w-]{1,600}$/);
export const pairingSecret = z.string().max(200).describe('Only the device that asked has it');
export const deviceToken = z.string().regex(/^[!-~]{1,200}$/);

export const pairingOffer = z.object({
  code: z.string().optional().describe('The code to show, unless the device has its own'),
  secret: pairingSecret,
  expires_in: z.int(),
});
export type PairingOffer = z.output<typeof pairingOffer>;

export const pairingChallenge = z.object({
  challenge: z
    .object({ ke2: opaqueMessage, identity: platformIdentity })
    .nullable()
    .describe('Null: nobody has typed a code yet. Ask again'),
});
export type PairingChallenge = z.output<typeof pairingChallenge>['challenge'];

export const pairingOutcome = z.object({
  token: deviceToken,
  returning: z.boolean().describe('The account already had this device'),
});
export type PairingOutcome = z.output<typeof pairingOutcome>;

export function newCode(): string {
  return String(randomInt(1e6)).padStart(6, '0');
}
