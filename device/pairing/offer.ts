import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '../../src/base/errors.ts';
import {
  PAIRING_CHALLENGE_PATH,
  PAIRING_FINISH_PATH,
  PAIRINGS_PATH,
  type PairingOutcome,
  pairingChallenge,
  pairingOffer,
  pairingOutcome,
} from '../../src/linx/pairing.ts';
import { identityText, type PlatformIdentity } from '../../src/linx/tls.ts';
import { LinkError } from '../../src/mcp/wire/errors.ts';
import { askPlatform } from '../link/rest-client.ts';
import { type Address, pinnedAddress } from '../link/secure-address.ts';
import type { GuessBudget } from './guess-budget.ts';

const MIN_POLL_MS = 500;
/** The platform's claim waits 8 s, and there may be two addresses to try. */
const FINISH_MS = 3000;

export interface OfferOptions {
  /** The platform's URL. */
  base: string;
  /** Whether the owner gave that URL. One that was found on the network may be anybody's. */
  isGiven: boolean;
  deviceId: string;
  guesses: GuessBudget;
  warn(warning: string): void;
}

export type Joined = PairingOutcome & { address: Address };

/** The platform has forgotten the offer, as it does at a restart. */
export class OfferEnded extends Error {}

/**
 * Offers this device to one platform. The code never leaves the device: it is the password of an OPAQUE login (RFC
 * 9807), which succeeds only at a platform into which it was typed, and which vouches for that platform's certificate.
 */
export class Offer {
  readonly #options: OfferOptions;
  #wrongCodes = 0;

  constructor(options: OfferOptions) {
    this.#options = options;
  }

  /** Gives the secret that `complete` needs. */
  async begin(signal: AbortSignal): Promise<string> {
    const { base, deviceId } = this.#options;
    const body = { device_id: deviceId, own_code: true };
    const offer = await askPlatform(`${base}${PAIRINGS_PATH}`, { body, data: pairingOffer, unverified: true, signal });
    if (offer.code) throw new LinkError('protocol', `${base} cannot prove a pairing code. Upgrade that platform`);
    return offer.secret;
  }

  /** Waits until `code` is typed there. */
  async complete(secret: string, code: string, signal: AbortSignal): Promise<Joined> {
    const { base, guesses, warn } = this.#options;
    let unreachable = false;
    for (;;) {
      if (!guesses.allows(this.#wrongCodes)) {
        warn(`${base} has tried too many wrong codes, and must wait some minutes for each further try.`);
        await sleep(10_000, undefined, { signal });
        continue;
      }
      const started = performance.now();
      const proved = await this.#logIn(secret, code, unreachable, signal);
      unreachable = false;
      if (proved === 'no claim') await sleep(Math.max(0, started + MIN_POLL_MS - performance.now()), 0, { signal });
      if (typeof proved === 'string') continue;
      try {
        return await this.#finish({ secret, ke3: proved.ke3 }, proved.identity, signal);
      } catch (error) {
        signal.throwIfAborted();
        unreachable = error instanceof LinkError && error.status === undefined;
        warn(`The code was typed into ${base}, but the pairing failed: ${messageOf(error)}.`);
      }
    }
  }

  async #logIn(
    secret: string,
    password: string,
    unreachable: boolean,
    signal: AbortSignal,
  ): Promise<{ ke3: string; identity: PlatformIdentity } | 'no claim' | 'wrong code'> {
    const { client, keyStretching } = await import('../../src/linx/opaque.ts');
    const { clientLoginState, startLoginRequest: ke1 } = client.startLogin({ password });
    const { challenge } = await askPlatform(`${this.#options.base}${PAIRING_CHALLENGE_PATH}`, {
      body: { secret, ke1, unreachable },
      data: pairingChallenge,
      unverified: true,
      signal,
    }).catch((error) => {
      throw error instanceof LinkError && error.status === 404 ? new OfferEnded() : error;
    });
    if (!challenge) return 'no claim';
    const { ke2: loginResponse, identity } = challenge;
    const identifiers = { server: identityText(identity) };
    let ke3: string | undefined;
    try {
      const login = { clientLoginState, loginResponse, password, identifiers, keyStretching };
      ke3 = client.finishLogin(login)?.finishLoginRequest;
    } catch {
      // A message that is not well formed counts as a wrong code.
    }
    if (ke3) return { ke3, identity };
    this.#wrongCodes++;
    this.#options.guesses.take();
    return 'wrong code';
  }

  /** Whoever reads the login's last message can fetch the token, so it goes only where the link itself will. */
  async #finish(proof: object, identity: PlatformIdentity, signal: AbortSignal): Promise<Joined> {
    const body = { ...proof, device_id: this.#options.deviceId };
    let failure: unknown = new LinkError('protocol', 'it is not the --public-url of that platform');
    for (const address of this.#addressesOf(identity)) {
      try {
        const question = { body, data: pairingOutcome, pin: address.pin, timeoutMs: FINISH_MS, signal };
        return { ...(await askPlatform(`${address.base}${PAIRING_FINISH_PATH}`, question)), address };
      } catch (error) {
        if (error instanceof LinkError && error.status !== undefined) throw error;
        failure = error;
      }
    }
    throw failure;
  }

  /** In the order to try. Plain HTTP is among them only if the platform itself says that it has no TLS port. */
  #addressesOf(identity: PlatformIdentity): Address[] {
    const { base, isGiven } = this.#options;
    const pinned = pinnedAddress(base, identity);
    const publicUrl = identity.public_url?.startsWith('https:') ? identity.public_url : undefined;
    const isBaseSafe = base.startsWith('https:') ? isGiven : !pinned && (isGiven || !publicUrl);
    const trusted = isBaseSafe ? base : publicUrl;
    return [...(pinned ? [pinned] : []), ...(trusted ? [{ base: trusted }] : [])];
  }
}
