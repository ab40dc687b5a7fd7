import { hash } from 'node:crypto';
import { isHttpUrl } from '../../../src/base/text.ts';
import { GUIDE_FUNCS } from '../../../src/linx/funcs.ts';
import { IDENTITY_HEADERS } from '../../../src/linx/protocol.ts';
import type { HttpKind } from '../../../src/mcp/client/http-transport.ts';
import type { Vault } from '../../db/vault.ts';
import { LOCAL } from '../store/builtins.ts';
import { type Secrets, secretsOf } from '../store/secrets.ts';
import { templateOf } from '../store/servers.ts';
import { type Endpoint, isShared, PLACEHOLDER_URL } from '../store/template.ts';
import { blankConfig, type Config } from './config.ts';
import type { InstanceRow } from './rows.ts';
import { signInOf } from './sign-ins.ts';
import type { ToolConfig } from './tool-config.ts';
import { ToolIndex, type ToolPins } from './tool-index.ts';

/** The headers that only the platform may set, in lower case. */
const IDENTITY = IDENTITY_HEADERS.map((name) => name.toLowerCase());

/** A remote server, as the platform dials it. */
export interface Target {
  url: string;
  headers: Record<string, string>;
  kind: HttpKind | undefined;
  /** An admin set or published this URL, so it may be private. */
  trusted: boolean;
  secrets: Secrets;
  /** Its URL and keys are its publisher's, which a sign-in would show to the subscriber. */
  isShared: boolean;
  /** The id of its owner's OAuth sign-in, if there has been one. */
  signInId: string | undefined;
}

/** An instance as the gateway needs it. It has a `builtin` or a `target`. */
export interface InstanceSpec {
  id: string;
  accountId: string;
  serverId: string;
  updatedAt: string;
  name: string;
  prefix: string;
  builtin: string | null;
  target: Target | null;
  /** Instances with the same destination lead to the same tools. */
  destination: string;
  tools: ToolIndex;
  /** Null allows every func. */
  allowedFuncs: readonly string[] | null;
}

export function specOf(row: InstanceRow, vault: Vault): InstanceSpec {
  const target = row.builtin ? null : targetOf(row, vault);
  return {
    id: row.id,
    accountId: row.account_id,
    serverId: row.server_id,
    updatedAt: row.updated_at,
    name: row.name,
    prefix: row.name_prefix,
    builtin: row.builtin,
    target,
    destination:
      row.builtin ?? hash('sha256', JSON.stringify([target?.url, Object.values(target?.headers ?? {}).sort()])),
    tools: new ToolIndex(toolConfigOf(row, vault), row.builtin === LOCAL.id ? pinsOf(row) : undefined),
    allowedFuncs: allowedFuncsOf(row),
  };
}

export function configOf(row: InstanceRow, vault: Vault): Config {
  return row.sealed_config ? vault.unseal(row.sealed_config) : blankConfig(templateOf(vault, row));
}

export function toolConfigOf({ sealed_tool_config }: InstanceRow, vault: Vault): ToolConfig {
  return sealed_tool_config ? vault.unseal(sealed_tool_config) : { tools: [] };
}

export function pinsOf({ tool_pins }: InstanceRow): ToolPins {
  return new Map(JSON.parse(tool_pins ?? '[]'));
}

export function signInStateOf(row: InstanceRow, vault: Vault): 'active' | 'expired' | null {
  if (!row.sealed_sign_in) return null;
  const { id, session } = signInOf(row.sealed_sign_in, targetOf(row, vault).url, vault);
  return id ? (session ? 'active' : 'expired') : null;
}

/** The servers behind `linx-local` are other people's programs, so they start with what any third party gets. */
export function allowedFuncsOf({ allowed_funcs, builtin }: InstanceRow): readonly string[] | null {
  if (allowed_funcs) return JSON.parse(allowed_funcs);
  return builtin && builtin !== LOCAL.id ? null : GUIDE_FUNCS;
}

function targetOf(row: InstanceRow, vault: Vault): Target {
  const template = templateOf(vault, row);
  const shared = isShared(template);
  const used: Endpoint = shared ? template.sse : configOf(row, vault).sse;
  // What a subscriber sent while the server was shared was never checked.
  const url = new URL(isHttpUrl(used.url) ? used.url : PLACEHOLDER_URL);
  for (const [name, value] of filled(used.params)) url.searchParams.set(name, value);
  const headers = Object.fromEntries(filled(used.header).filter(([name]) => !IDENTITY.includes(name.toLowerCase())));
  const isTemplateUrl = used.url === template.sse.url;
  const transportType = used.transport_type ?? (isTemplateUrl ? template.sse.transport_type : undefined);
  const sharer = row.publisher === row.account_id ? 'shared by self' : 'publisher';
  return {
    url: url.href,
    headers,
    kind: transportType === 1 ? 'streamable' : undefined,
    // Only admins make public servers. An entry that came with Linxbox was nobody's choice, so it earns no trust.
    trusted: row.admin === 1 || (row.is_private === 0 && row.publisher !== null && isTemplateUrl),
    secrets: secretsOf(url, headers, shared ? sharer : 'self'),
    isShared: shared && sharer === 'publisher',
    signInId: signInOf(row.sealed_sign_in, url.href, vault).id,
  };
}

/** A form's fields that were left blank are not sent. */
function filled(entries: Endpoint['params']): [string, string][] {
  return Object.entries(entries)
    .map(([name, value]): [string, string] => [name, String(value).trim().toWellFormed()])
    .filter(([, value]) => value !== '');
}
