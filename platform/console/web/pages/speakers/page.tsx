import { Plus, Speaker } from 'lucide';
import type { VNode } from 'preact';
import type { Agent } from '../../../../registry/agents/agents.ts';
import type { Device } from '../../../../registry/devices/devices.ts';
import { ApiError, BASE, change, useApi } from '../../api.ts';
import { MAX_NAME } from '../../limits.ts';
import { strings } from '../../preferences.ts';
import { href } from '../../router.ts';
import { toast } from '../../signals.ts';
import { Copyable } from '../../ui/copyable.tsx';
import { DialogButton } from '../../ui/dialog.tsx';
import { Form, Input, Select, type Values } from '../../ui/form.tsx';
import { Empty, Loaded } from '../../ui/notices.tsx';
import { Page } from '../../ui/page.tsx';
import { SpeakerCard } from './card.tsx';
import { Groups } from './groups.tsx';
import { Routines } from './routines.tsx';

const LIVE_MS = 1500;
const IS_LOOPBACK = /^(127\.|localhost$|\[::1\])/.test(location.hostname);

export function SpeakersPage(): VNode {
  const devices = useApi<{ devices: Device[] }>('/devices', { everyMs: LIVE_MS });
  const agents = useApi<{ agents: Agent[] }>('/agents').data?.agents;
  const title = strings().speakers.pairTitle;
  const pair = (
    <DialogButton
      look="primary"
      icon={Plus}
      title={title}
      content={(close) => <PairForm agents={agents} onDone={close} />}
    >
      {title}
    </DialogButton>
  );
  return (
    <Page title={strings().common.speakers} actions={pair}>
      <Loaded from={devices}>
        {({ devices }) =>
          devices.length === 0 ? (
            <Empty icon={Speaker} title={strings().speakers.empty}>
              <p>{strings().speakers.emptyHint}</p>
              <Copyable text={`linx-device run --url ${BASE}/mcp`} />
              {IS_LOOPBACK && <small>{strings().speakers.loopbackHint}</small>}
              {agents?.[0] && <a href={href('agents', agents[0].id)}>{strings().speakers.tryPlayground}</a>}
            </Empty>
          ) : (
            <div class="grid wide">
              {devices.map((device) => (
                <SpeakerCard key={device.device_id} device={device} agents={agents ?? []} />
              ))}
            </div>
          )
        }
      </Loaded>
      {devices.data?.devices[1] && <Groups devices={devices.data.devices} />}
      {devices.data && <Routines devices={devices.data.devices} />}
    </Page>
  );
}

function PairForm({ agents = [], onDone }: { agents: Agent[] | undefined; onDone(): void }): VNode {
  const pair = async (values: Values): Promise<void> => {
    if (values.text('code').normalize('NFKC').match(/\d/g)?.length !== 6) throw new ApiError('short code');
    const agent_id =
      values.text('agent') || (await change<Agent>('POST', '/agents', { name: 'Linxbox', builtins: true })).id;
    const body = { code: values.text('code'), agent_id, name: values.text('name') || undefined };
    const { name } = await change<Device>('POST', '/pairings/claim', body);
    toast(strings().speakers.paired(name));
    onDone();
  };
  return (
    <Form verb={strings().speakers.pair} onSubmit={pair}>
      <Input
        label={strings().speakers.code}
        hint={strings().speakers.codeHint}
        name="code"
        class="code"
        inputMode="numeric"
        placeholder="000000"
        required
      />
      <Input
        label={strings().common.name}
        name="name"
        placeholder={strings().speakers.namePlaceholder}
        maxLength={MAX_NAME}
      />
      {agents.length > 0 && (
        <Select label={strings().common.agent} name="agent" options={agents.map(({ id, name }) => [id, name])} />
      )}
    </Form>
  );
}
