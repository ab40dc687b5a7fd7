import { hash } from 'node:crypto';
import { join } from 'node:path';
import { z } from 'zod';
import { messageOf } from '../../src/base/errors.ts';
import type { Logger } from '../../src/base/log.ts';
import { loadSaved, save } from '../state/saved-file.ts';
import { type Address, address, checkReachable, provenAddress } from './secure-address.ts';

/** `proved_by` names the token that vouched for the address, or that came with it. */
const savedPins = z.record(z.string(), address.extend({ proved_by: z.string() }));

/**
 * For each platform's URL, the address that is used in its place. Once there is one, nothing leads back to plain HTTP
 * but a new pairing. With no state folder, they last for this run.
 */
export class Pins {
  readonly #file: string | undefined;
  readonly #log: Logger;
  readonly #byBase: Map<string, z.output<typeof savedPins>[string]>;
  #hasWarned = false;

  constructor(stateDir: string | undefined, log: Logger) {
    this.#file = stateDir && join(stateDir, 'pins.json');
    this.#log = log;
    this.#byBase = new Map(Object.entries((this.#file && loadSaved(this.#file, savedPins, log)) || {}));
  }

  addressOf(base: string): Address {
    return this.#byBase.get(base) ?? { base };
  }

  /** Call it before `token` is sent to a platform that has no pin yet. Throws a `LinkError` if nothing answers. */
  async secure(base: string, token: string): Promise<void> {
    if (this.#byBase.has(base)) return;
    const proven = await provenAddress(base, token);
    if (!proven) return;
    try {
      await checkReachable(proven);
      this.set(base, proven, token);
    } catch (error) {
      // An https URL with another certificate is a TLS proxy's.
      if (base.startsWith('https:') || this.#hasWarned) return;
      this.#hasWarned = true;
      this.#log.warn(`The link stays unencrypted, as the platform's TLS port is closed to us: ${messageOf(error)}.`);
    }
  }

  /**
   * After a failure at a pinned address. It follows a TLS port that has moved, and gives true then. With `mayChangeKey`,
   * it also follows a new token to the platform that issued it.
   */
  async recover(base: string, token: string, mayChangeKey: boolean = false): Promise<boolean> {
    const known = this.#byBase.get(base);
    if (!known?.pin) return false;
    const proven = await provenAddress(base, token).catch(() => undefined);
    if (!proven || this.#byBase.get(base) !== known) return false;
    // The token that proved the old key may have been overheard before that, so it cannot prove another.
    const isNewToken = mayChangeKey && nameOf(token) !== known.proved_by;
    if (proven.pin === known.pin ? proven.base === known.base : !isNewToken) return false;
    this.set(base, proven, token);
    return true;
  }

  set(base: string, used: Address, token: string): void {
    if (used.pin || used.base !== base) this.#byBase.set(base, { ...used, proved_by: nameOf(token) });
    else if (!this.#byBase.delete(base)) return;
    try {
      if (this.#file) save(this.#file, Object.fromEntries(this.#byBase));
    } catch (error) {
      this.#log.warn(
        `The platform's certificate could not be saved, so a restart will ask for it: ${messageOf(error)}`,
      );
    }
  }
}

function nameOf(token: string): string {
  return hash('sha256', token).slice(0, 16);
}
