import type { VNode } from 'preact';
import type { Agent } from '../../../../registry/agents/agents.ts';
import type { Feed } from '../../../../services/news/feeds.ts';
import { change, useApi } from '../../api.ts';
import { MAX_NAME } from '../../limits.ts';
import { strings } from '../../preferences.ts';
import { href } from '../../router.ts';
import { toast } from '../../signals.ts';
import { DeleteButton } from '../../ui/dialog.tsx';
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
    ['models', strings().settings.models, <Models key="models" admin={account.admin} />],
    ['home', strings().settings.cityAndFeeds, home],
    ['usage', strings().settings.usage, <Usage key="usage" />],
  ];
  if (account.admin) tabs.push(['users', strings().settings.users, <Users key="users" selfId={account.id} />]);
  return (
    <Page title={strings().common.settings}>
      <Tabs base={['settings']} current={tab} tabs={tabs} />
    </Page>
  );
}

function Homes(): VNode {
  const found = useApi<{ agents: Agent[] }>('/agents');
  return (
    <Section title={strings().common.homeCity} about={strings().settings.homeAbout}>
      <Loaded from={found}>
        {({ agents }) =>
          agents.length === 0 ? (
            <a href={href('agents')}>{strings().common.createAgentFirst}</a>
          ) : (
            agents.map(({ id, name, home }) => (
              <Form
                key={id}
                inline
                look="plain"
                onSubmit={(values) =>
                  change('PUT', `/agents/${id}`, { home: values.text('home') }).then(() =>
                    toast(strings().common.saved),
                  )
                }
              >
                <Input
                  label={name}
                  name="home"
                  defaultValue={home}
                  placeholder={strings().settings.homePlaceholder}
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
    <Section title={strings().settings.feeds} about={strings().settings.feedsAbout}>
      <Loaded from={found}>
        {({ feeds }) => (
          <ul class="list">
            {feeds.map(({ id, name, url, podcast }) => (
              <Item key={id} title={name} about={<span class="clamp">{url}</span>}>
                {podcast && <Badge>{strings().settings.podcast}</Badge>}
                <DeleteButton name={name} warning={url} onConfirm={() => change('DELETE', `/feeds/${id}`)} />
              </Item>
            ))}
          </ul>
        )}
      </Loaded>
      <Form
        inline
        resets
        verb={strings().common.add}
        onSubmit={(values) => change('POST', '/feeds', { name: values.text('name'), url: values.text('url') })}
      >
        <Input label={strings().settings.feedName} name="name" maxLength={MAX_NAME} required />
        <Input label={strings().settings.feedUrl} name="url" type="url" required />
      </Form>
    </Section>
  );
}
