import { Settings2, Stethoscope } from 'lucide';
import type { VNode } from 'preact';
import type { Agent } from '../../../../registry/agents/agents.ts';
import type { Device } from '../../../../registry/devices/devices.ts';
import { request } from '../../api.ts';
import { useApi } from '../../data.ts';
import { MAX_TURN_TEXT } from '../../limits.ts';
import { strings } from '../../preferences.ts';
import { href } from '../../router.ts';
import { DialogButton } from '../../ui/dialog.tsx';
import { Input } from '../../ui/fields.tsx';
import { Form } from '../../ui/form.tsx';
import { Badge } from '../../ui/notices.tsx';
import { shownName } from '../store/listing.tsx';
import { BoardNotes } from './board.tsx';
import { Doctor } from './doctor.tsx';
import { Facts } from './facts.tsx';
import { absenceOf, pathOf, runnerOn } from './funcs.ts';
import { PlayerControls } from './player-controls.tsx';
import { SpeakerSettings } from './settings.tsx';

export function SpeakerCard({ device }: { device: Device }): VNode {
  const { name, online, state, agent_id } = device;
  const run = runnerOn(device);
  const titles = async (): Promise<string[]> =>
    (await request<{ titles: string[] }>('GET', `${pathOf(device)}/queue`)).titles;
  const agent = useApi<{ agents: Agent[] }>('/agents').data?.agents.find(({ id }) => id === agent_id);
  return (
    <article class="card speaker" aria-label={name}>
      <div class="heading tight">
        <div>
          <h2>{name}</h2>
          <p>{agent && <a href={href('agents', agent.id)}>{agent.name}</a>}</p>
        </div>
        <div class="row">
          <Badge tone={online ? 'good' : undefined}>{online ? strings().speakers.online : absenceOf(device)}</Badge>
          {online && !device.board && (
            <DialogButton
              look="quiet"
              icon={Stethoscope}
              label={strings().speakers.check}
              title={name}
              content={() => <Doctor device={device} />}
            />
          )}
          <DialogButton
            look="quiet"
            icon={Settings2}
            label={strings().speakers.settings}
            title={name}
            content={(close) => <SpeakerSettings device={device} onDone={close} />}
          />
        </div>
      </div>
      <BoardNotes device={device} />
      {state ? (
        <>
          <PlayerControls state={state} run={run} titles={titles} speakerId={device.device_id} />
          <Facts
            state={state}
            run={run}
            roleSetBy={device.role_set_by ? shownName(device.role_set_by.name) : undefined}
          />
          <Form
            inline
            queues
            look="plain"
            verb={strings().speakers.announce}
            onSubmit={(values) => request('POST', `${pathOf(device)}/say`, { text: values.text('text') })}
          >
            <Input
              bare
              label={strings().speakers.announcement}
              placeholder={strings().speakers.announcementPlaceholder}
              name="text"
              maxLength={MAX_TURN_TEXT}
              required
            />
          </Form>
        </>
      ) : (
        <p class="muted">{strings().speakers.offlineHint}</p>
      )}
    </article>
  );
}
