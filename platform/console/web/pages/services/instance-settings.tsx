import type { VNode } from 'preact';
import type { Agent } from '../../../../registry/agents/agents.ts';
import type { Instance } from '../../../../registry/instances/instances.ts';
import { request } from '../../api.ts';
import { change, useApi } from '../../data.ts';
import { strings } from '../../preferences.ts';
import { go, href } from '../../router.ts';
import { ConfirmButton, naming } from '../../ui/dialog.tsx';
import { EditForm } from '../../ui/edit-form.tsx';
import { Input, NameInput } from '../../ui/fields.tsx';
import { Loaded } from '../../ui/notices.tsx';
import { Section } from '../../ui/page.tsx';
import type { Values } from '../../ui/values.ts';
import { BindingCheckbox } from '../agents/bindings.tsx';
import { isBuiltIn, shownName } from '../store/listing.tsx';
import { deleteIfAddedByUrl } from './add-by-url.tsx';
import { type Address, EndpointFields, readEndpoint } from './endpoint.tsx';
import { boundTo, setBound } from './subscribe.tsx';

interface Fields {
  name: string;
  address: Address | undefined;
  allowed_funcs: Instance['allowed_funcs'];
}

function fieldsOf({ name, is_shared, config: { sse }, allowed_funcs }: Instance): Fields {
  return {
    name,
    address: is_shared ? undefined : { url: sse.url, params: sse.params, header: sse.header },
    allowed_funcs,
  };
}

function read(values: Values): Fields {
  return {
    name: values.text('name'),
    address: values.has('url') ? readEndpoint(values) : undefined,
    allowed_funcs: values.has('allowed_funcs') ? values.list('allowed_funcs') : null,
  };
}

export function InstanceSettings({ instance }: { instance: Instance }): VNode {
  const [say, { id, name, config }, path] = [strings().services, instance, `/mcps/${instance.id}`];
  const agents = useApi<{ agents: Agent[] }>('/agents');
  const save = async ({ address, ...changes }: Partial<Fields>): Promise<void> => {
    await change('PUT', path, { ...changes, config: address && { sse: { ...config.sse, ...address } } });
    // The instance's page shows how that went.
    if (address) await change('GET', `${path}/tools`).catch(() => {});
  };
  const users = async (): Promise<Agent[]> => {
    const { agents } = await request<{ agents: Agent[] }>('GET', '/agents');
    const bound = await Promise.all(agents.map((agent) => boundTo(agent.id)));
    return agents.filter((_, at) => bound[at]?.includes(id));
  };
  const remove = async (): Promise<void> => {
    for (const agent of await users()) await setBound(agent.id, id, false);
    await request('DELETE', path);
    await deleteIfAddedByUrl(instance.mcp_id);
    go('services');
  };
  return (
    <div class="columns top">
      <Section title={say.connection}>
        <EditForm
          saved={fieldsOf(instance)}
          latest={async () => fieldsOf(await request('GET', path))}
          draft={path}
          {...{ read, save }}
        >
          {(shown) => (
            <>
              <NameInput defaultValue={shown.name} />
              {shown.address && <EndpointFields endpoint={shown.address} />}
              {!shown.address && !isBuiltIn(instance) && <small>{say.usesSharedKeys}</small>}
              {shown.allowed_funcs && (
                <Input
                  label={say.allowedFuncs}
                  hint={say.allowedFuncsHint}
                  name="allowed_funcs"
                  defaultValue={shown.allowed_funcs.join(', ')}
                />
              )}
            </>
          )}
        </EditForm>
        <div class="foot">
          <ConfirmButton
            look="danger"
            question={say.unsubscribeQuestion(shownName(name))}
            warning={say.unsubscribeWarning}
            affected={async () => [naming(say.agentsLoseIt, await users())]}
            verb={say.unsubscribe}
            onConfirm={remove}
          >
            {say.unsubscribe}
          </ConfirmButton>
        </div>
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
