import type { VNode } from 'preact';
import type { Agent } from '../../../../registry/agents/agents.ts';
import type { Feed } from '../../../../services/news/feeds.ts';
import { change, useApi } from '../../api.ts';
import { MAX_NAME } from '../../limits.ts';
import { t } from '../../preferences.ts';
import { href } from '../../router.ts';
import { toast } from '../../signals.ts';
import { Delete } from '../../ui/dialog.tsx';
import { Form, Input } from '../../ui/form.tsx';
import { Badge, Loaded } from '../../ui/notices.tsx';
import { Item, Page, type PageProps, Section, Tabs } from '../../ui/page.tsx';
import { Models } from './models.tsx';
import { Usage } from './usage.tsx';
import { Users } from './users.tsx';

export function SettingsPage({ account, path: [tab] }: PageProps): VNode {
  const home = (
    <>
      <Homes />
      <Feeds />
    </>
  );
  const tabs: Parameters<typeof Tabs>[0]['tabs'] = [
    ['models', t('Models', '模型'), <Models key="models" admin={account.admin} />],
    ['home', t('City and feeds', '城市和订阅源'), home],
    ['usage', t('Usage', '用量'), <Usage key="usage" />],
  ];
  if (account.admin) tabs.push(['users', t('Users', '用户'), <Users key="users" selfId={account.id} />]);
  return (
    <Page title={t('Settings', '设置')}>
      <Tabs base={['settings']} current={tab} tabs={tabs} />
    </Page>
  );
}

function Homes(): VNode {
  const found = useApi<{ agents: Agent[] }>('/agents');
  return (
    <Section
      title={t('Home city', '所在城市')}
      about={t(
        'Where each agent tells the weather for, when you name no place.',
        '不说地点时，各个智能体报哪里的天气。',
      )}
    >
      <Loaded from={found}>
        {({ agents }) =>
          agents.length === 0 ? (
            <a href={href('agents')}>{t('Create an agent first', '请先创建智能体')}</a>
          ) : (
            agents.map(({ id, name, home }) => (
              <Form
                key={id}
                inline
                look="plain"
                onSubmit={(values) =>
                  change('PUT', `/agents/${id}`, { home: values.text('home') }).then(() => toast(t('Saved', '已保存')))
                }
              >
                <Input
                  label={name}
                  name="home"
                  defaultValue={home}
                  placeholder={t('Portland, Oregon', '杭州')}
                  maxLength={200}
                />
              </Form>
            ))
          )
        }
      </Loaded>
    </Section>
  );
}

function Feeds(): VNode {
  const found = useApi<{ feeds: Feed[] }>('/feeds');
  return (
    <Section
      title={t('News and podcasts', '新闻和播客')}
      about={t('Add an RSS or Atom feed, then ask for the news.', '添加 RSS 或 Atom 订阅源后，就可以让它读新闻了。')}
    >
      <Loaded from={found}>
        {({ feeds }) => (
          <ul class="list">
            {feeds.map(({ id, name, url, podcast }) => (
              <Item key={id} title={name} about={<span class="clamp">{url}</span>}>
                {podcast && <Badge>{t('Podcast', '播客')}</Badge>}
                <Delete name={name} warning={url} onConfirm={() => change('DELETE', `/feeds/${id}`)} />
              </Item>
            ))}
          </ul>
        )}
      </Loaded>
      <Form
        inline
        resets
        verb={t('Add', '添加')}
        onSubmit={(values) => change('POST', '/feeds', { name: values.text('name'), url: values.text('url') })}
      >
        <Input label={t('What you will call it', '你对它的称呼')} name="name" maxLength={MAX_NAME} required />
        <Input label={t('Feed URL', '订阅源网址')} name="url" type="url" required />
      </Form>
    </Section>
  );
}
