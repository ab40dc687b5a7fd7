import { randomUUID } from 'node:crypto';
import { isObject, type JsonObject } from '../../../src/base/json.ts';
import type { Finding } from '../../../src/linx/doctor.ts';
import { DEVICE_HEADER, SESSION_HEADER } from '../../../src/linx/protocol.ts';
import type { Link } from '../../../src/mcp/client/link.ts';
import { listAll } from '../../../src/mcp/client/paging.ts';
import { plainMessage } from '../../../src/mcp/wire/errors.ts';
import { needsInput } from '../../../src/mcp/wire/modern.ts';
import { type CheckOutcome, failed, ok, printFindings, skipped } from '../../doctor/findings.ts';
import { connect } from './connect.ts';
import { departuresOf } from './result.ts';
import type { CheckSettings } from './settings.ts';

const CALL_MS = 30_000;

/** `linx-device check`. `words` are a URL or a command. It calls only the tools that it was told to, and executes nothing. */
export async function check(words: string[], settings: CheckSettings): Promise<void> {
  const { call, json } = settings;
  const identity = { [DEVICE_HEADER]: 'linx-check', [SESSION_HEADER]: randomUUID() };
  const findings: Finding[] = [];
  const note = (name: string, ...outcomes: CheckOutcome[]): void =>
    void findings.push(...outcomes.map((outcome) => ({ check: name, ...outcome })));

  const { link, close } = await connect(words, identity, settings, note);
  if (link.isUp) {
    const tools = await listAll(link, 'tools').catch(
      (error) => void note('tools', failed(plainMessage(error), 'answer tools/list')),
    );
    if (tools) note('tools', ...toolsOf(tools));
    for (const [name, args] of call)
      note(
        name,
        ...(tools?.has(name)
          ? await outcomeOf(link, { name, arguments: args, _meta: identity })
          : [failed('it is not listed, and was not called', 'check the name')]),
      );
    if (call.length === 0)
      note('results', skipped('no tool was called. Name one with --call \'TOOL {"argument": 1}\''));
  }
  await close();
  printFindings(findings, json);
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

async function outcomeOf(link: Link, params: JsonObject): Promise<CheckOutcome[]> {
  try {
    const result = await link.request('tools/call', params, { timeoutMs: CALL_MS });
    if (needsInput(result))
      return [failed('it asks for input, which a speaker cannot give', 'take that as an argument')];
    const departures = departuresOf(result);
    return departures.length > 0 ? departures : [ok('its result follows the guide')];
  } catch (error) {
    return [failed(plainMessage(error), 'answer within 30 s, and tell a failure by a result with isError: true')];
  }
}
