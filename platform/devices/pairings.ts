import { randomBytes, randomInt } from 'node:crypto';
import { type PairingOffer, POLL_SECONDS } from '../../src/linx/pairing.ts';
import { RateLimit } from '../gateway/rate-limit.ts';
import { absent, noSuch, tooMany } from '../http/errors.ts';
import type { Device, Devices } from './devices.ts';

const CODE_SECONDS = 600;
/** After a claim, the device has this long to fetch its token. It may ask twice, as an answer can be lost. */
const FETCH_SECONDS = 60;
/** Together, these keep a guess's chance under 1 in 2,000, and guesses at ten a minute. */
const [MAX_WAITING, CLAIMS_PER_MINUTE] = [500, 10];
/** So that one machine cannot take every place. */
const MAX_PER_ADDRESS = 50;

interface Pairing {
  code: string;
  secret: string;
  deviceId: string;
  address: string;
  expiry?: NodeJS.Timeout;
  isClaimed: boolean;
  token: string | null;
  /** Ends the poll that waits. */
  wake?: () => void;
}

/** Devices that wait for an owner to type their code. They live in memory: after a restart, each asks for a new one. */
export class Pairings {
  readonly #devices: Devices;
  readonly #bySecret = new Map<string, Pairing>();
  readonly #claims = new RateLimit(CLAIMS_PER_MINUTE, 'tries');

  constructor(devices: Devices) {
    this.#devices = devices;
  }

  begin(deviceId: string, address: string): PairingOffer {
    // A device that starts again and again holds one place.
    for (const old of this.#bySecret.values()) {
      if (old.address === address && old.deviceId === deviceId && !old.isClaimed) this.#drop(old);
    }
    const all = [...this.#bySecret.values()];
    const theirs = all.filter((pairing) => pairing.address === address);
    if (all.length >= MAX_WAITING || theirs.length >= MAX_PER_ADDRESS) {
      throw tooMany('pairings', 'too many devices are waiting to be paired');
    }
    let code: string;
    do code = String(randomInt(1e6)).padStart(6, '0');
    while (all.some((pairing) => pairing.code === code));
    const secret = randomBytes(24).toString('base64url');
    this.#keep({ code, secret, deviceId, address, isClaimed: false, token: null }, CODE_SECONDS);
    return { code, secret, expires_in: CODE_SECONDS };
  }

  /** Waits a while for the claim. A newer poll ends the one before, so a device holds one request at most. */
  async poll(secret: string, signal: AbortSignal): Promise<string | null> {
    const pairing = this.#bySecret.get(secret);
    if (!pairing) throw absent('pairing', 'the code has expired. Ask for a new one');
    pairing.wake?.();
    if (pairing.token) return pairing.token;
    let timer: NodeJS.Timeout | undefined;
    await new Promise<void>((resolve) => {
      pairing.wake = resolve;
      timer = setTimeout(resolve, POLL_SECONDS * 1000);
      signal.addEventListener('abort', () => resolve());
    });
    clearTimeout(timer);
    return pairing.token;
  }

  async claim(accountId: string, code: string, fields: { agent_id: string; name?: string }): Promise<Device> {
    this.#claims.take(accountId);
    const pairing = [...this.#bySecret.values()].find((waiting) => waiting.code === code && !waiting.isClaimed);
    if (!pairing) throw noSuch('code', code);
    pairing.isClaimed = true;
    try {
      const { token, ...device } = await this.#devices.adopt(accountId, { ...fields, device_id: pairing.deviceId });
      pairing.token = token;
      this.#keep(pairing, FETCH_SECONDS);
      pairing.wake?.();
      return device;
    } catch (error) {
      pairing.isClaimed = false;
      throw error;
    }
  }

  #keep(pairing: Pairing, seconds: number): void {
    clearTimeout(pairing.expiry);
    this.#bySecret.set(pairing.secret, pairing);
    pairing.expiry = setTimeout(() => this.#drop(pairing), seconds * 1000).unref();
  }

  #drop(pairing: Pairing): void {
    clearTimeout(pairing.expiry);
    this.#bySecret.delete(pairing.secret);
    pairing.wake?.();
  }
}
