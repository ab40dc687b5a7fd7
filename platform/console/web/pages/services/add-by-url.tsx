import { Link } from 'lucide';
import type { VNode } from 'preact';
import type { Server } from '../../../../registry/store/servers.ts';
import { request } from '../../api.ts';
import { strings } from '../../preferences.ts';
import { DialogButton } from '../../ui/dialog.tsx';
import { NameInput } from '../../ui/fields.tsx';
import type { Values } from '../../ui/values.ts';
import { EndpointFields, readEndpoint } from './endpoint.tsx';
import { SubscribeForm, subscribe } from './subscribe.tsx';

/** The server's template stays blank, so that publishing it later gives no key away. */
async function add(values: Values, closed: AbortSignal): Promise<void> {
  const server = await request<Server>('POST', '/mcp-store/servers', {
    name: values.text('name'),
    config_schema: { sse: {} },
  });
  await subscribe(server, values, readEndpoint(values), closed).catch(async (error) => {
    // The API refuses this if the subscription was kept, as when only a binding failed.
    await request('DELETE', `/mcp-store/servers/${server.id}`).catch(() => {});
    throw error;
  });
}

/** Deletes a server that was added by URL. Without its subscription it is of no use, and would keep its name taken. */
export async function deleteIfAddedByUrl(serverId: string): Promise<void> {
  const { servers } = await request<{ servers: Server[] }>('GET', '/mcp-store/servers');
  const { status, desc, content, config_schema } = servers.find(({ id }) => id === serverId) ?? {};
  if (status !== 'unpublished' || desc || content || config_schema?.sse.url) return;
  // The API refuses this while another subscription uses the server.
  await request('DELETE', `/mcp-store/servers/${serverId}`).catch(() => {});
}

export function AddByUrl(): VNode {
  const title = strings().services.addByUrl;
  const form = (): VNode => (
    <SubscribeForm verb={strings().services.testAndAdd} run={add}>
      <NameInput />
      <EndpointFields />
    </SubscribeForm>
  );
  return (
    <DialogButton icon={Link} title={title} content={form}>
      {title}
    </DialogButton>
  );
}
