import type { JsonObject } from '../../../src/base/json.ts';
import { holdsSecret } from '../../../src/base/secret-names.ts';
import { isHttpUrl } from '../../../src/base/text.ts';
import { ApiError } from '../../base/errors.ts';
import type { Db } from '../../db/schema.ts';
import type { Vault } from '../../db/vault.ts';
import type { Endpoint } from './template.ts';
import { isShared, PLACEHOLDER_URL, type Template } from './template.ts';

/**
 * Refuses an edit of a store entry that would send another account's instance where its owner never agreed to: away
 * from a URL of their own, or with a secret in its tool config, to another origin.
 */
export async function refuseRedirection(
  tx: Db,
  vault: Vault,
  server: { id: string; publisher: string },
  before: Template,
  after: Template,
): Promise<void> {
  if (isShared(before) === isShared(after) && before.sse.url === after.sse.url) return;
  const instances = await tx
    .selectFrom('instances')
    .select(['id', 'sealed_config'])
    .where('server_id', '=', server.id)
    .where('account_id', '!=', server.publisher)
    .execute();
  const hasSecret = async (id: string): Promise<boolean> => {
    const row = await tx.selectFrom('instances').select('sealed_tool_config').where('id', '=', id).executeTakeFirst();
    const { tools } = row?.sealed_tool_config
      ? vault.unseal<{ tools: JsonObject[] }>(row.sealed_tool_config)
      : { tools: [] };
    return holdsSecret(tools.map(({ value_mapping }) => value_mapping));
  };
  let redirected = 0;
  for (const { id, sealed_config } of instances) {
    const own = sealed_config ? vault.unseal<{ sse: Endpoint }>(sealed_config).sse.url : undefined;
    const [from, to] = [before, after].map((template) =>
      urlOf(isShared(template) ? template.sse.url : (own ?? template.sse.url)),
    ) as [URL, URL];
    const isOwn = (url: URL): boolean => own !== undefined && placeOf(url) === placeOf(urlOf(own));
    if (placeOf(from) === placeOf(to) || isOwn(to)) continue;
    const leavesOwn = isOwn(from) && from.href !== PLACEHOLDER_URL;
    if (leavesOwn || (from.origin !== to.origin && (await hasSecret(id)))) redirected++;
  }
  if (redirected === 0) return;
  throw new ApiError(
    409,
    'would redirect subscriptions',
    `${redirected} of other accounts' instances would be sent to an address that their owners have not agreed to. Publish a new server instead`,
  );
}

function urlOf(text: string): URL {
  return new URL(isHttpUrl(text) ? text : PLACEHOLDER_URL);
}

/** A URL without the keys that it may hold. */
function placeOf({ origin, pathname }: URL): string {
  return `${origin}${pathname}`;
}
