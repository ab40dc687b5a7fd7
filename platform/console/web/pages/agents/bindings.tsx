import { Plug } from 'lucide';
import type { ComponentChildren, VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { AgentTool } from '../../../../entries/rest/agent-tools.ts';
import type { Instance } from '../../../../registry/instances/instances.ts';
import { useApi } from '../../api.ts';
import { strings } from '../../preferences.ts';
import { href } from '../../router.ts';
import { signal, toast, toastError } from '../../signals.ts';
import { Badge, Empty, Loaded } from '../../ui/notices.tsx';
import { Item, Section } from '../../ui/page.tsx';
import { setBound } from '../services/subscribe.tsx';
import { Fold } from '../services/tools.tsx';
import { aboutOf, Logo, shownName } from '../store/listing.tsx';

interface TickProps {
  agentId: string;
  instanceId: string;
  isBound: boolean;
  children: ComponentChildren;
}

/** It takes effect at once. Bindings are replaced whole, so quick ticks take turns. */
export function BindingTick({ agentId, instanceId, isBound, children }: TickProps): VNode {
  const [isTicked, setTicked] = useState(isBound);
  useEffect(() => setTicked(isBound), [isBound]);
  const tick = (wanted: boolean): void => {
    setTicked(wanted);
    lastChange = lastChange
      .then(() => setBound(agentId, instanceId, wanted))
      .then(
        () => toast(strings().common.saved),
        (error) => {
          setTicked(!wanted);
          toastError(error);
        },
      )
      .then(() => signal('changed'));
  };
  return (
    <label class="tick">
      <input type="checkbox" checked={isTicked} onChange={(event) => tick(event.currentTarget.checked)} />
      {children}
    </label>
  );
}

let lastChange = Promise.resolve();

export function Bindings({ agentId }: { agentId: string }): VNode {
  const instances = useApi<{ mcps: Instance[] }>('/mcps');
  const bound = useApi<{ selecteds: { mcp_id: string }[] }>(`/agents/${agentId}/mcps`);
  const about = strings().agents.bindingsAbout;
  return (
    <Section
      title={strings().agents.bindings}
      about={about}
      actions={<a href={href('store')}>{strings().agents.findMore}</a>}
    >
      <Loaded from={instances}>
        {({ mcps }) =>
          mcps.length === 0 ? (
            <Empty icon={Plug} title={strings().common.noServices}>
              <p>{strings().agents.subscribeFirst}</p>
            </Empty>
          ) : (
            <Loaded from={bound}>
              {({ selecteds }) => (
                <div class="grid bindings">
                  {mcps.map((instance) => (
                    <BindingTick
                      key={instance.id}
                      agentId={agentId}
                      instanceId={instance.id}
                      isBound={selecteds.some(({ mcp_id }) => mcp_id === instance.id)}
                    >
                      <Logo of={instance} />
                      <span class="words">
                        {shownName(instance.name)}
                        <small class="clamp">{aboutOf(instance)}</small>
                      </span>
                    </BindingTick>
                  ))}
                </div>
              )}
            </Loaded>
          )
        }
      </Loaded>
      <div class="card folds">
        <Fold name={strings().common.tools} about={strings().agents.toolsAbout}>
          <AgentTools agentId={agentId} />
        </Fold>
      </div>
    </Section>
  );
}

function AgentTools({ agentId }: { agentId: string }): VNode {
  const listed = useApi<{ tools: AgentTool[] }>(`/agents/${agentId}/tools`);
  return (
    <Loaded from={listed}>
      {({ tools }) => (
        <ul class="list">
          {tools
            .toSorted((a, b) => Number(b.asks_first) - Number(a.asks_first))
            .map(({ name, mcp_id, asks_first }) => (
              <Item key={name} title={<a href={href('services', mcp_id)}>{name}</a>}>
                {asks_first ? (
                  <Badge tone="warn">{strings().common.asksFirst}</Badge>
                ) : (
                  <Badge>{strings().agents.runsAtOnce}</Badge>
                )}
              </Item>
            ))}
        </ul>
      )}
    </Loaded>
  );
}
