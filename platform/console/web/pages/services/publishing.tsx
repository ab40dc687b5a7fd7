import { PackagePlus, Pencil, Plus } from 'lucide';
import type { VNode } from 'preact';
import type { Server } from '../../../../registry/store/servers.ts';
import { change, useApi } from '../../api.ts';
import { MAX_NAME } from '../../limits.ts';
import { t } from '../../preferences.ts';
import { href } from '../../router.ts';
import { Button } from '../../ui/button.tsx';
import { Delete, Opener } from '../../ui/dialog.tsx';
import { Form, Input, TextArea, Tick, type Values } from '../../ui/form.tsx';
import { Badge, Empty, Loaded } from '../../ui/notices.tsx';
import { Item, Section } from '../../ui/page.tsx';
import { Logo } from '../store/listing.tsx';
import { EndpointFields, endpointIn, isShared } from './endpoint.tsx';

const PATH = '/mcp-store/servers';

export function Publishing({ admin }: { admin: boolean }): VNode {
  const own = useApi<{ servers: Server[] }>(PATH);
  const title = t('New server', '新建服务器');
  return (
    <Section
      title={t('Your servers', '你的服务器')}
      about={
        admin
          ? t('One that you publish is in the store for every account.', '发布后，所有账户都能在商店里看到。')
          : t('Only you see these. An admin can publish to the store.', '只有你能看到。只有管理员才能发布到商店。')
      }
      actions={
        <Opener icon={Plus} title={title} content={(close) => <ServerForm admin={admin} onDone={close} />}>
          {title}
        </Opener>
      }
    >
      <Loaded from={own}>
        {({ servers }) =>
          servers.length === 0 ? (
            <Empty icon={PackagePlus} title={t('None yet', '还没有')}>
              <p>{t('Choose "New server" to describe one.', '点“新建服务器”来添加一个。')}</p>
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
      {isPublished && <Badge tone="good">{t('Published', '已发布')}</Badge>}
      {admin && (
        <Button onPress={() => change('PUT', `${PATH}/${id}/${isPublished ? 'unpublish' : 'publish'}`)}>
          {isPublished ? t('Unpublish', '下架') : t('Publish', '发布')}
        </Button>
      )}
      <Opener
        look="quiet"
        icon={Pencil}
        label={t('Edit', '编辑')}
        title={name}
        content={(close) => <ServerForm server={server} admin={admin} onDone={close} />}
      />
      <Delete
        name={name}
        warning={t('This cannot be undone.', '此操作无法撤销。')}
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
      config_schema: { sse: { ...sse, ...endpointIn(values), ...sharing } },
    };
    await (server ? change('PUT', `${PATH}/${server.id}`, body) : change('POST', PATH, body));
    onDone();
  };
  return (
    <Form onSubmit={save}>
      <div class="columns">
        <Input label={t('Name', '名称')} name="name" defaultValue={server?.name} maxLength={MAX_NAME} required />
        <Input
          label={t('Tags, with commas between', '标签，用逗号分隔')}
          name="tags"
          defaultValue={server?.tags.join(', ')}
        />
      </div>
      <TextArea rows={2} label={t('Summary', '简介')} name="desc" defaultValue={server?.desc} />
      <TextArea label={t('Description, in HTML', '详细介绍（HTML）')} name="content" defaultValue={server?.content} />
      <div class="columns">
        <Input label={t('Logo URL', '图标网址')} name="logo_url" type="url" defaultValue={server?.logo_url} />
        <Input
          label={t('Documentation URL', '文档网址')}
          name="document_url"
          type="url"
          defaultValue={server?.document_url}
        />
      </div>
      <EndpointFields endpoint={sse} />
      {admin && (
        <Tick
          name="shared"
          label={t('Subscribers use my keys, without seeing them', '订阅者使用我的密钥，但看不到它们')}
          hint={t(
            'Otherwise everyone can read the URL, keys and headers, which pre-fill their form.',
            '否则网址、密钥和请求头会预填到订阅表单里，所有人都能看到。',
          )}
          defaultChecked={sse && isShared(sse)}
        />
      )}
    </Form>
  );
}
