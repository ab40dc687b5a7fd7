import { setTimeout as sleep } from 'node:timers/promises';
import { Refused, type ServedPlatform } from '../bench/platform.ts';
import type { Ability } from './abilities.ts';
import type { Fleet } from './fleet.ts';
import type { Ledger } from './ledger.ts';

const DEVICE_PAUSE_MS = 500;
const WRITER_PAUSE_MS = 50;
/** It is above the gateway's own deadline, so some calls meet that. */
const TIMEOUT_MS = 35_000;
const MAX_UNDER_WAY = 3;
const REVOKER_PAUSE_MS = 200;
/** A balancer's answer when its node dies, and the platform's while it is stopping or its disk is full. */
const FAIR_REFUSALS = [502, 503, 507];

/** Has a device do one thing after another until `stop`, failing or not, so that faults find calls in flight. */
export async function keepBusy(abilities: readonly Ability[], stop: AbortSignal): Promise<void> {
  const underWay = new Set<Promise<unknown>>();
  for (let turn = 0; !stop.aborted; turn++) {
    if (underWay.size < MAX_UNDER_WAY) {
      const work: Promise<unknown> = (abilities[turn % abilities.length] as Ability)(AbortSignal.timeout(TIMEOUT_MS))
        .catch(() => {})
        .finally(() => underWay.delete(work));
      underWay.add(work);
    }
    await sleep(DEVICE_PAUSE_MS);
  }
  await Promise.all(underWay);
}

/** Adds agents until `stop`, and deletes every other one. */
export async function keepWriting(platform: ServedPlatform, ledger: Ledger, stop: AbortSignal): Promise<void> {
  for (let turn = 0; !stop.aborted; turn++) {
    try {
      const id = String((await platform.api('POST', '/v1/agents', { name: 'written' })).id);
      if (turn % 2 === 0) ledger.wrote(id, true);
      else await platform.api('DELETE', `/v1/agents/${id}`).then(() => ledger.wrote(id, false));
    } catch (error) {
      if (error instanceof Refused && !FAIR_REFUSALS.includes(error.status)) ledger.breach(error.message);
    }
    await sleep(WRITER_PAUSE_MS);
  }
}

/** Opens a session on each node with a new token, revokes that, and at once tries each session at two nodes. */
export async function keepRevoking({ platform, nodes }: Fleet, ledger: Ledger, stop: AbortSignal): Promise<void> {
  const tokens = `/v1/agents/${(await platform.api('POST', '/v1/agents', { name: 'revoked' })).id}/tokens`;
  const hello = { protocolVersion: '2025-06-18', capabilities: {}, clientInfo: { name: 'soak', version: '1' } };
  const round = async (): Promise<void> => {
    const { id, token } = await platform.api('POST', tokens, {}, AbortSignal.timeout(TIMEOUT_MS));
    /** Gives the session's id if the request was accepted. */
    const ask = async (at: number, method: string, session?: string): Promise<string | undefined> => {
      const response = await fetch(`${nodes[at % nodes.length]?.url}/mcp`, {
        method: 'POST',
        headers: { Authorization: `Bearer ${token}`, ...(session && { 'Mcp-Session-Id': session }) },
        body: JSON.stringify({ jsonrpc: '2.0', id: 1, method, params: session ? {} : hello }),
        signal: AbortSignal.timeout(TIMEOUT_MS),
      }).catch(() => undefined);
      await response?.text().catch(() => {});
      return response?.ok ? (session ?? String(response.headers.get('mcp-session-id'))) : undefined;
    };
    // After its second request, a session no longer has its token looked up.
    const open = async (at: number): Promise<string | undefined> => {
      const session = await ask(at, 'initialize');
      return session && ask(at, 'ping', session);
    };
    const sessions = await Promise.all(nodes.map((_, at) => open(at)));
    const isRefusal = (error: unknown): boolean => error instanceof Refused && error.status === 404;
    for (;;) {
      const failure = await platform.api('DELETE', `${tokens}/${id}`).then(
        () => undefined,
        (error) => error,
      );
      if (!failure) break;
      // An earlier try went through, but nobody has promised that it holds yet.
      if (isRefusal(failure)) return;
      await sleep(REVOKER_PAUSE_MS);
    }
    const tries = sessions.flatMap((session, at) =>
      session ? [ask(at, 'ping', session), ask(at + 1, 'ping', session)] : [],
    );
    if (tries.length > 0) ledger.revoked(String(id), (await Promise.all(tries)).some(Boolean));
  };
  while (!stop.aborted) await Promise.all([round().catch(() => {}), sleep(REVOKER_PAUSE_MS)]);
}
