import { setTimeout as sleep } from 'node:timers/promises';
import { Refused, type ServedPlatform } from '../bench/platform.ts';
import type { Ability } from './abilities.ts';
import type { Ledger } from './ledger.ts';

const DEVICE_PAUSE_MS = 500;
const WRITER_PAUSE_MS = 50;
/** It is above the gateway's own deadline, so some calls meet that. */
const TIMEOUT_MS = 35_000;
const MAX_UNDER_WAY = 3;
/** The platform's answers while it is stopping, and while its disk is full. */
const FAIR_REFUSALS = [503, 507];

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
