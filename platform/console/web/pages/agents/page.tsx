import { Bot, Plus } from 'lucide';
import type { VNode } from 'preact';
import type { Agent } from '../../../../registry/agents/agents.ts';
import { ApiError } from '../../api.ts';
import { change, useAnswer, useApi } from '../../data.ts';
import { strings } from '../../preferences.ts';
import { go, href } from '../../router.ts';
import { DialogButton } from '../../ui/dialog.tsx';
import { Checkbox, NameInput } from '../../ui/fields.tsx';
import { Form } from '../../ui/form.tsx';
import { Icon } from '../../ui/icon.tsx';
import { Badge, Empty, Loaded } from '../../ui/notices.tsx';
import { Page, type PageProps, Tabs } from '../../ui/page.tsx';
import type { Values } from '../../ui/values.ts';
import { Bindings } from './bindings.tsx';
import { Clients } from './clients.tsx';
import { Memories } from './memory.tsx';
import { AgentSettings } from './settings.tsx';

export function AgentsPage({ path: [id, tab] }: PageProps): VNode {
  return id ? <AgentPage key={id} id={id} tab={tab} /> : <Agents />;
}

async function create(values: Values): Promise<void> {
  const { id } = await change<Agent>('POST', '/agents', {
    name: values.text('name'),
    builtins: values.has('builtins'),
  });
  go('agents', id, 'settings');
}

function Agents(): VNode {
  const agents = useApi<{ agents: Agent[] }>('/agents');
  const title = strings().agents.newAgent;
  const form = (): VNode => (
    <Form verb={strings().common.create} onSubmit={create}>
      <NameInput />
      <Checkbox name="builtins" label={strings().agents.withBuiltIns} defaultChecked />
    </Form>
  );
  return (
    <Page
      title={strings().common.agents}
      about={strings().agents.about}
      actions={
        <DialogButton look="primary" icon={Plus} title={title} content={form}>
          {title}
        </DialogButton>
      }
    >
      <Loaded from={agents}>
        {({ agents }) =>
          agents.length === 0 ? (
            <Empty icon={Bot} title={strings().agents.empty}>
              <p>{strings().agents.emptyHint}</p>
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
                  <p class="clamp muted">{role_prompt || strings().agents.defaultRole}</p>
                </a>
              ))}
            </div>
          )
        }
      </Loaded>
    </Page>
  );
}

/** It brings a whole speaker's code, which no other page needs. */
function loadPlayground(): Promise<typeof import('../playground/playground.tsx')> {
  return import('../playground/playground.tsx').catch(() => Promise.reject(new ApiError('stale_page')));
}

function AgentPage({ id, tab }: { id: string; tab: string | undefined }): VNode {
  const agent = useApi<Agent>(`/agents/${id}`);
  const playground = useAnswer('playground', loadPlayground, { isCostly: true });
  return (
    <Page title={agent.data?.name ?? strings().common.agent} back={['agents', strings().common.agents]}>
      <Loaded from={agent}>
        {(agent) => (
          <Tabs
            base={['agents', id]}
            current={tab}
            tabs={[
              ['playground', strings().common.playground, null],
              ['services', strings().common.services, <Bindings key="services" agentId={id} />],
              ['memory', strings().memory.title, <Memories key="memory" />],
              ['settings', strings().common.settings, <AgentSettings key="settings" agent={agent} />],
              ['clients', strings().agents.clients, <Clients key="clients" agentId={id} />],
            ]}
          />
        )}
      </Loaded>
      {/* The playground stays mounted, so that its conversation and music go on while another tab is open. */}
      <div hidden={!agent.data || /^(services|memory|settings|clients)$/.test(tab ?? '')}>
        <Loaded from={playground}>{({ Playground }) => <Playground agentId={id} />}</Loaded>
      </div>
    </Page>
  );
}
