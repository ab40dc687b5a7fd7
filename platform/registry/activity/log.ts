import { z } from 'zod';
import type { JsonObject } from '../../../src/base/json.ts';
import { shorten } from '../../../src/base/text.ts';
import type { Caller } from '../../base/caller.ts';
import { now } from '../../base/clock.ts';
import type { Journal } from '../../db/journal.ts';

export const activity = z.object({
  id: z.int(),
  time: z.string(),
  agent_id: z.string(),
  device_id: z.string(),
  session_id: z.string(),
  mcp_id: z.string(),
  mcp_name: z.string(),
  method: z.string(),
  name: z.string().describe('The tool, prompt or resource, as its server calls it'),
  duration_ms: z.int(),
  outcome: z
    .enum(['ok', 'error', 'refused', 'failed', 'cancelled'])
    .describe('error: the server said so. refused: by the tool config. failed: there was no answer'),
  detail: z.string(),
  reason: z.string().optional().describe('For one that failed: the cause, for programs'),
});
export type Activity = z.output<typeof activity>;
export type Outcome = Activity['outcome'];

export interface Begun {
  caller: Caller;
  spec: { id: string; name: string };
  method: string;
  params: JsonObject;
}

/** Who called what. Arguments and results are left out, as they may hold keys. */
export class ActivityLog {
  onCall: ((outcome: Outcome, ms: number) => void) | undefined;
  readonly #journal: Journal<'activity'>;

  constructor(journal: Journal<'activity'>) {
    this.#journal = journal;
  }

  /** Gives the function that records how the call ended. */
  begin({ caller, spec, method, params }: Begun): (outcome: Outcome, detail?: string) => void {
    const [time, start] = [now(), performance.now()];
    return (outcome, detail = '') => {
      const ms = performance.now() - start;
      this.onCall?.(outcome, ms);
      this.#journal.add({
        account_id: caller.accountId,
        time,
        agent_id: caller.agentId,
        device_id: caller.deviceId,
        session_id: caller.sessionId,
        mcp_id: spec.id,
        mcp_name: spec.name,
        method,
        name: method === 'resources/read' ? withoutCredentials(params.uri) : shorten(String(params.name), 200),
        duration_ms: Math.round(ms),
        outcome,
        detail: shorten(detail, 500),
      });
    };
  }
}

/** A URI without its user and its query. */
function withoutCredentials(uri: unknown): string {
  return shorten(
    String(uri)
      .replace(/[?#].*/s, '')
      .replace(/^([^/]*\/\/)[^/]*@/, '$1'),
    200,
  );
}
