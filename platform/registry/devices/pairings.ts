import { randomBytes } from 'node:crypto';
import {
  CODE_SECONDS,
  newCode,
  type PairingChallenge,
  type PairingOffer,
  type PairingOutcome,
  POLL_SECONDS,
} from '../../../src/linx/pairing.ts';
import type { PlatformIdentity } from '../../../src/linx/tls.ts';
import { ApiError, absent, forbidden, noSuch, tooMany } from '../../base/errors.ts';
import { RateLimit } from '../../cluster/rate-limit.ts';
import { Claim } from './claim.ts';
import type { AdoptedDevice, Device, Devices } from './devices.ts';
import { type Login, TypedCode } from './typed-code.ts';

/** After a claim, the device has this long to fetch its token. It may ask twice, as an answer can be lost. */
const FETCH_SECONDS = 60;
/** Together, these keep a guess's chance under 1 in 2,000, and guesses at ten a minute. */
const [MAX_WAITING, CLAIMS_PER_MINUTE] = [500, 10];
/** Each wrong code uses up a guess of every waiting device, which has 100 and gains 12 an hour. */
const MISSES_PER_HOUR = 30;
/** The most pairings that may wait from one address, so that one machine cannot take every place. */
const MAX_PER_ADDRESS = 50;
/** A device that has not polled for this long is not waited for. */
const GONE_MS = 10_000;

type Adopt = (accountId: string, fields: Parameters<Devices['adopt']>[1]) => Promise<AdoptedDevice>;

interface Pairing {
  /** The code that the platform chose. Undefined if the device made its own, which the platform never learns. */
  code: string | undefined;
  secret: string;
  deviceId: string;
  address: string;
  /** Adds a device that is no Linxbox. */
  adopt?: Adopt;
  expiry?: NodeJS.Timeout;
  /** The pairing's result. It is set as soon as a typed code has matched. */
  outcome?: Promise<PairingOutcome>;
  /** Ends the poll that waits. */
  wake?: () => void;
  /** The latest time at which the device is known to be polling. */
  seenAt: number;
  /** The claims that the device has yet to be asked about. */
  claims: Claim[];
  /** The claim that the device was last asked about, and its OPAQUE login if one has begun. */
  asked?: { claim: Claim; login?: Login };
}

/** Devices that wait for an owner to type their code. They live in one node's memory: after its restart, each asks again. */
export class Pairings {
  readonly #devices: Devices;
  readonly #platform: { identity: PlatformIdentity };
  readonly #bySecret = new Map<string, Pairing>();
  readonly #claims = new RateLimit(CLAIMS_PER_MINUTE, 'tries');
  readonly #misses = new RateLimit(MISSES_PER_HOUR, 'tries', 'an hour');

  constructor(devices: Devices, platform: { identity: PlatformIdentity }) {
    this.#devices = devices;
    this.#platform = platform;
  }

