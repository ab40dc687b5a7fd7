import { Plug } from 'lucide';
import type { ComponentChildren, VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { AgentTool } from '../../../../entries/rest/agent-tools.ts';
import type { Instance } from '../../../../registry/instances/instances.ts';
import { refresh, useApi } from '../../data.ts';
import { strings } from '../../preferences.ts';
import { href } from '../../router.ts';
import { toast, toastError } from '../../signals.ts';
import { Collapsible } from '../../ui/collapsible.tsx';
import { Badge, Empty, Loaded } from '../../ui/notices.tsx';
import { Item, Section } from '../../ui/page.tsx';
import { setBound } from '../services/subscribe.tsx';
import { aboutOf, Logo, shownName } from '../store/listing.tsx';

/** The most tools that a model is shown in one request. */
const MAX_SHOWN = 128;

/** The API replaces an agent's bindings whole, so each change waits for the one before it. */
let lastChange = Promise.resolve();

interface BindingCheckboxProps {
  agentId: string;
  instanceId: string;
  isBound: boolean;
  children: ComponentChildren;
}

/** Binds or unbinds an instance as soon as it is clicked. */
export function BindingCheckbox({ agentId, instanceId, isBound, children }: BindingCheckboxProps): VNode {
  const [isChecked, setChecked] = useState(isBound);
  useEffect(() => setChecked(isBound), [isBound]);
  const toggle = (wanted: boolean): void => {
    setChecked(wanted);
    lastChange = lastChange
      .then(() => setBound(agentId, instanceId, wanted))
      .then(
        () => toast(strings().common.saved),
        (error) => {
          setChecked(!wanted);
          toastError(error);
        },
      )
      .then(refresh);
  };
  return (
    <label class="checkbox">
      <input type="checkbox" checked={isChecked} onChange={(event) => toggle(event.currentTarget.checked)} />
      {children}
    </label>
  );
}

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
                    <BindingCheckbox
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
                    </BindingCheckbox>
                  ))}
                </div>
              )}
            </Loaded>
          )
        }
      </Loaded>
      <div class="card collapsibles">
        <Collapsible name={strings().common.tools} about={strings().agents.toolsAbout}>
          <AgentTools agentId={agentId} />
        </Collapsible>
      </div>
    </Section>
  );
}

function AgentTools({ agentId }: { agentId: string }): VNode {
  const listed = useApi<{ tools: AgentTool[] }>(`/agents/${agentId}/tools`);
  return (
    <Loaded from={listed}>
      {({ tools }) => (
        <>
          {tools.length > MAX_SHOWN && <p>{strings().agents.manyTools(tools.length, MAX_SHOWN)}</p>}
          <ul class="list">
            {tools
              .toSorted((a, b) => Number(b.asks_first) - Number(a.asks_first))
              .map(({ name, mcp_id, asks_first, declared }) => (
                <Item
                  key={name}
                  title={<a href={href('services', mcp_id)}>{name}</a>}
                  about={!declared && strings().agents.undeclared}
                >
                  {asks_first ? (
                    <Badge tone="warn">{strings().common.asksFirst}</Badge>
                  ) : (
                    <Badge>{strings().agents.runsAtOnce}</Badge>
                  )}
                </Item>
              ))}
          </ul>
        </>
      )}
    </Loaded>
  );
}
