import { randomUUID } from 'node:crypto';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { isObject, type JsonObject } from '../../../src/base/json.ts';
import { VERSION } from '../../../src/base/version.ts';
import type { Finding } from '../../../src/linx/doctor.ts';
import { DEVICE_HEADER, SESSION_HEADER } from '../../../src/linx/protocol.ts';
import { HttpDialer, type HttpKind } from '../../../src/mcp/client/http-transport.ts';
import { Link } from '../../../src/mcp/client/link.ts';
import { listAll } from '../../../src/mcp/client/paging.ts';
import { LinkError, plainMessage } from '../../../src/mcp/wire/errors.ts';
import { noSchemaCompiler } from '../../../src/mcp/wire/sdk.ts';
import { type CheckOutcome, failed, ok, printFindings, skipped } from '../../doctor/findings.ts';
import { departuresOf } from './result.ts';
import type { CheckSettings } from './settings.ts';

const CALL_MS = 30_000;

/** `linx-device check URL`. It calls only the tools that it was told to, and executes nothing. */
export async function check(
  url: URL,
  { serverToken: token, serverHeader: header, call, json }: CheckSettings,
): Promise<void> {
  const headers = {
    ...Object.fromEntries(header),
    ...(token && { Authorization: `Bearer ${token}` }),
    [DEVICE_HEADER]: 'linx-check',
    [SESSION_HEADER]: randomUUID(),
  };
  const linkBy = (kind: HttpKind): Link =>
    new Link({
      createTransport: () => new HttpDialer(kind).transport({ url, headers: () => headers }),
      createClient: () =>
        new Client({ name: 'linx-check', version: VERSION }, { jsonSchemaValidator: noSchemaCompiler }),
    });
  const findings: Finding[] = [];
  const note = (name: string, ...outcomes: CheckOutcome[]): void =>
    void findings.push(...outcomes.map((outcome) => ({ check: name, ...outcome })));

  let link = linkBy('sse');
  const refusal = await link.ready().then(
    () => undefined,
    (error: unknown) => error,
  );
  if (refusal) {
    link.close();
    link = linkBy('streamable');
    await link.ready().catch(() => {});
  }
  if (!refusal) note('stream', ok('GET opens an event stream, and the handshake works'));
  else if (!link.isUp) note('stream', failed(plainMessage(refusal), fixFor(refusal)));
  else
    note(
      'stream',
      failed(
        'it speaks only Streamable HTTP',
        "Linxbox's platform can use that, but a device needs GET /mcp and POST /mcp/message",
      ),
    );
  note('https', httpsOf(url));
  if (link.isUp) {
    const tools = await listAll(link, 'tools').catch(
      (error) => void note('tools', failed(plainMessage(error), 'answer tools/list')),
    );
    if (tools) note('tools', ...toolsOf(tools));
    for (const [name, args] of call)
      note(
        name,
        ...(tools?.has(name)
          ? await outcomeOf(link, name, args)
          : [failed('it is not listed, and was not called', 'check the name')]),
      );
    if (call.length === 0)
      note('results', skipped('no tool was called. Name one with --call \'TOOL {"argument": 1}\''));
  }
  link.close();
  printFindings(findings, json);
}

function fixFor(refusal: unknown): string {
  const fault = refusal instanceof LinkError ? refusal.fault : undefined;
  if (fault === 'unauthorized' || fault === 'forbidden') return 'give its key with --server-token or --server-header';
  return 'GET on this URL must open an event stream, whose first event, "endpoint", names where to POST';
}

function httpsOf({ protocol, hostname }: URL): CheckOutcome {
  if (protocol === 'https:') return ok('the link is encrypted');
  return /^(127\.|localhost$|\[::1\])/.test(hostname)
    ? skipped('this is loopback')
    : failed('it is plain http', 'the guide asks for https. Put it behind a TLS proxy');
}

function toolsOf(tools: ReadonlyMap<string, JsonObject>): CheckOutcome[] {
  if (tools.size === 0) return [failed('it lists none', 'declare the tools capability, and list a tool')];
  const faults = [...tools].flatMap(([name, { description, inputSchema }]) => [
    ...(description ? [] : [failed(`${name} has no description`, 'add one: a model chooses tools by it')]),
    ...(isObject(inputSchema) && inputSchema.type === 'object'
      ? []
      : [failed(`${name} has no object schema`, 'send inputSchema: {type: "object"}')]),
  ]);
  return faults.length > 0 ? faults : [ok([...tools.keys()].join(', '))];
}

async function outcomeOf(link: Link, name: string, args: JsonObject): Promise<CheckOutcome[]> {
  try {
    const departures = departuresOf(
      await link.request('tools/call', { name, arguments: args }, { timeoutMs: CALL_MS }),
    );
    return departures.length > 0 ? departures : [ok('its result follows the guide')];
  } catch (error) {
    return [failed(plainMessage(error), 'answer within 30 s, and tell a failure by a result with isError: true')];
  }
}
