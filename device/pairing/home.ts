import { join } from 'node:path';
import { z } from 'zod';
import { messageOf, UserError } from '../../src/errors.ts';
import type { Logger } from '../../src/log.ts';
import { isHttpUrl } from '../../src/text.ts';
import { loadSaved, save } from '../saved-file.ts';
import { type DeviceSettings, stateDirOf } from '../settings.ts';

const savedPairing = z.object({
  url: z.string().refine(isHttpUrl),
  device_id: z.string(),
  token: z.string().regex(/^[!-~]+$/),
});

/** Where the device's server is, and what proves the device there. A token goes only to the URL that it came with. */
export class Home {
  /** Unknown until a device with no `--url` is paired. */
  url: URL | undefined;
  readonly #settings: DeviceSettings;
  readonly #deviceId: string;
  readonly #file: string;
  readonly #log: Logger;
  /** The flag's, then the stored one. */
  #tokens: string[];
  #tried: string | undefined;

  constructor(settings: DeviceSettings, deviceId: string, log: Logger) {
    const { url, token, header } = settings;
    if (!url && (token || header.length > 0)) {
      throw new UserError('--token and --header need --url: they are never sent to a platform that was only found.');
    }
    this.#settings = settings;
    this.#deviceId = deviceId;
    this.#file = join(stateDirOf(settings), 'pairing.json');
    this.#log = log;
    const saved = loadSaved(this.#file, savedPairing, log);
    const fits = saved?.device_id === deviceId && (!url || baseOf(url) === baseOf(new URL(saved.url)));
    this.url = url ?? (fits ? new URL(saved.url) : undefined);
    this.#tokens = [token, fits ? saved.token : undefined].filter((known) => known !== undefined);
  }

  get hasToken(): boolean {
    return this.#tokens.length > 0;
  }

  get headers(): Record<string, string> {
    const [token] = this.#tokens;
    return { ...Object.fromEntries(this.#settings.header), ...(token && { Authorization: `Bearer ${token}` }) };
  }

  /** The headers for one attempt at the link. */
  attempt(): Record<string, string> {
    this.#tried = this.#tokens[0];
    return this.headers;
  }

  /** After a refusal. The last token is kept, since a platform that started on an empty disk may get its data back. */
  tryNextToken(): boolean {
    if (this.#tried !== this.#tokens[0]) return true;
    return this.#tokens.length > 1 && this.#tokens.shift() !== undefined;
  }

  adopt(url: URL, token: string): void {
    this.url = url;
    this.#tokens = [token];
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