  begin(deviceId: string, address: string, hasOwnCode: boolean = false, adopt?: Adopt): PairingOffer {
    // An earlier pairing of the same device is dropped, so that restarts hold one place.
    for (const old of this.#bySecret.values()) {
      if (old.address === address && old.deviceId === deviceId && !old.outcome) this.#drop(old);
    }
    const all = [...this.#bySecret.values()];
    const theirs = all.filter((pairing) => pairing.address === address);
    if (all.length >= MAX_WAITING || theirs.length >= MAX_PER_ADDRESS) {
      throw tooMany('pairings', 'too many devices are waiting to be paired');
    }
    let code = hasOwnCode ? undefined : newCode();
    while (code && all.some((pairing) => pairing.code === code)) code = newCode();
    const secret = randomBytes(24).toString('base64url');
    this.#keep({ code, secret, deviceId, address, adopt, seenAt: performance.now(), claims: [] }, CODE_SECONDS);
    return { code, secret, expires_in: CODE_SECONDS };
  }

  /** Whether this pairing's code can still be typed. */
  isWaiting(secret: string): boolean {
    const pairing = this.#bySecret.get(secret);
    return pairing !== undefined && !pairing.outcome;
  }

  /** For a device that shows our code: waits a while for the claim. */
  async poll(secret: string, signal: AbortSignal): Promise<string | null> {
    const pairing = this.#find(secret);
    if (pairing.code === undefined) throw forbidden('a device with a code of its own must prove it');
    await this.#wait(pairing, Boolean(pairing.outcome), signal);
    return (await pairing.outcome?.catch(() => undefined))?.token ?? null;
  }

  /** For a device with its own code: waits a while for any claim. Asking again declines the last one. */
  async challenge(secret: string, ke1: string, unreachable: boolean, signal: AbortSignal): Promise<PairingChallenge> {
    const pairing = this.#find(secret);
    if (pairing.code !== undefined) throw forbidden("a device that shows the platform's code has nothing to prove");
    if (pairing.outcome) throw expired();
    pairing.seenAt = performance.now();
    if (unreachable && pairing.asked) pairing.asked.claim.wasUnreachable = true;
    pairing.asked?.claim.decline();
    pairing.asked = undefined;
    await this.#wait(
      pairing,
      pairing.claims.some(({ isOpen }) => isOpen),
      signal,
    );
    pairing.claims = pairing.claims.filter(({ isOpen }) => isOpen);
    const claim = signal.aborted || pairing.asked ? undefined : pairing.claims.shift();
    if (!claim) return null;
    const asked: Pairing['asked'] = { claim };
    pairing.asked = asked;
    asked.login = await claim.code.startLogin(ke1);
    return { ke2: asked.login.ke2, identity: this.#platform.identity };
  }

  /**
   * Checks the last OPAQUE message. The device's id is sent again here, as the first may have crossed the network
   * unprotected.
   */
  async finish(secret: string, ke3: string, deviceId: string): Promise<PairingOutcome> {
    const pairing = this.#find(secret);
    const { asked } = pairing;
    if (!asked?.login?.accepts(ke3)) throw forbidden('that does not prove the code');
    if (pairing.outcome) return pairing.outcome;
    if (!asked.claim.isOpen) throw new ApiError(409, 'claim ended', 'the answer came too late. Type the code again');
    return this.#match(pairing, asked.claim.accept(deviceId));
  }

  async claim(accountId: string, code: string, fields: { agent_id: string; name?: string }): Promise<Device> {
    this.#claims.take(accountId);
    this.#misses.take(accountId);
    const shown = this.#unclaimed().find((pairing) => pairing.code === code);
    const adopt = (device_id: string): Promise<AdoptedDevice> =>
      shown?.adopt?.(accountId, { ...fields, device_id }) ?? this.#devices.adopt(accountId, { ...fields, device_id });
    const adopted = await (shown ? this.#match(shown, adopt(shown.deviceId)) : this.#askDevices(code, adopt));
    if (!adopted) throw noSuch('code', code);
    this.#misses.giveBack(accountId);
    const { token: _token, returning: _returning, ...device } = adopted;
    return device;
  }

  async #askDevices(
    code: string,
    adopt: (deviceId: string) => Promise<AdoptedDevice>,
  ): Promise<AdoptedDevice | undefined> {
    const { identity } = this.#platform;
    const typed = await TypedCode.register(code, identity);
    const waiting = this.#unclaimed().filter(
      ({ code, seenAt }) => code === undefined && performance.now() - seenAt < GONE_MS,
    );
    if (waiting.length === 0) return undefined;
    const claim = new Claim(typed, waiting.length, adopt);
    for (const pairing of waiting) {
      pairing.claims = [...pairing.claims.filter(({ isOpen }) => isOpen), claim];
      pairing.wake?.();
    }
    const adopted = await claim.result;
    if (adopted || !claim.wasUnreachable) return adopted;
    const where = identity.tls_port ? `the platform's TLS port, ${identity.tls_port}` : identity.public_url;
    throw new ApiError(
      409,
      'tls unreachable',
      `the code is right, but the speaker cannot reach ${where}. Open that to it`,
    );
  }

  /** If the device cannot be added, it goes on waiting, and its code works again. */
  async #match<Outcome extends PairingOutcome>(pairing: Pairing, outcome: Promise<Outcome>): Promise<Outcome> {
    pairing.outcome = outcome;
    try {
      await outcome;
    } catch (error) {
      pairing.outcome = undefined;
      throw error;
    }
    this.#keep(pairing, FETCH_SECONDS);
    this.#release(pairing);
    return outcome;
  }

  /** A newer poll ends the one before, so a device holds one request at most. */
  async #wait(pairing: Pairing, isReady: boolean, signal: AbortSignal): Promise<void> {
    pairing.wake?.();
    if (isReady) return;
    let timer: NodeJS.Timeout | undefined;
    pairing.seenAt = performance.now() + POLL_SECONDS * 1000;
    await new Promise<void>((resolve) => {
      pairing.wake = resolve;
      timer = setTimeout(resolve, POLL_SECONDS * 1000);
      signal.addEventListener('abort', () => resolve());
    });
    clearTimeout(timer);
    if (signal.aborted) pairing.seenAt = performance.now();
  }

  #unclaimed(): Pairing[] {
    return [...this.#bySecret.values()].filter(({ outcome }) => !outcome);
  }

  #find(secret: string): Pairing {
    const pairing = this.#bySecret.get(secret);
    if (!pairing) throw expired();
    return pairing;
  }

  #keep(pairing: Pairing, seconds: number): void {
    clearTimeout(pairing.expiry);
    this.#bySecret.set(pairing.secret, pairing);
    pairing.expiry = setTimeout(() => this.#drop(pairing), seconds * 1000).unref();
  }

  #drop(pairing: Pairing): void {
    clearTimeout(pairing.expiry);
    this.#bySecret.delete(pairing.secret);
    this.#release(pairing);
  }

  /** Tells each claim to stop waiting for this device. */
  #release(pairing: Pairing): void {
    for (const claim of pairing.claims.splice(0)) claim.decline();
    pairing.wake?.();
  }
}

function expired(): ApiError {
  return absent('pairing', 'the code has expired. Ask for a new one');
}
