import { ExternalLink } from 'lucide';
import type { VNode } from 'preact';
import { isHttpUrl } from '../../../../../src/base/text.ts';
import type { Instance } from '../../../../registry/instances/instances.ts';
import type { Server } from '../../../../registry/store/servers.ts';
import { useApi } from '../../data.ts';
import { MAX_NAME } from '../../limits.ts';
import { strings } from '../../preferences.ts';
import { href } from '../../router.ts';
import { Input } from '../../ui/fields.tsx';
import { Icon } from '../../ui/icon.tsx';
import { Badge, Loaded } from '../../ui/notices.tsx';
import { Page, Section } from '../../ui/page.tsx';
import { EndpointFields, isShared, readEndpoint } from '../services/endpoint.tsx';
import { SubscribeForm, subscribe } from '../services/subscribe.tsx';
import { aboutOf, Logo, shownName, shownTags } from './listing.tsx';

export function ServerPage({ id, isOwn }: { id: string; isOwn: boolean }): VNode {
  const server = useApi<Server>(`/mcp-store/${isOwn ? '' : 'public/'}servers/${id}`);
  const instances = useApi<{ mcps: Instance[] }>('/mcps', { isCostly: true });
  return (
    <Page title={shownName(server.data?.name ?? strings().store.server)} back={['store', strings().common.store]}>
      <Loaded from={server}>
        {(server) => (
          <div class="columns top">
            <About server={server} />
            <Loaded from={instances}>
              {({ mcps }) => <Subscribe server={server} mine={mcps.filter(({ mcp_id }) => mcp_id === id)} />}
            </Loaded>
          </div>
        )}
      </Loaded>
    </Page>
  );
}

function About({ server }: { server: Server }): VNode {
  return (
    <div class="card">
      <div class="row">
        <Logo of={server} />
        {shownTags(server.tags).map(([name, tag]) => (
          <Badge key={tag}>{name}</Badge>
        ))}
      </div>
      <p>{aboutOf(server)}</p>
      {server.content && <div class="prose" dangerouslySetInnerHTML={{ __html: server.content }} />}
      {isHttpUrl(server.document_url) && (
        <a class="back" href={server.document_url} target="_blank" rel="noreferrer">
          {strings().store.documentation} <Icon of={ExternalLink} />
        </a>
      )}
    </div>
  );
}

function Subscribe({ server, mine }: { server: Server; mine: Instance[] }): VNode {
  const { sse } = server.config_schema;
  const about = mine.length > 0 && (
    <>
      {strings().store.alreadySubscribed}
      {mine.map(({ id, name }) => (
        <a key={id} class="spaced" href={href('services', id)}>
          {shownName(name)}
        </a>
      ))}
    </>
  );
  return (
    <Section title={strings().store.subscribe} about={about}>
      <SubscribeForm
        verb={strings().store.testAndSubscribe}
        run={(values, closed) => subscribe(server, values, isShared(sse) ? undefined : readEndpoint(values), closed)}
      >
        <Input
          label={strings().common.name}
          name="name"
          defaultValue={mine.length > 0 ? `${server.name} ${mine.length + 1}` : server.name}
          maxLength={MAX_NAME}
          required
        />
        {!isShared(sse) && <EndpointFields endpoint={sse} isTemplate />}
      </SubscribeForm>
    </Section>
  );
}
