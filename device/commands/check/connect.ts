import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { VERSION } from '../../../src/base/version.ts';
import { httpUrl } from '../../../src/cli/setting.ts';
import { AnyRevisionTransport } from '../../../src/mcp/client/any-revision.ts';
import { HttpDialer, type HttpKind } from '../../../src/mcp/client/http-transport.ts';
import { Link, type LinkOptions } from '../../../src/mcp/client/link.ts';
import { LinkError, plainMessage } from '../../../src/mcp/wire/errors.ts';
import { MODERN_VERSION } from '../../../src/mcp/wire/modern.ts';
import { noSchemaCompiler } from '../../../src/mcp/wire/sdk.ts';
import { type CheckOutcome, failed, ok, skipped } from '../../doctor/findings.ts';
import { CommandTransport } from '../../pipe/command-transport.ts';
import type { CheckSettings } from './settings.ts';

/** `npx` may first download the server. */
const COMMAND_HANDSHAKE_MS = 60_000;
/** A word that is meant as an address, though perhaps wrongly written, and as no program. */
const ADDRESS = /:\/\/|^[\w.-]+:\d+(\/|$)|^[\w-]+(\.[\w-]+)+\//;

type Note = (check: string, outcome: CheckOutcome) => void;

interface Connected {
  /** It is down if the server could not be reached. */
  link: Link;
  close(): Promise<void>;
}

/** Links to the server that `words` name, and notes how that went. */
export function connect(
  words: string[],
  identity: Record<string, string>,
  settings: CheckSettings,
  note: Note,
): Promise<Connected> {
  const [first = '', ...args] = words;
  if (!ADDRESS.test(first)) return byCommand(first, args, note);
  const { serverToken: token, serverHeader: header } = settings;
  const headers = { ...Object.fromEntries(header), ...(token && { Authorization: `Bearer ${token}` }), ...identity };
  return byUrl(httpUrl('https://example.com/mcp')(words.join(' ')), headers, note);
}

async function byCommand(command: string, args: string[], note: Note): Promise<Connected> {
  const transport = new AnyRevisionTransport(new CommandTransport({ command, args }));
  const { link, refusal } = await open({
    createTransport: () => transport,
    timings: { handshakeMs: COMMAND_HANDSHAKE_MS },
  });
  if (refusal) note('stdio', failed(plainMessage(refusal), 'it must read MCP on stdin, and write only MCP on stdout'));
  else
    note('stdio', ok(`it starts, and ${link.isModern ? `speaks revision ${MODERN_VERSION}` : 'the handshake works'}`));
  const close = (): Promise<void> => {
    link.close();
    return transport.close();
  };
  // A server that has ended is not started again.
  link.once('down', () => link.close());
  return { link, close };
}

async function byUrl(url: URL, headers: Record<string, string>, note: Note): Promise<Connected> {
  const openBy = (kind: HttpKind): ReturnType<typeof open> =>
    open({ createTransport: () => new HttpDialer(kind).transport({ url, headers: () => headers }) });
  const bySse = await openBy('sse');
  const { link, refusal } = bySse.refusal ? await openBy('streamable') : bySse;
  if (!bySse.refusal) note('stream', ok('GET opens an event stream, and the handshake works'));
  else if (refusal) {
    // A server that takes no GET tells of a missing key only at a POST.
    const cause = isAboutKey(refusal) ? refusal : bySse.refusal;
    note('stream', failed(plainMessage(cause), fixFor(cause)));
  } else {
    const fix = 'Linxbox can use that, but the guide asks for GET /mcp and POST /mcp/message';
    note(
      'stream',
      failed(`it speaks only Streamable HTTP${link.isModern ? `, in revision ${MODERN_VERSION}` : ''}`, fix),
    );
  }
  note('https', httpsOf(url));
  return { link, close: async () => link.close() };
}

/** Tries once. A link that fails is closed. */
async function open(options: Omit<LinkOptions, 'createClient'>): Promise<{ link: Link; refusal?: unknown }> {
  const createClient = (): Client =>
    new Client({ name: 'linx-check', version: VERSION }, { jsonSchemaValidator: noSchemaCompiler });
  const link = new Link({ ...options, createClient });
  try {
    await link.ready();
    return { link };
  } catch (refusal) {
    link.close();
    return { link, refusal };
  }
}

function isAboutKey(refusal: unknown): boolean {
  return refusal instanceof LinkError && (refusal.fault === 'unauthorized' || refusal.fault === 'forbidden');
}

function fixFor(refusal: unknown): string {
  if (isAboutKey(refusal)) return 'give its key with --server-token or --server-header';
  return 'GET on this URL must open an event stream, whose first event, "endpoint", names where to POST';
}

function httpsOf({ protocol, hostname }: URL): CheckOutcome {
  if (protocol === 'https:') return ok('the link is encrypted');
  return /^(127\.|localhost$|\[::1\])/.test(hostname)
    ? skipped('this is loopback')
    : failed('it is plain http', 'the guide asks for https. Put it behind a TLS proxy');
}
