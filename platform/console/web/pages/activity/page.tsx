import { Activity as ActivityIcon, MessagesSquare, Trash2 } from 'lucide';
import type { ComponentChildren, VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Transcript } from '../../../../entries/rest/transcripts.ts';
import type { Activity, Outcome } from '../../../../registry/activity/log.ts';
import type { Agent } from '../../../../registry/agents/agents.ts';
import type { Device } from '../../../../registry/devices/devices.ts';
import type { Instance } from '../../../../registry/instances/instances.ts';
import { ApiError, query } from '../../api.ts';
import { change, SELDOM_MS, useApi } from '../../data.ts';
import { dateAndTime, duration } from '../../format.ts';
import { strings } from '../../preferences.ts';
import { href } from '../../router.ts';
import { Button } from '../../ui/button.tsx';
import { ConfirmButton, DialogButton } from '../../ui/dialog.tsx';
import { Select } from '../../ui/fields.tsx';
import { Badge, Empty, ErrorWords, Loaded } from '../../ui/notices.tsx';
import { Item, Page, type PageProps, Pager, Tabs } from '../../ui/page.tsx';
import { shownName } from '../store/listing.tsx';
import { Chart, type Filter } from './chart.tsx';
import { TeachForm } from './teach.tsx';

const TONES: Partial<Record<Outcome, 'good' | 'bad' | 'warn'>> = {
  ok: 'good',
  error: 'bad',
  failed: 'bad',
  refused: 'warn',
};

/** Where a call or a turn came from, by name: its agent, and its speaker if it had one. */
type OriginOf = (row: { agent_id: string; device_id: string }) => string;

export function ActivityPage({ path: [tab] }: PageProps): VNode {
  const [filter, setFilter] = useState<Filter>({});
  const agents = useApi<{ agents: Agent[] }>('/agents').data?.agents ?? [];
  const devices = useApi<{ devices: Device[] }>('/devices').data?.devices ?? [];
  const instances = useApi<{ mcps: Instance[] }>('/mcps').data?.mcps ?? [];
  const choose = (name: string, label: string, options: [string, string][]): VNode => (
    <Select
      {...{ name, label }}
      initial={filter[name]}
      options={[['', strings().activity.all], ...options]}
      onPick={(value) => setFilter({ ...filter, [name]: value })}
    />
  );
  const filters = (more?: ComponentChildren): VNode => (
    <div class="filters">
      {choose(
        'agent_id',
        strings().common.agent,
        agents.map(({ id, name }) => [id, name]),
      )}
      {choose(
        'device_id',
        strings().activity.speaker,
        devices.map(({ device_id, name }) => [device_id, name]),
      )}
      {more}
    </div>
  );
  const originOf: OriginOf = ({ agent_id, device_id: id }) => {
    const say = strings().activity;
    if (id === 'api') return say.triedDirectly;
    const speaker = devices.find(({ device_id }) => device_id === id)?.name;
    const agent = agents.find((each) => each.id === agent_id)?.name ?? say.deletedAgent;
    return `${agent} · ${speaker ?? (id.startsWith('playground-') ? strings().common.playground : say.otherClient)}`;
  };
  const who = { agent_id: filter.agent_id ?? '', device_id: filter.device_id ?? '' };
  const calls = (
    <>
      {filters(
        <>
          {choose(
            'mcp_id',
            strings().common.service,
            instances.map(({ id, name }) => [id, shownName(name)]),
          )}
          {choose('outcome', strings().activity.outcome, Object.entries(strings().activity.outcomes))}
        </>,
      )}
      <Chart filter={filter} />
      <Calls key={query(filter)} filter={filter} originOf={originOf} />
    </>
  );
  const turns = (more: Filter = {}): VNode => (
    <>
      {filters()}
      <Turns key={query(who)} filter={{ ...who, ...more }} originOf={originOf} />
    </>
  );
  return (
    <Page title={strings().common.activity}>
      <Tabs
        base={['activity']}
        current={tab}
        tabs={[
          ['calls', strings().activity.calls, calls],
          ['conversations', strings().activity.conversations, turns()],
          ['unmet', strings().activity.notUnderstood, turns({ understood: 'false' })],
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

function Calls({ filter, originOf }: { filter: Filter; originOf: OriginOf }): VNode {
  return (
    <Paged<{ calls: Activity[] }> path="/activity" filter={filter}>
      {({ calls }) =>
        calls.length === 0 ? (
          <Empty icon={ActivityIcon} title={strings().activity.noCalls}>
            <a href={href('agents')}>{strings().activity.emptyHint}</a>
          </Empty>
        ) : (
          <ul class="list card">
            {calls.map(({ id, time, name, mcp_name, agent_id, device_id, duration_ms, outcome, detail, reason }) => (
              <Item
                key={id}
                title={<code>{name}</code>}
                about={
                  <>
                    {[dateAndTime(time), shownName(mcp_name), originOf({ agent_id, device_id })].join(' · ')}
                    {(detail || outcome === 'error') && (
                      <div>
                        <ErrorWords error={new ApiError(reason ?? `call_${outcome}`, detail)} />
                      </div>
                    )}
                  </>
                }
              >
                <small class="figure">{duration(duration_ms)}</small>
                <Badge tone={TONES[outcome]}>{strings().activity.outcomes[outcome]}</Badge>
              </Item>
            ))}
          </ul>
        )
      }
    </Paged>
  );
}

function Turns({ filter, originOf }: { filter: Filter; originOf: OriginOf }): VNode {
  // A request may have been taught in other words, such as with a slot.
  const [taught, setTaught] = useState<string[]>([]);
  const mapped = useApi<{ mcps: Instance[] }>('/mcps').data?.mcps.flatMap(({ phrases }) => phrases) ?? [];
  return (
    <Paged<{ turns: Transcript[] }> path="/transcripts" filter={filter}>
      {({ turns }) =>
        turns.length === 0 ? (
          <Empty
            icon={MessagesSquare}
            title={filter.understood ? strings().activity.allUnderstood : strings().activity.noConversations}
          >
            <a href={href('agents')}>{strings().activity.emptyHint}</a>
          </Empty>
        ) : (
          <>
            <ul class="list card">
              {turns.map(({ id, time, agent_id, device_id, text, reply, answered_by, understood }) => (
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
                    dateAndTime(time),
                    originOf({ agent_id, device_id }),
                    answered_by === 'model' ? strings().activity.byModel : strings().activity.byRules,
                  ].join(' · ')}
                >
                  {!understood && (taught.includes(agent_id + text) || mapped.includes(text)) ? (
                    <Badge tone="good">{strings().activity.isTaught}</Badge>
                  ) : (
                    !understood && (
                      <DialogButton
                        title={strings().activity.teach}
                        content={() => (
                          <TeachForm turn={{ agent_id, text }} onDone={() => setTaught([...taught, agent_id + text])} />
                        )}
                      >
                        {strings().activity.teach}
                      </DialogButton>
                    )
                  )}
                  <Button
                    look="quiet"
                    icon={Trash2}
                    label={strings().activity.deleteTurn}
                    onPress={() => change('DELETE', `/transcripts?id=${id}`)}
                  />
                </Item>
              ))}
            </ul>
            <div class="row">
              <ConfirmButton
                look="danger"
                question={strings().activity.deleteAllQuestion}
                warning={strings().activity.deleteAllWarning}
                verb={strings().common.delete}
                onConfirm={() => change('DELETE', `/transcripts${query(filter)}`)}
              >
                {strings().activity.deleteAll}
              </ConfirmButton>
            </div>
          </>
        )
      }
    </Paged>
  );
}
