import { noSuch } from '../../base/errors.ts';
import { accountAsAgent } from '../../base/grant.ts';
import type { Limit } from '../../cluster/shared-limit.ts';
import type { Call } from '../../gateway/core/source.ts';
import type { Gateway } from '../../gateway/gateway.ts';
import type { Upstream } from '../../gateway/instances/upstream.ts';
import type { RouteCall } from './route.ts';

/** Finds the caller's instance, and counts the call. */
export type ResolveInstance = (request: RouteCall<'/:mcp_id', unknown, unknown>) => Promise<[Upstream, Call]>;

export function instanceResolver(gateway: Gateway, calls: Limit): ResolveInstance {
  return async ({ account, params, baseUrl, signal }) => {
    const upstream = await gateway.instance(params.mcp_id);
    if (upstream?.spec.accountId !== account.id) throw noSuch('mcp', params.mcp_id);
    await calls.take(account.id);
    const who = { accountId: account.id, agentId: accountAsAgent(account.id), deviceId: 'api', sessionId: 'api' };
    return [upstream, { caller: { ...who, baseUrl, language: 'en' }, signal }];
  };
}
