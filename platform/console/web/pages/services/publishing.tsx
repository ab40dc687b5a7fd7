import { PackagePlus, Pencil, Plus } from 'lucide';
import type { VNode } from 'preact';
import type { Instance } from '../../../../registry/instances/instances.ts';
import type { Server } from '../../../../registry/store/servers.ts';
import { request } from '../../api.ts';
import { change, useApi } from '../../data.ts';
import { strings } from '../../preferences.ts';
import { href } from '../../router.ts';
import { ConfirmButton, DeleteButton, DialogButton, naming } from '../../ui/dialog.tsx';
import { Badge, Empty, Loaded } from '../../ui/notices.tsx';
import { Item, Section } from '../../ui/page.tsx';
import { Logo } from '../store/listing.tsx';
import { isShared } from './endpoint.tsx';
import { PublishForm, SERVERS } from './publish.tsx';
import { ServerForm, subscribersOf } from './server-form.tsx';

export function Publishing({ admin }: { admin: boolean }): VNode {
  const own = useApi<{ servers: Server[] }>(SERVERS);
  const title = strings().publishing.newServer;
  return (
    <Section
      title={strings().publishing.title}
      about={admin ? strings().publishing.adminAbout : strings().publishing.userAbout}
      actions={
        <DialogButton icon={Plus} title={title} content={(close) => <ServerForm admin={admin} onDone={close} />}>
          {title}
        </DialogButton>
      }
    >
      <Loaded from={own}>
        {({ servers }) =>
          servers.length === 0 ? (
            <Empty icon={PackagePlus} title={strings().publishing.empty}>
              <p>{strings().publishing.emptyHint}</p>
            </Empty>
          ) : (
            <ul class="list">
              {servers.map((server) => (
                <Row key={server.id} server={server} admin={admin} />
              ))}
            </ul>
          )
        }
      </Loaded>
    </Section>
  );
}

function Row({ server, admin }: { server: Server; admin: boolean }): VNode {
  const { id, name, status } = server;
  const isPublished = status === 'published';
  const subscribers = async (sentence: (names: string) => string): Promise<string> =>
    naming(sentence, (await subscribersOf(server)).subscribers);
  const { keepUsingKeys, keepUsing } = strings().publishing;
  return (
    <Item
      lead={<Logo of={server} />}
      title={<a href={href('store', id, 'own')}>{name}</a>}
      about={<span class="clamp">{server.desc}</span>}
    >
      {isPublished && <Badge tone="good">{strings().publishing.published}</Badge>}
      {isPublished && (
        <ConfirmButton
          question={strings().publishing.unpublishQuestion(name)}
          warning={strings().publishing.unpublishWarning}
          affected={async () => [await subscribers(isShared(server.config_schema.sse) ? keepUsingKeys : keepUsing)]}
          verb={strings().publishing.unpublish}
          onConfirm={() => change('PUT', `${SERVERS}/${id}/unpublish`)}
        >
          {strings().publishing.unpublish}
        </ConfirmButton>
      )}
      {admin && !isPublished && (
        <DialogButton
          title={strings().publishing.publishQuestion(name)}
          content={(close) => <PublishForm server={server} onDone={close} />}
        >
          {strings().publishing.publish}
        </DialogButton>
      )}
      <DialogButton
        look="quiet"
        icon={Pencil}
        label={strings().publishing.edit}
        title={name}
        content={(close) => <ServerForm server={server} admin={admin} onDone={close} />}
      />
      <DeleteButton
        name={name}
        warning={strings().publishing.deleteWarning}
        obstacle={async () => (await subscribers(strings().publishing.hasSubscribers)) || ownUse(server)}
        onConfirm={() => change('DELETE', `${SERVERS}/${id}`)}
      />
    </Item>
  );
}

/** Adding a server by URL also subscribes its owner to it. */
async function ownUse({ id }: Server): Promise<string> {
  const { mcps } = await request<{ mcps: Instance[] }>('GET', '/mcps');
  return naming(
    strings().publishing.youSubscribe,
    mcps.filter(({ mcp_id }) => mcp_id === id),
  );
}
