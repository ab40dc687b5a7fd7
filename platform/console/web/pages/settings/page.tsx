import type { VNode } from 'preact';
import type { Agent } from '../../../../registry/agents/agents.ts';
import { change, useApi } from '../../api.ts';
import { strings } from '../../preferences.ts';
import { href } from '../../router.ts';
import { toast } from '../../signals.ts';
import { Form, Input } from '../../ui/form.tsx';
import { Loaded } from '../../ui/notices.tsx';
import { Page, type PageProps, Section, Tabs } from '../../ui/page.tsx';
import { Feeds } from '../music/feeds.tsx';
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
