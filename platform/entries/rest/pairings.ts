import { z } from 'zod';
import {
  deviceToken,
  opaqueMessage,
  PAIRING_CHALLENGE_PATH,
  PAIRING_FINISH_PATH,
  PAIRING_POLL_PATH,
  PAIRINGS_PATH,
  pairingChallenge,
  pairingOffer,
  pairingOutcome,
  pairingSecret,
} from '../../../src/linx/pairing.ts';
import { displayName } from '../../base/fields.ts';
import type { Remote } from '../../cluster/cluster.ts';
import { device } from '../../registry/devices/devices.ts';
import type { Pairings } from '../../registry/devices/pairings.ts';
import { agentId, deviceId } from './devices.ts';
import { openRoute, type Route, route } from './route.ts';

const typedCode = z
  .string()
  .max(40)
  .transform((text) => text.normalize('NFKC').replace(/[\s-]/g, ''))
  .pipe(z.string().regex(/^\d{6}$/, 'a code has six digits'));

export function pairingRoutes(pairings: Remote<Pairings>): Route[] {
  return [
    openRoute({
      method: 'POST',
      path: PAIRINGS_PATH,
      summary: 'For a device with no token: wait to be paired',
      body: z.object({
        device_id: deviceId,
        own_code: z.boolean().default(false).describe('It shows a code of its own, and will prove it'),
      }),
      data: pairingOffer,
      handle: ({ body, address }) => pairings.begin(body.device_id, address, body.own_code),
    }),
    openRoute({
      method: 'POST',
      path: PAIRING_POLL_PATH,
      summary: "For a device that shows the platform's code: wait for its token",
      body: z.object({ secret: pairingSecret }),
      data: z.object({ token: deviceToken.nullable().describe('Null: nobody has typed the code yet. Ask again') }),
      handle: async ({ body, signal }) => ({ token: await pairings.poll(body.secret, signal) }),
    }),
    openRoute({
      method: 'POST',
      path: PAIRING_CHALLENGE_PATH,
      summary: 'For a device with its own code: start an OPAQUE login, which is answered when any code is typed',
      body: z.object({
        secret: pairingSecret,
        ke1: opaqueMessage,
        unreachable: z.boolean().default(false).describe('The last code was right, but TLS could not be reached'),
      }),
      data: pairingChallenge,
      handle: async ({ body: { secret, ke1, unreachable }, signal }) => ({
        challenge: await pairings.challenge(secret, ke1, unreachable, signal),
      }),
    }),
    openRoute({
      method: 'POST',
      path: PAIRING_FINISH_PATH,
      summary: 'For that device: finish the login, and get its token',
      body: z.object({ secret: pairingSecret, ke3: opaqueMessage, device_id: deviceId }),
      data: pairingOutcome,
      handle: ({ body }) => pairings.finish(body.secret, body.ke3, body.device_id),
    }),
    route({
      method: 'POST',
      path: '/v1/pairings/claim',
      summary: 'Pair the device that shows this code',
      body: z.object({ code: typedCode, agent_id: agentId, name: displayName.optional() }),
      data: device,
      handle: ({ account, body: { code, ...fields } }) => pairings.claim(account.id, code, fields),
    }),
  ];
}
