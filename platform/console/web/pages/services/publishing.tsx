import { PackagePlus, Pencil, Plus } from 'lucide';
import type { VNode } from 'preact';
import type { Server } from '../../../../registry/store/servers.ts';
import { change, useApi } from '../../api.ts';
import { MAX_NAME } from '../../limits.ts';
import { strings } from '../../preferences.ts';
import { href } from '../../router.ts';
import { Button } from '../../ui/button.tsx';
import { DeleteButton, DialogButton } from '../../ui/dialog.tsx';
import { Checkbox, Form, Input, TextArea, type Values } from '../../ui/form.tsx';
import { Badge, Empty, Loaded } from '../../ui/notices.tsx';
import { Item, Section } from '../../ui/page.tsx';
import { Logo } from '../store/listing.tsx';
import { EndpointFields, isShared, readEndpoint } from './endpoint.tsx';

const PATH = '/mcp-store/servers';

export function Publishing({ admin }: { admin: boolean }): VNode {
  const own = useApi<{ servers: Server[] }>(PATH);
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
  return (
    <Item
      lead={<Logo of={server} />}
      title={<a href={href('store', id, 'own')}>{name}</a>}
      about={<span class="clamp">{server.desc}</span>}
    >
      {isPublished && <Badge tone="good">{strings().publishing.published}</Badge>}
      {admin && (
        <Button onPress={() => change('PUT', `${PATH}/${id}/${isPublished ? 'unpublish' : 'publish'}`)}>
          {isPublished ? strings().publishing.unpublish : strings().publishing.publish}
        </Button>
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
        onConfirm={() => change('DELETE', `${PATH}/${id}`)}
      />
    </Item>
  );
}

function ServerForm({ server, admin, onDone }: { server?: Server; admin: boolean; onDone(): void }): VNode {
  const sse = server?.config_schema.sse;
  const save = async (values: Values): Promise<void> => {
    const texts = ['name', 'desc', 'content', 'logo_url', 'document_url'].map((name) => [name, values.text(name)]);
    const sharing = admin && { shared_key: values.has('shared'), type: 0 };
    const body = {
      ...Object.fromEntries(texts),
      tags: values.list('tags'),
      config_schema: { sse: { ...sse, ...readEndpoint(values), ...sharing } },
    };
    await (server ? change('PUT', `${PATH}/${server.id}`, body) : change('POST', PATH, body));
    onDone();
  };
  return (
    <Form onSubmit={save}>
      <div class="columns">
        <Input label={strings().common.name} name="name" defaultValue={server?.name} maxLength={MAX_NAME} required />
        <Input label={strings().publishing.tags} name="tags" defaultValue={server?.tags.join(', ')} />
      </div>
      <TextArea rows={2} label={strings().publishing.summary} name="desc" defaultValue={server?.desc} />
      <TextArea label={strings().publishing.description} name="content" defaultValue={server?.content} />
      <div class="columns">
        <Input label={strings().publishing.logoUrl} name="logo_url" type="url" defaultValue={server?.logo_url} />
        <Input
          label={strings().publishing.documentUrl}
          name="document_url"
          type="url"
          defaultValue={server?.document_url}
        />
      </div>
      <EndpointFields endpoint={sse} />
      {admin && (
        <Checkbox
          name="shared"
          label={strings().publishing.shareKeys}
          hint={strings().publishing.shareKeysHint}
          defaultChecked={sse && isShared(sse)}
        />
      )}
    </Form>
  );
}
