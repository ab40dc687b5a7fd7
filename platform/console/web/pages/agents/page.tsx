import { Bot, Plus } from 'lucide';
import type { VNode } from 'preact';
import type { Agent } from '../../../../registry/agents/agents.ts';
import { request, useApi } from '../../api.ts';
import { MAX_NAME } from '../../limits.ts';
import { t } from '../../preferences.ts';
import { go, href } from '../../router.ts';
import { Opener } from '../../ui/dialog.tsx';
import { Form, Input, Tick, type Values } from '../../ui/form.tsx';
import { Icon } from '../../ui/icon.tsx';
import { Badge, Empty, Loaded } from '../../ui/notices.tsx';
import { Page, type PageProps, Tabs } from '../../ui/page.tsx';
import { Bindings } from './bindings.tsx';
import { Clients } from './clients.tsx';
import { Playground } from './playground.tsx';
import { AgentSettings } from './settings.tsx';

export function AgentsPage({ path: [id, tab] }: PageProps): VNode {
  return id ? <AgentPage key={id} id={id} tab={tab} /> : <Agents />;
}

async function create(values: Values): Promise<void> {
  const { id } = await request<Agent>('POST', '/agents', {
    name: values.text('name'),
    builtins: values.has('builtins'),
  });
  go('agents', id, 'settings');
}

function Agents(): VNode {
  const agents = useApi<{ agents: Agent[] }>('/agents');
  const title = t('New agent', '新建智能体');
  const form = (): VNode => (
    <Form verb={t('Create', '创建')} onSubmit={create}>
      <Input label={t('Name', '名称')} name="name" maxLength={MAX_NAME} required />
      <Tick
        name="builtins"
        label={t('Give it music, alarms and the other built-in services', '启用音乐、闹钟等内置服务')}
        defaultChecked
      />
    </Form>
  );
  return (
    <Page
      title={t('Agents', '智能体')}
      about={t(
        'An agent is what a speaker talks to: a role, a voice and its services.',
        '智能体是音箱背后的大脑：角色、声音和它能用的服务。',
      )}
      actions={
        <Opener look="primary" icon={Plus} title={title} content={form}>
          {title}
        </Opener>
      }
    >
      <Loaded from={agents}>
        {({ agents }) =>
          agents.length === 0 ? (
            <Empty icon={Bot} title={t('No agents yet', '还没有智能体')}>
              <p>{t('Choose "New agent" to make one.', '点“新建智能体”来创建一个。')}</p>
            </Empty>
          ) : (
            <div class="grid">
              {agents.map(({ id, name, role_prompt, llm }) => (
                <a key={id} class="card tile" href={href('agents', id)}>
                  <div class="row">
                    <span class="logo own">
                      <Icon of={Bot} />
                    </span>
                    <h2 class="clip">{name}</h2>
                    {llm && <Badge>{llm.model}</Badge>}
                  </div>
                  <p class="clamp muted">
                    {role_prompt || t('A helpful assistant. Open it to talk to it.', '默认助手。打开即可对话。')}
                  </p>
                </a>
              ))}
            </div>
          )
        }
      </Loaded>
    </Page>
  );
}

function AgentPage({ id, tab }: { id: string; tab: string | undefined }): VNode {
  const agent = useApi<Agent>(`/agents/${id}`);
  return (
    <Page title={agent.data?.name ?? t('Agent', '智能体')} back={['agents', t('Agents', '智能体')]}>
      <Loaded from={agent}>
        {(agent) => (
          <Tabs
            base={['agents', id]}
            current={tab}
            tabs={[
              ['playground', t('Playground', '试玩'), null],
              ['services', t('Services', '服务'), <Bindings key="services" agentId={id} />],
              ['settings', t('Settings', '设置'), <AgentSettings key="settings" agent={agent} />],
              ['clients', t('MCP clients', 'MCP 客户端'), <Clients key="clients" agentId={id} />],
            ]}
          />
        )}
      </Loaded>
      {/* It stays, so that the conversation and the music go on while the agent is changed. */}
      <div hidden={!agent.data || (tab ?? 'playground') !== 'playground'}>
        <Playground agentId={id} />
      </div>
    </Page>
  );
}
