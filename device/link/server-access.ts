import { join } from 'node:path';
import { z } from 'zod';
import { messageOf, UserError } from '../../src/base/errors.ts';
import type { Logger } from '../../src/base/log.ts';
import { isHttpUrl } from '../../src/base/text.ts';
import { type DeviceSettings, stateDirOf } from '../settings/settings.ts';
import { loadSaved, save } from '../state/saved-file.ts';
import { Pins } from './pins.ts';
import type { Address } from './secure-address.ts';
import { claimsNoTls } from './secure-address.ts';

const savedPairing = z.object({
  url: z.string().refine(isHttpUrl),
  device_id: z.string(),
  token: z.string().regex(/^[!-~]+$/),
});

/** Where the device's server is, and what proves the device there. A token goes only to the URL that it came with. */
export class ServerAccess {
  /** Unknown until a device with no `--url` is paired. */
  url: URL | undefined;
  readonly #settings: DeviceSettings;
  readonly #deviceId: string;
  readonly #file: string;
  readonly #log: Logger;
  /** The flag's, then the stored one. */
  #tokens: string[];
  #tried: string | undefined;
  #isPaired: boolean;
  /** A device in its platform's process has no network to cross, and needs none. */
  readonly #pins: Pins | undefined;

  constructor(settings: DeviceSettings, deviceId: string, log: Logger, sharesProcess: boolean = false) {
    const { url, token, header } = settings;
    if (!url && (token || header.length > 0)) {
      throw new UserError('--token and --header need --url: they are never sent to a platform that was only found.');
    }
    this.#settings = settings;
    this.#deviceId = deviceId;
    this.#file = join(stateDirOf(settings), 'pairing.json');
    this.#log = log;
    this.#pins = sharesProcess ? undefined : new Pins(stateDirOf(settings), log);
    const saved = loadSaved(this.#file, savedPairing, log);
    const fits = saved?.device_id === deviceId && (!url || baseOf(url) === baseOf(new URL(saved.url)));
    this.#isPaired = fits;
    this.url = url ?? (fits ? new URL(saved.url) : undefined);
    this.#tokens = [token, fits ? saved.token : undefined].filter((known) => known !== undefined);
  }

  /** Where requests go: to the platform's TLS port, once that is known. */
  get address(): (Address & { mcpUrl: URL }) | undefined {
    if (!this.url) return undefined;
    const given = baseOf(this.url);
    const { base, pin } = this.#pins?.addressOf(given) ?? { base: given };
    return { base, pin, mcpUrl: base === given ? this.url : new URL(`${base}/mcp`) };
  }

  get hasToken(): boolean {
    return this.#tokens.length > 0;
  }

  get headers(): Record<string, string> {
    const [token] = this.#tokens;
    return { ...Object.fromEntries(this.#settings.header), ...(token && { Authorization: `Bearer ${token}` }) };
  }

  /** Before each attempt at the link: moves to TLS if the platform offers it. */
  async secure(): Promise<void> {
    const [token] = this.#tokens;
    if (this.url && token) await this.#pins?.secure(baseOf(this.url), token);
  }

  /** After the pinned address has failed: finds out whether the platform has moved its TLS port, or seems to have none. */
  async recover(): Promise<'moved' | 'no-tls' | undefined> {
    const [token] = this.#tokens;
    if (!this.url || !token || !this.address?.pin) return undefined;
    const base = baseOf(this.url);
    // A key that came with a pairing is changed only by another. An old --token must not lead the new token astray.
    if (await this.#pins?.recover(base, token, !this.#isPaired)) return 'moved';
    return (await claimsNoTls(base)) ? 'no-tls' : undefined;
  }

  /** The headers for one attempt at the link. */
  attempt(): Record<string, string> {
    this.#tried = this.#tokens[0];
    return this.headers;
  }

  /** Whether the last attempt was made before the present token came. */
  get hasNewToken(): boolean {
    return this.#tried !== this.#tokens[0];
  }

  /** After a refusal. The last token is kept, since a platform that started on an empty disk may get its data back. */
  tryNextToken(): boolean {
    if (this.hasNewToken) return true;
    return this.#tokens.length > 1 && this.#tokens.shift() !== undefined;
  }

  adopt(url: URL, token: string, address: Address): void {
    this.#pins?.set(baseOf(url), address, token);
    this.url = url;
    this.#tokens = [token];
    this.#isPaired = true;
    try {
      save(this.#file, { url, device_id: this.#deviceId, token });
    } catch (error) {
      this.#log.warn(`The pairing could not be saved, so a restart will need a new one: ${messageOf(error)}`);
    }
  }
}

/** The platform's own URL, from that of its `/mcp`. */
export function baseOf(mcpUrl: URL): string {
  return `${mcpUrl.origin}${mcpUrl.pathname.replace(/\/[^/]*\/?$/, '')}`;
}
