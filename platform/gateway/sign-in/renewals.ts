import pLimit, { type LimitFunction } from 'p-limit';
import { messageOf } from '../../../src/base/errors.ts';
import { shorten } from '../../../src/base/text.ts';
import type { OAuthSession } from '../../../src/mcp/client/oauth-types.ts';
import { LinkError } from '../../../src/mcp/wire/errors.ts';
import type { Outbound } from '../../http/outbound.ts';
import type { SignIns } from '../../registry/instances/sign-ins.ts';
import type { Target } from '../../registry/instances/spec.ts';
import type { Renew } from '../connections/credential.ts';
import { Redactor } from '../sources/redactor.ts';
import { loadOAuth, oauthFetch } from './oauth-fetch.ts';

/** Refreshes stored sign-ins. A refresh token may work only once, so an instance's renewals go one at a time. */
export class Renewals {
  readonly #signIns: SignIns;
  readonly #outbound: Outbound;
  readonly #queues = new Map<string, LimitFunction>();

  constructor(signIns: SignIns, outbound: Outbound) {
    this.#signIns = signIns;
    this.#outbound = outbound;
  }

  of(instanceId: string, target: Target): Renew {
    return async (refused) => {
      const queue = this.#queues.get(instanceId) ?? pLimit(1);
      this.#queues.set(instanceId, queue);
      return queue(() =>
        this.#renew(instanceId, target, refused).finally(
          () => queue.pendingCount === 0 && this.#queues.delete(instanceId),
        ),
      );
    };
  }

  async #renew(instanceId: string, target: Target, refused: string | undefined): Promise<OAuthSession | undefined> {
    const { id, session } = await this.#signIns.get(instanceId, target.url);
    if (!session || id !== target.signInId) return undefined;
    const isDue = session.refreshToken !== undefined && (session.renewAt ?? Number.POSITIVE_INFINITY) <= Date.now();
    if (session.accessToken !== refused && !isDue) return session;
    const renewed = await (await loadOAuth()).refresh(session, oauthFetch(this.#outbound, target)).catch((error) => {
      const secrets = [session.refreshToken, session.client.client_secret].filter((secret) => secret !== undefined);
      const cause = Redactor.of(secrets, true)?.redact(messageOf(error));
      throw new LinkError('unreachable', `its sign-in could not be renewed: ${shorten(cause ?? '', 300)}`);
    });
    await this.#signIns.update(instanceId, target.url, (stored) =>
      stored.id === id ? { ...stored, session: renewed } : undefined,
    );
    return renewed;
  }
}
