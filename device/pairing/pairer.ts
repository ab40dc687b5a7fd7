import { setMaxListeners } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { backoffMs } from '../../src/base/backoff.ts';
import { messageOf } from '../../src/base/errors.ts';
import type { Logger } from '../../src/base/log.ts';
import { DEVICE_TEXT } from '../../src/language/packs.ts';
import { CODE_SECONDS, newCode } from '../../src/linx/pairing.ts';
import type { Link } from '../../src/mcp/client/link.ts';
import { LinkError } from '../../src/mcp/wire/errors.ts';
import type { Speech } from '../../src/speaker/speech.ts';
import type { Owner } from '../executor/owner.ts';
import { baseOf, type ServerAccess } from '../link/server-access.ts';
import type { Events } from '../state/events.ts';
import type { Profile } from '../state/profile.ts';
import { discover } from './discover.ts';
import { GuessBudget } from './guess-budget.ts';
import { type Joined, Offer, OfferEnded } from './offer.ts';

/** Later codes are only printed, or said on request, so that a speaker does not talk all night. */
const [SAY_EVERY_MS, SAY_FOR_MS] = [45_000, 10 * 60_000];
/** Once a platform is found, the network is searched this often for others. */
const SEARCH_MS = 5000;
/** How Node words a certificate that the system does not trust for that address. */
const UNTRUSTED = /self.signed certificate|unable to (verify|get).*certificate|certificate's altnames/;
const MAX_PLATFORMS = 16;
/** Limits the remembered platforms and warnings, since anybody on the network can make up both. */
const MAX_REMEMBERED = 100;
/** A third party's server has no pairing, and is seldom asked again. */
const NO_PAIRING_MS = 60_000;

export interface PairerOptions {
  /** `--url`. With it, no other platform is looked for. */
  url: URL | undefined;
  deviceId: string;
  access: ServerAccess;
  owner: Owner;
  link: Link;
  profile: Profile;
  speech: Speech;
  events: Events;
  log: Logger;
}

/** One code, for as long as it lasts. */
interface Round {
  code: string;
  ended: AbortController;
  /** The URLs of the platforms that it is being offered to, and of those among them that have taken the offer. */
  offered: Set<string>;
  waiting: Set<string>;
}

/**
 * Whenever the device has no token that works, it shows a code, and offers itself to every platform that it knows of.
 * It joins the one into which its owner types that code.
 */
export class Pairer {
  readonly #options: PairerOptions;
  #guesses = new GuessBudget();
  readonly #offers = new Map<string, Offer>();
  readonly #logged = new Set<string>();
  #round: Round | undefined;
  #sayUntil = 0;
  #isClosed = false;

