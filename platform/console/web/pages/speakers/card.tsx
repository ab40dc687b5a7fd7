import { AlarmClock, BellOff, BellRing, Drama, Mic, MicOff, Moon, Settings2, Stethoscope, Undo2, X } from 'lucide';
import type { VNode } from 'preact';
import type { AlarmState } from '../../../../../src/linx/alarms.ts';
import type { DeviceState } from '../../../../../src/linx/protocol.ts';
import type { Agent } from '../../../../registry/agents/agents.ts';
import type { Device } from '../../../../registry/devices/devices.ts';
import { request } from '../../api.ts';
import { formatTime } from '../../format.ts';
import { MAX_TURN_TEXT } from '../../limits.ts';
import { strings } from '../../preferences.ts';
import { href } from '../../router.ts';
import { Button } from '../../ui/button.tsx';
import { DialogButton } from '../../ui/dialog.tsx';
import { Form, Input } from '../../ui/form.tsx';
import { Icon } from '../../ui/icon.tsx';
import { Badge } from '../../ui/notices.tsx';
import { Item } from '../../ui/page.tsx';
import { shownName } from '../store/listing.tsx';
import { Doctor } from './doctor.tsx';
import { pathOf, runFunc } from './funcs.ts';
import { PlayerControls } from './player-controls.tsx';
import { SpeakerSettings } from './settings.tsx';

export function SpeakerCard({ device, agents }: { device: Device; agents: Agent[] }): VNode {
  const { name, online, state, agent_id } = device;
  const agent = agents.find(({ id }) => id === agent_id);
  return (
    <article class="card speaker" aria-label={name}>
      <div class="heading tight">
        <div>
          <h2>{name}</h2>
          <p>{agent && <a href={href('agents', agent.id)}>{agent.name}</a>}</p>
        </div>
        <div class="row">
          <Badge tone={online ? 'good' : undefined}>
            {online ? strings().speakers.online : strings().speakers.offline}
          </Badge>
          {online && (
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
            content={(close) => <SpeakerSettings device={device} agents={agents} onDone={close} />}
          />
        </div>
      </div>
      {state ? (
        <>
          <PlayerControls state={state} run={(func, args) => runFunc(device, func, args)} />
          <Facts device={device} state={state} />
          <Form
            inline
            resets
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

function Facts({ device, state }: { device: Device; state: DeviceState }): VNode {
  const { wake, role_prompt, rung, alarms, time_zone, do_not_disturb, sleep_at } = state;
  const setter = device.role_set_by && shownName(device.role_set_by.name);
  return (
    <ul class="list facts">
      {wake && (
        <Item
          lead={<Icon of={wake.state === 'ready' ? Mic : MicOff} />}
          title={wake.phrases.join(' / ') || strings().speakers.noWakePhrase}
          about={strings().speakers.wakeStates[wake.state]}
        />
      )}
      {role_prompt && (
        <Item
          lead={<Icon of={Drama} />}
          title={<span class="clamp">{role_prompt}</span>}
          about={setter ? strings().speakers.roleSetBy(setter) : strings().speakers.role}
        >
          <Button
            look="quiet"
            icon={Undo2}
            label={strings().speakers.resetRole}
            onPress={() => runFunc(device, 'change_role', { role_prompt: '' })}
          />
        </Item>
      )}
      {do_not_disturb && (
        <Item lead={<Icon of={BellOff} />} title={strings().speakers.doNotDisturb}>
          <Button onPress={() => runFunc(device, 'linx_do_not_disturb', { on: false })}>
            {strings().speakers.turnOff}
          </Button>
        </Item>
      )}
      {sleep_at && (
        <Item
          lead={<Icon of={Moon} />}
          title={formatTime(sleep_at, { hour: 'numeric', minute: '2-digit', timeZone: time_zone })}
          about={strings().speakers.sleepTimer}
        >
          <Button onPress={() => runFunc(device, 'linx_sleep', { seconds: 0 })}>{strings().speakers.turnOff}</Button>
        </Item>
      )}
      {rung?.ringing && (
        <Item lead={<Icon of={BellRing} />} title={strings().speakers.ringing} about={rung.label}>
          <Button look="primary" onPress={() => runFunc(device, 'linx_stop')}>
            {strings().speakers.silence}
          </Button>
        </Item>
      )}
      {alarms.map((alarm) => (
        <Item
          key={alarm.id}
          lead={<Icon of={AlarmClock} />}
          title={
            alarm.paused_at !== undefined
              ? strings().speakers.paused
              : formatTime(alarm.at, {
                  month: 'short',
                  day: 'numeric',
                  weekday: 'short',
                  hour: 'numeric',
                  minute: '2-digit',
                  timeZone: time_zone,
                })
          }
          about={aboutAlarm(alarm)}
        >
          <Button
            look="quiet"
            icon={X}
            label={strings().speakers.cancelAlarm}
            onPress={() => runFunc(device, 'linx_alarm_cancel', { id: alarm.id })}
          />
        </Item>
      ))}
    </ul>
  );
}

function aboutAlarm({ label, seconds, repeat }: AlarmState): string {
  const kind = seconds === undefined ? strings().speakers.alarm : strings().speakers.timer;
  return [label || kind, repeatText(repeat)].filter(Boolean).join(' · ');
}

function repeatText(repeat: AlarmState['repeat']): string {
  const say = strings().speakers;
  if (!Array.isArray(repeat)) return repeat === 'china_workdays' ? say.chinaWorkdays : say.everyMonth;
  return repeat.length === 7 ? say.everyDay : repeat.map((day) => say.days[day]).join(' ');
}
