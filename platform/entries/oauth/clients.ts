import { z } from 'zod';
import { describeIssues, messageOf } from '../../../src/base/errors.ts';
import { parseJson } from '../../../src/base/json.ts';
import { isLoopbackUrl, oneLine } from '../../../src/base/text.ts';
import { ApiError } from '../../base/errors.ts';
import type { Signer } from '../../base/signer.ts';
import type { Outbound } from '../../http/outbound.ts';

const PURPOSE = 'oauth client';
const DOCUMENT_MS = 5000;
const MAX_DOCUMENT_BYTES = 16 * 1024;
/** Schemes that a browser handles itself. Any other belongs to a program on the user's machine, such as `cursor:`. */
const BROWSER_SCHEMES = /^(javascript|vbscript|data|blob|file|filesystem|about|view-source|ftp|wss?|intent):$/;

const redirectUri = z
  .string()
  .max(500)
  .refine(isSafeRedirect, "must use https, or be on localhost, or have an app's own scheme");
const metadata = z.object({
  client_id: z.string().optional(),
  client_name: z.string().nullish(),
  redirect_uris: z.array(redirectUri).min(1).max(10),
});

export interface OAuthClient {
  id: string;
  /** What it calls itself. Nobody has checked that. */
  name: string;
  redirectUris: string[];
}

/**
 * The programs that ask for an agent by OAuth. All are public clients, and none is stored: a registered one carries
 * its signed description in its id, and the id of any other is the URL of its metadata document.
 */
export class OAuthClients {
  readonly #signer: Signer;
  readonly #outbound: Outbound;

  constructor(signer: Signer, outbound: Outbound) {
    this.#signer = signer;
    this.#outbound = outbound;
  }

  register(given: unknown): OAuthClient {
    const described = describedBy(given);
    return { ...described, id: this.#signer.sign(PURPOSE, described) };
  }

  /** Whether this is an id that `get` would look up. It fetches nothing. */
  isKnown(id: string): boolean {
    return isDocumentUrl(id) || this.#signer.verify(PURPOSE, id) !== undefined;
  }

  async get(id: string): Promise<OAuthClient> {
    const described = isDocumentUrl(id)
      ? await this.#fetch(id)
      : this.#signer.verify<Omit<OAuthClient, 'id'>>(PURPOSE, id);
    if (!described)
      throw invalidClient('this client is not registered here. Remove the server from it, and add it again');
    return { ...described, id };
  }

  async #fetch(url: string): Promise<Omit<OAuthClient, 'id'>> {
    let document: unknown;
    try {
      const init = { redirect: 'error', signal: AbortSignal.timeout(DOCUMENT_MS) } as const;
      const response = await this.#outbound.fetch(url, init, false, MAX_DOCUMENT_BYTES);
      const text = await response.text();
      if (!response.ok) throw new Error(`it answered HTTP ${response.status}`);
      document = parseJson(text);
    } catch (error) {
      throw invalidClient(`the client's metadata document cannot be read: ${messageOf(error)}`);
    }
    const described = describedBy(document);
    if ((document as { client_id?: string }).client_id !== url)
      throw invalidClient("the client's metadata document names another client_id");
    return described;
  }
}

/** Whether the client registered this URI. A program on the user's machine takes whichever port is free. */
export function mayRedirect({ redirectUris }: OAuthClient, uri: string): boolean {
  const withoutPort = (text: string): string =>
    text.replace(/^(http:\/\/(?:127\.0\.0\.1|localhost|\[::1\])):\d{1,5}(?=[/?]|$)/, '$1');
  return isSafeRedirect(uri) && redirectUris.some((registered) => withoutPort(registered) === withoutPort(uri));
}

export function invalidClient(detail: string): ApiError {
  return new ApiError(400, 'invalid client', detail);
}

function describedBy(given: unknown): Omit<OAuthClient, 'id'> {
  const { data, error } = metadata.safeParse(given);
  if (error) throw invalidClient(describeIssues(error));
  return { name: oneLine((data.client_name ?? '').replace(/\p{Cf}/gu, ''), 100), redirectUris: data.redirect_uris };
}

function isDocumentUrl(id: string): boolean {
  const url = URL.parse(id);
  return url?.protocol === 'https:' && url.pathname !== '/' && !url.username && !url.hash && id.length <= 2048;
}

function isSafeRedirect(text: string): boolean {
  const url = URL.parse(text);
  if (!url || url.username || text.includes('#') || !/^[a-z][a-z\d+.-]+:[!-[\]-~]+$/i.test(text)) return false;
  return url.protocol === 'http:' ? isLoopbackUrl(url) : !BROWSER_SCHEMES.test(url.protocol);
}
