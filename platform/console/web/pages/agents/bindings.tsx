import { Plug } from 'lucide';
import type { ComponentChildren, VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { AgentTool } from '../../../../entries/rest/agent-tools.ts';
import type { Instance } from '../../../../registry/instances/instances.ts';
import { useApi } from '../../api.ts';
import { t } from '../../preferences.ts';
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
        () => toast(t('Saved', '已保存')),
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
  const about = t(
    'Ticking a service is your standing approval: the agent calls its tools without asking, except those that ask first.',
    '勾选即表示长期授权：智能体调用它的工具时不再询问，“先询问”的工具除外。',
  );
  return (
    <Section
      title={t('What it can use', '可用的服务')}
      about={about}
      actions={<a href={href('store')}>{t('Find more in the store', '去商店找更多')}</a>}
    >
      <Loaded from={instances}>
        {({ mcps }) =>
          mcps.length === 0 ? (
            <Empty icon={Plug} title={t('No services yet', '还没有服务')}>
              <p>{t('Subscribe to one in the store first.', '请先在商店里订阅。')}</p>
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
        <Fold name={t('Tools', '工具')} about={t('Which of them ask first', '哪些会先询问')}>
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
                  <Badge tone="warn">{t('Asks first', '先询问')}</Badge>
                ) : (
                  <Badge>{t('Runs at once', '直接运行')}</Badge>
                )}
              </Item>
            ))}
        </ul>
      )}
    </Loaded>
  );
}
