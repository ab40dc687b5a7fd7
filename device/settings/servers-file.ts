import { dirname } from 'node:path';
import { z } from 'zod';
import { describeIssues, messageOf, UserError } from '../../src/base/errors.ts';
import { readText } from '../../src/base/files.ts';
import { isObject } from '../../src/base/json.ts';
import { isHttpUrl } from '../../src/base/text.ts';
import { path, pathFrom } from '../../src/cli/setting.ts';
import type { HttpKind } from '../../src/mcp/client/http-transport.ts';
import { isHeader } from '../../src/mcp/wire/headers.ts';
import { withVariables } from './variables.ts';

export interface CommandServer {
  command: string;
  args: string[];
  env?: Record<string, string>;
  cwd?: string;
}

export interface HttpServer {
  url: URL;
  headers: Record<string, string>;
  kind: HttpKind | undefined;
}

/** An MCP server that this machine can run or reach. With no name, it goes by the one that it gives itself. */
export type LocalServer = { name?: string; ignored?: string[] } & (CommandServer | HttpServer);

const KINDS = { stdio: undefined, sse: 'sse', http: undefined, streamablehttp: 'streamable' } as const;

const text = z.union([z.string(), z.number(), z.boolean()], 'must be a text').transform(String);
const url = z.string().trim().refine(isHttpUrl, 'must be an http(s) URL').nullish();
const kind = z
  .string()
  .transform((name) => name.toLowerCase().replace(/[^a-z]/g, ''))
  .pipe(z.enum(Object.keys(KINDS) as (keyof typeof KINDS)[], 'use stdio, sse, http or streamable-http'))
  .nullish();

/** The keys are in lower case, and cover the spellings of the common MCP clients. */
const entry = z
  .looseObject({
    command: z.string().trim().nullish(),
    args: z.array(text).nullish(),
    env: z.record(z.string(), text).nullish(),
    cwd: z.string().trim().nullish(),
    url,
    serverurl: url,
    httpurl: url,
    headers: z
      .record(z.string().trim(), text)
      .refine((given) => Object.entries(given).every(([name, value]) => isHeader(name, value)), 'must be in ASCII')
      .nullish(),
    type: kind,
    transport: kind,
    disabled: z.boolean().nullish(),
    enabled: z.boolean().nullish(),
  })
  .refine(
    (given) => isOff(given) || !given.command !== !(given.url ?? given.serverurl ?? given.httpurl),
    'give either a "command" or a "url"',
  );

/** Reads the `mcpServers` file that desktop MCP clients use. */
export function readServersFile(given: string): LocalServer[] {
  const file = path(given);
  const top = lowerKeys(parse(readText(file)));
  const listed = isObject(top) ? (top.mcpservers ?? top.servers) : undefined;
  if (!isObject(listed)) throw new UserError('it needs an "mcpServers" object, with an entry for each server');
  const filledIn = Object.entries(listed).map(([name, written]) => {
    const given = lowerKeys(written);
    // A server that is turned off needs no variables.
    return [name, isObject(given) && isOff(given) ? { disabled: true } : withVariables(given, name, dirname(file))];
  });
  const parsed = z.record(z.string(), entry).safeParse(Object.fromEntries(filledIn));
  if (parsed.error) throw new UserError(describeIssues(parsed.error));

  const servers = Object.entries(parsed.data)
    .filter(([, given]) => !isOff(given))
    .map(([key, given]): LocalServer => {
      const {
        command,
        args,
        env,
        cwd,
        url,
        serverurl,
        httpurl,
        headers,
        type,
        transport,
        disabled: _off,
        enabled: _on,
        ...rest
      } = given;
      // Other clients have keys of their own, so these earn only a warning.
      const ignored = Object.keys(rest);
      const named = { name: key.trim(), ...(ignored.length > 0 && { ignored }) };
      const folder = cwd ? pathFrom(dirname(file), cwd) : undefined;
      if (command) return { ...named, command, args: args ?? [], env: env ?? {}, cwd: folder };
      return {
        ...named,
        url: new URL(httpurl ?? url ?? serverurl ?? ''),
        headers: headers ?? {},
        kind: KINDS[type ?? transport ?? (httpurl ? 'streamablehttp' : 'http')],
      };
    });
  if (servers.length === 0) throw new UserError('it lists no server that is enabled');
  return servers;
}

function isOff({ disabled, enabled }: { disabled?: unknown; enabled?: unknown }): boolean {
  return disabled === true || enabled === false;
}

function parse(json: string): unknown {
  try {
    return JSON.parse(json);
  } catch (error) {
    // The rest of Node's message may quote the file, keys and all.
    const [cause = ''] = messageOf(error).split(/, (?:\.\.\.)?"| in JSON/);
    const position = /at position (\d+)/.exec(messageOf(error))?.[1];
    const line = position && ` on line ${json.slice(0, Number(position)).split('\n').length}`;
    throw new UserError(
      `it is not JSON${line ?? ''} (${cause}). JSON has no comments, curly quotes or trailing commas`,
    );
  }
}

function lowerKeys(value: unknown): unknown {
  if (!isObject(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, field]) => [key.trim().toLowerCase(), field]));
}
