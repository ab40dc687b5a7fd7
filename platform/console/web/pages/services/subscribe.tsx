import type { ComponentChildren, VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Agent } from '../../../../registry/agents/agents.ts';
import type { Instance } from '../../../../registry/instances/instances.ts';
import type { Server } from '../../../../registry/store/servers.ts';
import { ApiError, hasReason, request } from '../../api.ts';
import { change, useApi } from '../../data.ts';
import { strings } from '../../preferences.ts';
import { go } from '../../router.ts';
import { toast } from '../../signals.ts';
import { Checkbox } from '../../ui/fields.tsx';
import { Form } from '../../ui/form.tsx';
import { Loaded } from '../../ui/notices.tsx';
import type { Values } from '../../ui/values.ts';

export async function boundTo(agentId: string): Promise<string[]> {
  const { selecteds } = await request<{ selecteds: { mcp_id: string }[] }>('GET', `/agents/${agentId}/mcps`);
  return selecteds.map(({ mcp_id }) => mcp_id);
}

/** Leaves the agent's other bindings as they are. */
export async function setBound(agentId: string, instanceId: string, isBound: boolean): Promise<void> {
  const ids = await boundTo(agentId);
  if (ids.includes(instanceId) === isBound) return;
  const mcp_ids = isBound ? [...ids, instanceId] : ids.filter((id) => id !== instanceId);
  await request('PUT', `/agents/${agentId}/mcps`, { mcp_ids });
}

/** Subscribes, tests, and binds to the ticked agents. A test that fails, or whose form is `closed`, leaves nothing behind. */
export async function subscribe(
  server: Server,
  values: Values,
  sse: object | undefined,
  closed: AbortSignal,
): Promise<void> {
  const body = { mcp_id: server.id, name: values.text('name'), desc: server.desc, config: sse && { sse } };
  const { id } = await request<Instance>('POST', '/mcps', body);
  const found = values.has('untested')
    ? undefined
    : await request<{ tools: unknown[] }>('GET', `/mcps/${id}/tools`, undefined, { signal: closed }).catch(
        async (error) => {
          // A server that asks for a sign-in is there. Its page has the button.
          if (!closed.aborted && hasReason(error, 'needs_sign_in')) return undefined;
          await change('DELETE', `/mcps/${id}`);
          throw error;
        },
      );
  for (const agentId of values.all('agents')) await setBound(agentId, id, true);
  toast(found ? strings().services.connected(found.tools.length) : strings().common.saved);
  go('services', id);
}

interface SubscribeProps {
  verb: string;
  children: ComponentChildren;
  run(values: Values, closed: AbortSignal): Promise<void>;
}

export function SubscribeForm({ verb, children, run }: SubscribeProps): VNode {
  const found = useApi<{ agents: Agent[] }>('/agents');
  const [hasFailed, setFailed] = useState(false);
  const submit = (values: Values, closed: AbortSignal): Promise<void> =>
    run(values, closed).catch((error) => {
      if (error instanceof ApiError && error.msg === 'fetch tools failed') setFailed(true);
      throw error;
    });
  return (
    <Form verb={verb} onSubmit={submit}>
      {children}
      <Loaded from={found}>
        {({ agents }) =>
          agents.length > 0 && (
            <fieldset>
              <legend>{strings().services.giveToAgents}</legend>
              {agents.map(({ id, name }) => (
                <Checkbox key={id} label={name} name="agents" value={id} defaultChecked={agents.length === 1} />
              ))}
              <small>{strings().services.giveToAgentsHint}</small>
            </fieldset>
          )
        }
      </Loaded>
      {hasFailed && <Checkbox name="untested" label={strings().services.skipTest} />}
    </Form>
  );
}
