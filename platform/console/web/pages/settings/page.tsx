import type { VNode } from 'preact';
import type { Agent } from '../../../../registry/agents/agents.ts';
import { request } from '../../api.ts';
import { change, useApi } from '../../data.ts';
import { strings } from '../../preferences.ts';
import { href } from '../../router.ts';
import { EditForm } from '../../ui/edit-form.tsx';
import { Input } from '../../ui/fields.tsx';
import { Loaded } from '../../ui/notices.tsx';
import { Page, type PageProps, Section, Tabs } from '../../ui/page.tsx';
import { checkTown } from '../agents/home-town.ts';
import { Models } from './models.tsx';
import { Usage } from './usage.tsx';
import { Users } from './users.tsx';

export function SettingsPage({ account, path: [tab] }: PageProps): VNode {
  const tabs: Parameters<typeof Tabs>[0]['tabs'] = [
    ['models', strings().settings.models, <Models key="models" admin={account.admin} />],
    ['home', strings().common.homeCity, <Homes key="home" />],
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
              <EditForm<Pick<Agent, 'home'>>
                key={id}
                look="plain"
                saved={{ home }}
                latest={() => request('GET', `/agents/${id}`)}
                read={(values) => ({ home: values.text('home') })}
                save={async (changes) => {
                  const words = await checkTown(changes.home);
                  return change('PUT', `/agents/${id}`, changes).then(() => words);
                }}
              >
                {(shown) => (
                  <Input
                    label={name}
                    name="home"
                    defaultValue={shown.home}
                    placeholder={strings().settings.homePlaceholder}
                    maxLength={200}
                  />
                )}
              </EditForm>
            ))
          )
        }
      </Loaded>
    </Section>
  );
}
