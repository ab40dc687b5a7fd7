import { Plus } from 'lucide';
import type { VNode } from 'preact';
import type { Agent } from '../../../../registry/agents/agents.ts';
import type { Device } from '../../../../registry/devices/devices.ts';
import { ApiError, request } from '../../api.ts';
import { change, refresh, useApi } from '../../data.ts';
import { MAX_NAME } from '../../limits.ts';
import { strings } from '../../preferences.ts';
import { toast } from '../../signals.ts';
import { DialogButton } from '../../ui/dialog.tsx';
import { Input, Select } from '../../ui/fields.tsx';
import { Form } from '../../ui/form.tsx';
import { Loaded } from '../../ui/notices.tsx';
import { Page } from '../../ui/page.tsx';
import type { Values } from '../../ui/values.ts';
import { BoardAddress } from './board.tsx';
import { SpeakerCard } from './card.tsx';
import { FirstQuestion, FirstSteps } from './first-steps.tsx';
import { pathOf, runnerOn } from './funcs.ts';
import { Groups } from './groups.tsx';
import { refuseTakenName } from './taken-name.ts';

const LIVE_MS = 1500;
const [LINK_LOOKS, LINK_LOOK_MS] = [20, 150];

export function SpeakersPage(): VNode {
  const found = useApi<{ devices: Device[] }>('/devices', { everyMs: LIVE_MS });
  const title = strings().speakers.pairTitle;
  const pair = (
    <DialogButton look="primary" icon={Plus} title={title} content={(close) => <PairForm onDone={close} />}>
      {title}
    </DialogButton>
  );
  return (
    <Page title={strings().common.speakers} actions={found.data?.devices[0] && pair}>
      <Loaded from={found}>
        {({ devices }) =>
          devices[0] ? (
            <>
              {devices.length === 1 && <FirstQuestion key={devices[0].created_at} device={devices[0]} />}
              <div class="grid wide">
                {devices.map((device) => (
                  <SpeakerCard key={device.device_id} device={device} />
                ))}
              </div>
              <Groups devices={devices.filter(({ board }) => !board)} />
            </>
          ) : (
            <FirstSteps pair={pair} />
          )
        }
      </Loaded>
    </Page>
  );
}

function PairForm({ onDone }: { onDone(): void }): VNode {
  const found = useApi<{ agents: Agent[] }>('/agents');
  const say = strings().speakers;
  const pair = async (values: Values): Promise<void> => {
    const code = values.text('code').normalize('NFKC').replace(/\D/g, '');
    if (code.length !== 6) throw new ApiError('short_code', '', { field: 'code' });
    // One that is offline may be this very speaker, with its card written anew.
    await refuseTakenName(values.text('name'), ({ online }) => online);
    const agents = found.data?.agents ?? (await request<{ agents: Agent[] }>('GET', '/agents')).agents;
    const agent_id =
      values.text('agent_id') ||
      (agents[0] ?? (await change<Agent>('POST', '/agents', { name: 'Linxbox', builtins: true }))).id;
    const device = await request<Device>('POST', '/pairings/claim', {
      code,
      agent_id,
      name: values.text('name') || undefined,
    });
    await (device.board ? giveOurZone(device) : untilOnline(device)).finally(refresh);
    toast(say.paired(device.name));
    onDone();
  };
  return (
    <Form verb={say.pair} onSubmit={pair}>
      <Input
        label={say.code}
        hint={say.codeHint}
        name="code"
        class="code"
        inputMode="numeric"
        placeholder="000000"
        required
      />
      <Input label={strings().common.name} name="name" placeholder={say.namePlaceholder} maxLength={MAX_NAME} />
      <Loaded from={found}>
        {({ agents }) =>
          agents[1] && (
            <Select label={strings().common.agent} name="agent_id" options={agents.map(({ id, name }) => [id, name])} />
          )
        }
      </Loaded>
      <BoardAddress />
    </Form>
  );
}

/** A speaker links a moment after its pairing, and its card should not say "Offline" first. */
async function untilOnline(device: Device): Promise<void> {
  for (let looks = 0; looks < LINK_LOOKS && !(await request<Device>('GET', pathOf(device))).online; looks++)
    await new Promise((resolve) => setTimeout(resolve, LINK_LOOK_MS));
}

/** A board knows no time zone, and a server's is often UTC. */
function giveOurZone(board: Device): Promise<void> {
  return runnerOn(board)('linx_configure', { time_zone: new Intl.DateTimeFormat().resolvedOptions().timeZone });
}
