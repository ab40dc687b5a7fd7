import { messageOf } from '../../../src/base/errors.ts';
import { shorten } from '../../../src/base/text.ts';
import type { OAuthSession } from '../../../src/mcp/client/oauth-types.ts';
import { LinkError } from '../../../src/mcp/wire/errors.ts';
import { KeyedQueue } from '../../base/keyed-queue.ts';
import type { Cluster, Remote } from '../../cluster/cluster.ts';
import type { InFlight } from '../../http/in-flight.ts';
import type { Outbound } from '../../http/outbound.ts';
import type { SignIns } from '../../registry/instances/sign-ins.ts';
import type { Target } from '../../registry/instances/spec.ts';
import type { Renew } from '../connections/credential.ts';
import { Redactor } from '../sources/redactor.ts';
import { loadOAuth, oauthFetch } from './oauth-fetch.ts';

type Renewal = [instanceId: string, target: Target, refused: string | undefined];

/** Refreshes stored sign-ins. A refresh token may work only once, so an instance's renewals go one at a time, on one node. */
export class Renewals {
  readonly #signIns: SignIns;
  readonly #outbound: Outbound;
  readonly #renewer: Remote<{ renew: (...args: Renewal) => Promise<OAuthSession | undefined> }>;

  constructor(signIns: SignIns, outbound: Outbound, cluster: Cluster, inFlight: InFlight) {
    const inTurn = new KeyedQueue();
    this.#renewer = cluster.offerOnce('renewals', {
      // A stop waits for it, or a token that the server has replaced would be lost.
      renew: (...args: Renewal) => inFlight.track(() => inTurn.run(args[0], () => this.#renew(...args)), true),
    });
    this.#signIns = signIns;
    this.#outbound = outbound;
  }

  of(instanceId: string, target: Target): Renew {
    return (refused) => this.#renewer.renew(instanceId, target, refused);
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