  constructor(options: PairerOptions) {
    const { link, access } = options;
    this.#options = options;
    link.on('up', () => this.#stop());
    link.on('down', ({ fault, message }) => {
      // Only a pairing can vouch for a platform's own certificate, and one that was installed anew has another.
      const isUntrusted = fault === 'wrong-certificate' || (fault === 'unreachable' && UNTRUSTED.test(message));
      const isUnpaired = isUntrusted ? !access.hasNewToken : fault === 'unauthorized' && !access.tryNextToken();
      if (isUnpaired && !this.#round) this.#newRound();
      if (fault === 'unreachable' || fault === 'wrong-certificate') void this.#recover();
    });
  }

  /** Null while there is no platform to type it into. */
  get code(): string | null {
    return this.#round?.waiting.size ? this.#round.code : null;
  }

  /** What to say to somebody who talks to the device while it waits. */
  get sentence(): string | undefined {
    const digits = this.code && [...this.code].join(', ');
    return digits ? DEVICE_TEXT[this.#options.profile.language].pairing.code(digits) : undefined;
  }

  close(): void {
    this.#isClosed = true;
    this.#stop();
  }

  #stop(): void {
    this.#round?.ended.abort();
    this.#round = undefined;
    this.#sayUntil = 0;
    this.#logged.clear();
  }

  async #recover(): Promise<void> {
    const { access, link } = this.#options;
    const outcome = await access.recover();
    if (outcome === 'moved') link.start();
    if (outcome !== 'no-tls' || link.isUp || this.#isClosed) return;
    this.#warn('The platform seems to serve no TLS any longer. To link without it, pair the device again.');
    if (!this.#round) this.#newRound();
  }

  #newRound(): void {
    this.#round?.ended.abort();
    const round: Round = { code: newCode(), ended: new AbortController(), offered: new Set(), waiting: new Set() };
    this.#round = round;
    const { signal } = round.ended;
    setMaxListeners(0, signal);
    const timers = [
      setTimeout(() => this.#newRound(), CODE_SECONDS * 1000),
      setInterval(() => this.#say(), SAY_EVERY_MS),
    ];
    signal.addEventListener('abort', () => timers.forEach(clearTimeout));
    const { url, access } = this.#options;
    if (access.url) void this.#keepOffering(access.url, round);
    if (!url) void this.#search(round);
  }

  async #search(round: Round): Promise<void> {
    const [{ speech, profile }, { signal }] = [this.#options, round.ended];
    for (let failures = 0; !signal.aborted; failures++) {
      try {
        for (const url of await discover(signal)) {
          if (!round.offered.has(baseOf(url)) && round.offered.size < MAX_PLATFORMS) void this.#offer(url, round);
        }
      } catch (error) {
        if (signal.aborted) return;
        // A new speaker has no screen, and silence would look like a failed install.
        if (!this.code && this.#logged.size === 0)
          speech.add({ text: DEVICE_TEXT[profile.language].pairing.noPlatform });
        if (!this.code) this.#warn(`No pairing code: ${messageOf(error)}. The device keeps trying.`);
      }
      await pause(this.code ? SEARCH_MS : backoffMs(failures), signal);
    }
  }

  async #keepOffering(url: URL, round: Round): Promise<void> {
    const { signal } = round.ended;
    for (let failures = 0; !signal.aborted; failures++) {
      const error = round.offered.has(baseOf(url)) ? undefined : await this.#offer(url, round);
      if (error instanceof OfferEnded) failures = Math.min(failures, 1);
      await pause(hasNoPairing(error) ? NO_PAIRING_MS : backoffMs(failures), signal);
    }
  }

  /** Gives the error that ended the offer, if it did not end in a pairing. */
  async #offer(url: URL, round: Round): Promise<unknown> {
    const [base, { signal }] = [baseOf(url), round.ended];
    const offer = this.#offerTo(base);
    round.offered.add(base);
    try {
      const secret = await offer.begin(signal);
      const isFirst = round.waiting.add(base).size === 1;
      this.#options.events.emit({ event: 'pairing.code', code: round.code, url: base });
      if (isFirst) this.#say();
      const joined = await offer.complete(secret, round.code, signal);
      if (!signal.aborted) this.#join(url, joined);
      return undefined;
    } catch (error) {
      if (!signal.aborted && !(error instanceof OfferEnded) && !hasNoPairing(error))
        this.#warn(`No pairing at ${base}: ${messageOf(error)}. The device keeps trying.`);
      return error;
    } finally {
      round.offered.delete(base);
      round.waiting.delete(base);
    }
  }

  /** An offer outlasts its round, as it counts its platform's wrong codes. */
  #offerTo(base: string): Offer {
    const { url, deviceId } = this.#options;
    const known = this.#offers.get(base);
    if (known) return known;
    if (this.#offers.size >= MAX_REMEMBERED) this.#offers.clear();
    const warn = (warning: string): void => this.#warn(warning);
    const offer = new Offer({ base, isGiven: url !== undefined, deviceId, guesses: this.#guesses, warn });
    this.#offers.set(base, offer);
    return offer;
  }

  #join(url: URL, { token, returning, address }: Joined): void {
    const { access, owner, link, profile, speech, events } = this.#options;
    if (!returning) owner.joinedNewAccount();
    access.adopt(url, token, address);
    this.#stop();
    this.#offers.clear();
    this.#guesses = new GuessBudget();
    speech.stop();
    events.emit({ event: 'paired', url: baseOf(url) });
    speech.add({ text: DEVICE_TEXT[profile.language].pairing.paired });
    link.start();
  }

  #say(): void {
    const text = this.sentence;
    if (!text) return;
    this.#sayUntil ||= performance.now() + SAY_FOR_MS;
    if (performance.now() < this.#sayUntil) this.#options.speech.add({ text });
  }

  #warn(warning: string): void {
    if (this.#logged.has(warning) || this.#logged.size >= MAX_REMEMBERED) return;
    this.#logged.add(warning);
    this.#options.log.warn(warning);
  }
}

function hasNoPairing(error: unknown): boolean {
  return error instanceof LinkError && [401, 403, 404, 405].includes(error.status ?? 0);
}

function pause(ms: number, signal: AbortSignal): Promise<void> {
  return sleep(ms, undefined, { signal }).catch(() => {});
}
