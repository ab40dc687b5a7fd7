import type { VNode } from 'preact';
import type { Agent } from '../../../../registry/agents/agents.ts';
import type { Instance } from '../../../../registry/instances/instances.ts';
import { change, request, useApi } from '../../api.ts';
import { MAX_NAME } from '../../limits.ts';
import { t } from '../../preferences.ts';
import { go, href } from '../../router.ts';
import { toast } from '../../signals.ts';
import { Confirm } from '../../ui/dialog.tsx';
import { Form, Input, type Values } from '../../ui/form.tsx';
import { Loaded } from '../../ui/notices.tsx';
import { Section } from '../../ui/page.tsx';
import { BindingTick } from '../agents/bindings.tsx';
import { isBuiltIn, shownName } from '../store/listing.tsx';
import { forgetIfAddedByUrl } from './add-by-url.tsx';
import { EndpointFields, endpointIn } from './endpoint.tsx';
import { setBound } from './subscribe.tsx';

export function InstanceSettings({ instance }: { instance: Instance }): VNode {
  const { id, name, config, allowed_funcs } = instance;
  const agents = useApi<{ agents: Agent[] }>('/agents');
  const hasEndpoint = !isBuiltIn(instance) && !config.sse.url.includes('placeholder.invalid');
  const save = async (values: Values): Promise<void> => {
    await change('PUT', `/mcps/${id}`, {
      name: values.text('name'),
      config: hasEndpoint ? { sse: { ...config.sse, ...endpointIn(values) } } : undefined,
      allowed_funcs: values.has('funcs') ? values.list('funcs') : undefined,
    });
    toast(t('Saved', '已保存'));
    await request('GET', `/mcps/${id}/tools`);
  };
  const remove = async (): Promise<void> => {
    for (const agent of agents.data?.agents ?? []) await setBound(agent.id, id, false);
    await request('DELETE', `/mcps/${id}`);
    await forgetIfAddedByUrl(instance.mcp_id);
    go('services');
  };
  const removal = (
    <Confirm
      look="danger"
      question={t(`Unsubscribe from ${shownName(name)}?`, `退订 ${shownName(name)}？`)}
      warning={t(
        'Every agent loses its tools, and its keys and tool settings are deleted.',
        '所有智能体都会失去它的工具，密钥和工具设置也会被删除。',
      )}
      verb={t('Unsubscribe', '退订')}
      onConfirm={remove}
    >
      {t('Unsubscribe', '退订')}
    </Confirm>
  );
  return (
    <div class="columns top">
      <Section title={t('Connection', '连接')}>
        <Form verb={t('Save and test', '保存并测试')} onSubmit={save} more={removal}>
          <Input label={t('Name', '名称')} name="name" defaultValue={name} maxLength={MAX_NAME} required />
          {hasEndpoint && <EndpointFields endpoint={config.sse} />}
          {allowed_funcs && (
            <Input
              label={t('What it may make a speaker do', '允许它让音箱执行的操作')}
              hint={t('Funcs, with commas between. Others are dropped.', 'func 名称，用逗号分隔。其余的会被丢弃。')}
              name="funcs"
              defaultValue={allowed_funcs.join(', ')}
            />
          )}
        </Form>
      </Section>
      <Section
        title={t('Agents', '智能体')}
        about={t('Those that may call its tools without asking.', '这些智能体可以直接调用它的工具，无需询问。')}
      >
        <Loaded from={agents}>
          {({ agents }) =>
            agents.length === 0 ? (
              <a href={href('agents')}>{t('Create an agent first', '请先创建智能体')}</a>
            ) : (
              agents.map((agent) => <AgentTick key={agent.id} agent={agent} instanceId={id} />)
            )
          }
        </Loaded>
      </Section>
    </div>
  );
}

function AgentTick({ agent, instanceId }: { agent: Agent; instanceId: string }): VNode | null {
  const bound = useApi<{ selecteds: { mcp_id: string }[] }>(`/agents/${agent.id}/mcps`).data?.selecteds;
  if (!bound) return null;
  return (
    <BindingTick agentId={agent.id} instanceId={instanceId} isBound={bound.some(({ mcp_id }) => mcp_id === instanceId)}>
      {agent.name}
    </BindingTick>
  );
}
