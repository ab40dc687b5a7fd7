import { Link } from 'lucide';
import type { VNode } from 'preact';
import type { Server } from '../../../../registry/store/servers.ts';
import { request } from '../../api.ts';
import { MAX_NAME } from '../../limits.ts';
import { strings } from '../../preferences.ts';
import { Opener } from '../../ui/dialog.tsx';
import { Input, type Values } from '../../ui/form.tsx';
import { EndpointFields, endpointIn } from './endpoint.tsx';
import { SubscribeForm, subscribe } from './subscribe.tsx';

/** The server's template stays blank, so that publishing it later gives no key away. */
async function add(values: Values, tests: boolean): Promise<void> {
  const server = await request<Server>('POST', '/mcp-store/servers', {
    name: values.text('name'),
    config_schema: { sse: {} },
  });
  await subscribe(server, values, endpointIn(values), tests).catch(async (error) => {
    // It stays if the subscription did, as when only a binding failed.
    await request('DELETE', `/mcp-store/servers/${server.id}`).catch(() => {});
    throw error;
  });
}

/** Such a server is of no use without its subscription, and would keep its name taken. */
export async function forgetIfAddedByUrl(serverId: string): Promise<void> {
  const { servers } = await request<{ servers: Server[] }>('GET', '/mcp-store/servers');
  const { status, desc, content, config_schema } = servers.find(({ id }) => id === serverId) ?? {};
  if (status !== 'unpublished' || desc || content || config_schema?.sse.url) return;
  // It stays while another subscription uses it.
  await request('DELETE', `/mcp-store/servers/${serverId}`).catch(() => {});
}

export function AddByUrl(): VNode {
  const title = strings().services.addByUrl;
  const form = (): VNode => (
    <SubscribeForm verb={strings().services.testAndAdd} run={add}>
      <Input label={strings().common.name} name="name" maxLength={MAX_NAME} required />
      <EndpointFields />
    </SubscribeForm>
  );
  return (
    <Opener icon={Link} title={title} content={form}>
      {title}
    </Opener>
  );
}
