import type { VNode } from 'preact';
import type { Agent } from '../../../../registry/agents/agents.ts';
import type { Instance } from '../../../../registry/instances/instances.ts';
import { change, request, useApi } from '../../api.ts';
import { MAX_NAME } from '../../limits.ts';
import { strings } from '../../preferences.ts';
import { go, href } from '../../router.ts';
import { toast } from '../../signals.ts';
import { ConfirmButton } from '../../ui/dialog.tsx';
import { Form, Input, type Values } from '../../ui/form.tsx';
import { Loaded } from '../../ui/notices.tsx';
import { Section } from '../../ui/page.tsx';
import { BindingCheckbox } from '../agents/bindings.tsx';
import { isBuiltIn, shownName } from '../store/listing.tsx';
import { deleteIfAddedByUrl } from './add-by-url.tsx';
import { EndpointFields, readEndpoint } from './endpoint.tsx';
import { setBound } from './subscribe.tsx';

export function InstanceSettings({ instance }: { instance: Instance }): VNode {
  const { id, name, config, allowed_funcs } = instance;
  const agents = useApi<{ agents: Agent[] }>('/agents');
  const hasEndpoint = !isBuiltIn(instance) && !config.sse.url.includes('placeholder.invalid');
  const save = async (values: Values): Promise<void> => {
    await change('PUT', `/mcps/${id}`, {
      name: values.text('name'),
      config: hasEndpoint ? { sse: { ...config.sse, ...readEndpoint(values) } } : undefined,
      allowed_funcs: values.has('funcs') ? values.list('funcs') : undefined,
    });
    toast(strings().common.saved);
    await request('GET', `/mcps/${id}/tools`);
  };
  const remove = async (): Promise<void> => {
    for (const agent of agents.data?.agents ?? []) await setBound(agent.id, id, false);
    await request('DELETE', `/mcps/${id}`);
    await deleteIfAddedByUrl(instance.mcp_id);
    go('services');
  };
  const removal = (
    <ConfirmButton
      look="danger"
      question={strings().services.unsubscribeQuestion(shownName(name))}
      warning={strings().services.unsubscribeWarning}
      verb={strings().services.unsubscribe}
      onConfirm={remove}
    >
      {strings().services.unsubscribe}
    </ConfirmButton>
  );
  return (
    <div class="columns top">
      <Section title={strings().services.connection}>
        <Form verb={strings().common.saveAndTest} onSubmit={save} more={removal}>
          <Input label={strings().common.name} name="name" defaultValue={name} maxLength={MAX_NAME} required />
          {hasEndpoint && <EndpointFields endpoint={config.sse} />}
          {allowed_funcs && (
            <Input
              label={strings().services.allowedFuncs}
              hint={strings().services.allowedFuncsHint}
              name="funcs"
              defaultValue={allowed_funcs.join(', ')}
            />
          )}
        </Form>
      </Section>
      <Section title={strings().common.agents} about={strings().services.agentsAbout}>
        <Loaded from={agents}>
          {({ agents }) =>
            agents.length === 0 ? (
              <a href={href('agents')}>{strings().common.createAgentFirst}</a>
            ) : (
              agents.map((agent) => <AgentCheckbox key={agent.id} agent={agent} instanceId={id} />)
            )
          }
        </Loaded>
      </Section>
    </div>
  );
}

function AgentCheckbox({ agent, instanceId }: { agent: Agent; instanceId: string }): VNode | null {
  const bound = useApi<{ selecteds: { mcp_id: string }[] }>(`/agents/${agent.id}/mcps`).data?.selecteds;
  if (!bound) return null;
  return (
    <BindingCheckbox
      agentId={agent.id}
      instanceId={instanceId}
      isBound={bound.some(({ mcp_id }) => mcp_id === instanceId)}
    >
      {agent.name}
    </BindingCheckbox>
  );
}
