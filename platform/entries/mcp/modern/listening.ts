import { ErrorCode } from '@modelcontextprotocol/sdk/types.js';
import { z } from 'zod';
import { describeIssues } from '../../../../src/base/errors.ts';
import type { JsonObject } from '../../../../src/base/json.ts';
import { LISTS, type ListName } from '../../../../src/mcp/client/paging.ts';
import { ACKNOWLEDGED_METHOD, LIST_FEATURES, META } from '../../../../src/mcp/wire/modern.ts';
import type { Holding } from '../../../base/budget.ts';
import type { Grant } from '../../../base/grant.ts';
import type { Client } from '../../../cluster/connections.ts';
import { listChangedMethod } from '../../../gateway/connections/channel.ts';
import { RpcError } from '../../../gateway/core/errors.ts';
import type { Call, Source } from '../../../gateway/core/source.ts';
import { MAX_WATCHES, Watches } from '../watches.ts';
import type { ModernReply } from './reply.ts';

const listenParams = z.object({
  notifications: z.object({
    toolsListChanged: z.boolean().optional(),
    promptsListChanged: z.boolean().optional(),
    resourcesListChanged: z.boolean().optional(),
    resourceSubscriptions: z.array(z.string()).max(MAX_WATCHES).optional(),
  }),
});

/** One `subscriptions/listen`, which stays open and carries the notifications that its client chose. */
export class Listening implements Client {
  readonly grant: Grant;
  readonly speaker = undefined;
  readonly #reply: ModernReply;
  readonly #source: Source;
  readonly #watches: Watches;
  /** The features whose lists the client has asked to hear of. Empty until that is acknowledged. */
  #features: string[] = [];
  #isAcknowledged = false;
  #isClosed = false;

  constructor(grant: Grant, reply: ModernReply, source: Source, holding: Holding) {
    this.grant = grant;
    this.#reply = reply;
    this.#source = source;
    this.#watches = new Watches(source, holding, (uri) => this.#notify('notifications/resources/updated', { uri }));
    reply.onClose(() => {
      this.#isClosed = true;
      this.#watches.clear();
    });
  }

  /** A resource that cannot be watched is left out of the acknowledgement. */
  async start(call: Call): Promise<void> {
    const { data, error } = listenParams.safeParse(this.#reply.request.params);
    if (error) throw new RpcError(ErrorCode.InvalidParams, describeIssues(error));
    const { resourceSubscriptions: uris, ...lists } = data.notifications;
    const watched: string[] = [];
    for (const uri of new Set(uris)) {
      if (this.#isClosed) return;
      await this.#watches.add(uri, call).then(
        () => watched.push(uri),
        () => {},
      );
    }
    const features = LIST_FEATURES.filter((feature) => lists[`${feature}ListChanged`]);
    // The gateway follows only those lists of a server that have been asked for.
    for (const feature of features) this.#source.list(feature, call).catch(() => {});
    this.#isAcknowledged = true;
    this.#features = features;
    this.#notify(ACKNOWLEDGED_METHOD, { notifications: { ...lists, ...(uris && { resourceSubscriptions: watched }) } });
  }

  announce(lists: readonly ListName[]): void {
    const wanted = lists.filter((list) => this.#features.includes(LISTS[list].feature));
    for (const method of new Set(wanted.map(listChangedMethod))) this.#notify(method);
    if (lists.includes('resources')) this.#watches.renew();
  }

  close(): void {
    if (this.#isAcknowledged) this.#reply.succeed({ _meta: { [META.subscription]: this.#reply.request.id } });
    else void this.#reply.close();
  }

  #notify(method: string, params?: JsonObject): void {
    if (this.#isAcknowledged)
      this.#reply.notify(method, { ...params, _meta: { [META.subscription]: this.#reply.request.id } });
  }
}
