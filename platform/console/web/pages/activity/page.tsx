import { Activity as ActivityIcon, MessagesSquare, Trash2 } from 'lucide';
import type { ComponentChildren, VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Transcript } from '../../../../entries/rest/transcripts.ts';
import type { Activity, Outcome } from '../../../../registry/activity/log.ts';
import type { Agent } from '../../../../registry/agents/agents.ts';
import type { Device } from '../../../../registry/devices/devices.ts';
import type { Instance } from '../../../../registry/instances/instances.ts';
import { change, query, SELDOM_MS, useApi } from '../../api.ts';
import { duration, when } from '../../format.ts';
import { t } from '../../preferences.ts';
import { href } from '../../router.ts';
import { Button } from '../../ui/button.tsx';
import { Confirm } from '../../ui/dialog.tsx';
import { Select } from '../../ui/form.tsx';
import { Badge, Empty, Loaded } from '../../ui/notices.tsx';
import { Item, Page, type PageProps, Pager, Tabs } from '../../ui/page.tsx';
import { shownName } from '../store/listing.tsx';
import { Chart } from './chart.tsx';

const OUTCOMES: Record<Outcome, [en: string, zh: string, tone?: 'good' | 'bad' | 'warn']> = {
  ok: ['OK', '成功', 'good'],
  error: ['Error', '出错', 'bad'],
  failed: ['No answer', '无应答', 'bad'],
  refused: ['Refused', '被拒绝', 'warn'],
  cancelled: ['Cancelled', '已取消'],
};

export type Filter = Record<string, string>;
type Namer = (deviceId: string) => string;

export function ActivityPage({ path: [tab] }: PageProps): VNode {
  const [filter, setFilter] = useState<Filter>({});
  const agents = useApi<{ agents: Agent[] }>('/agents').data?.agents ?? [];
  const devices = useApi<{ devices: Device[] }>('/devices').data?.devices ?? [];
  const instances = useApi<{ mcps: Instance[] }>('/mcps').data?.mcps ?? [];
  const choose = (name: string, label: string, options: [string, string][]): VNode => (
    <Select
      {...{ name, label }}
      initial={filter[name]}
      options={[['', t('All', '全部')], ...options]}
      onPick={(value) => setFilter({ ...filter, [name]: value })}
    />
  );
  const filters = (more?: ComponentChildren): VNode => (
    <div class="filters">
      {choose(
        'agent_id',
        t('Agent', '智能体'),
        agents.map(({ id, name }) => [id, name]),
      )}
      {choose(
        'device_id',
        t('Speaker', '音箱'),
        devices.map(({ device_id, name }) => [device_id, name]),
      )}
      {more}
    </div>
  );
  const nameOf: Namer = (id) =>
    devices.find(({ device_id }) => device_id === id)?.name ??
    (id.startsWith('playground-') ? t('Playground', '试玩') : id);
  const who = { agent_id: filter.agent_id ?? '', device_id: filter.device_id ?? '' };
  const calls = (
    <>
      {filters(
        <>
          {choose(
            'mcp_id',
            t('Service', '服务'),
            instances.map(({ id, name }) => [id, shownName(name)]),
          )}
          {choose(
            'outcome',
            t('Outcome', '结果'),
            Object.entries(OUTCOMES).map(([id, [en, zh]]) => [id, t(en, zh)]),
          )}
        </>,
      )}
      <Chart filter={filter} />
      <Calls key={query(filter)} filter={filter} nameOf={nameOf} />
    </>
  );
  const turns = (
    <>
      {filters()}
      <Turns key={query(who)} filter={who} nameOf={nameOf} />
    </>
  );
  return (
    <Page title={t('Activity', '活动')}>
      <Tabs
        base={['activity']}
        current={tab}
        tabs={[
          ['calls', t('Calls', '调用'), calls],
          ['conversations', t('Conversations', '对话'), turns],
        ]}
      />
    </Page>
  );
}

/** A log, newest first, a page at a time. */
function Paged<Data>({
  path,
  filter,
  children,
}: {
  path: string;
  filter: Filter;
  children(data: Data): ComponentChildren;
}): VNode {
  const [cursors, setCursors] = useState<number[]>([]);
  const found = useApi<Data & { next_cursor: number | null }>(
    `${path}${query({ ...filter, cursor: cursors.at(-1) })}`,
    { everyMs: SELDOM_MS },
  );
  const page = cursors.length + 1;
  return (
    <Loaded from={found}>
      {(data) => (
        <>
          {children(data)}
          <Pager
            page={page}
            pages={data.next_cursor ? Number.POSITIVE_INFINITY : page}
            onPage={(wanted) => setCursors([...cursors, data.next_cursor ?? 0].slice(0, wanted - 1))}
          />
        </>
      )}
    </Loaded>
  );
}

function Calls({ filter, nameOf }: { filter: Filter; nameOf: Namer }): VNode {
  return (
    <Paged<{ calls: Activity[] }> path="/activity" filter={filter}>
      {({ calls }) =>
        calls.length === 0 ? (
          <Empty icon={ActivityIcon} title={t('No calls here', '没有调用记录')}>
            <a href={href('agents')}>{t('Talk to an agent, or widen the filters', '和智能体说句话，或放宽筛选条件')}</a>
          </Empty>
        ) : (
          <ul class="list card">
            {calls.map(({ id, time, name, mcp_name, device_id, duration_ms, outcome, detail }) => (
              <Item
                key={id}
                title={<code>{name}</code>}
                about={[when(time), shownName(mcp_name), nameOf(device_id), detail].filter(Boolean).join(' · ')}
              >
                <small class="figure">{duration(duration_ms)}</small>
                <Badge tone={OUTCOMES[outcome][2]}>{t(OUTCOMES[outcome][0], OUTCOMES[outcome][1])}</Badge>
              </Item>
            ))}
          </ul>
        )
      }
    </Paged>
  );
}

function Turns({ filter, nameOf }: { filter: Filter; nameOf: Namer }): VNode {
  return (
    <Paged<{ turns: Transcript[] }> path="/transcripts" filter={filter}>
      {({ turns }) =>
        turns.length === 0 ? (
          <Empty icon={MessagesSquare} title={t('No conversations here', '没有对话记录')}>
            <a href={href('agents')}>{t('Talk to an agent, or widen the filters', '和智能体说句话，或放宽筛选条件')}</a>
          </Empty>
        ) : (
          <>
            <ul class="list card">
              {turns.map(({ id, time, device_id, text, reply, answered_by }) => (
                <Item
                  key={id}
                  title={
                    <>
                      <strong>{text}</strong>
                      <br />
                      {reply}
                    </>
                  }
                  about={[
                    when(time),
                    nameOf(device_id),
                    answered_by === 'model' ? t('By the model', '由模型回答') : t('By the rules', '由规则回答'),
                  ].join(' · ')}
                >
                  <Button
                    look="quiet"
                    icon={Trash2}
                    label={t('Delete this turn', '删除这条对话')}
                    onPress={() => change('DELETE', `/transcripts?id=${id}`)}
                  />
                </Item>
              ))}
            </ul>
            <div class="row">
              <Confirm
                look="danger"
                question={t('Delete these conversations?', '删除这些对话？')}
                warning={t('All that match the filters go, on every page.', '所有页里符合筛选条件的对话都会被删除。')}
                verb={t('Delete', '删除')}
                onConfirm={() => change('DELETE', `/transcripts${query(filter)}`)}
              >
                {t('Delete all of these', '全部删除')}
              </Confirm>
            </div>
          </>
        )
      }
    </Paged>
  );
}
