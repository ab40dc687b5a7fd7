import { AlarmClock, BellRing, Drama, Mic, MicOff, Settings2, Stethoscope, Undo2, X } from 'lucide';
import type { VNode } from 'preact';
import type { AlarmState } from '../../../../../src/linx/alarms.ts';
import type { DeviceState } from '../../../../../src/linx/protocol.ts';
import type { Agent } from '../../../../registry/agents/agents.ts';
import type { Device } from '../../../../registry/devices/devices.ts';
import { request } from '../../api.ts';
import { formatTime } from '../../format.ts';
import { MAX_TURN_TEXT } from '../../limits.ts';
import { t } from '../../preferences.ts';
import { href } from '../../router.ts';
import { Button } from '../../ui/button.tsx';
import { Opener } from '../../ui/dialog.tsx';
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
          <Badge tone={online ? 'good' : undefined}>{online ? t('Online', '在线') : t('Offline', '离线')}</Badge>
          {online && (
            <Opener
              look="quiet"
              icon={Stethoscope}
              label={t('Check it', '检查音箱')}
              title={name}
              content={() => <Doctor device={device} />}
            />
          )}
          <Opener
            look="quiet"
            icon={Settings2}
            label={t('Speaker settings', '音箱设置')}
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
            verb={t('Announce', '播报')}
            onSubmit={(values) => request('POST', `${pathOf(device)}/say`, { text: values.text('text') })}
          >
            <Input
              bare
              label={t('Words to announce', '要播报的话')}
              placeholder={t('Dinner is ready', '开饭啦')}
              name="text"
              maxLength={MAX_TURN_TEXT}
              required
            />
          </Form>
        </>
      ) : (
        <p class="muted">
          {t(
            'It links again by itself. If it does not, check its power and network.',
            '它会自动重新连接。如果一直离线，请检查电源和网络。',
          )}
        </p>
      )}
    </article>
  );
}

const WAKE_NOTES: Record<NonNullable<DeviceState['wake']>['state'], [string, string]> = {
  ready: ['Wake phrase', '唤醒词'],
  off: ['It does not listen for a wake phrase', '没有在监听唤醒词'],
  muted: [
    'The microphone is muted. On the speaker: linx-device unmute',
    '麦克风已关闭。请在音箱上运行 linx-device unmute',
  ],
  'no-model': [
    'Not ready. On the speaker: linx-device models pull',
    '尚未就绪。请在音箱上运行 linx-device models pull',
  ],
  'no-mic': ['No microphone. Check that it is plugged in', '找不到麦克风，请检查是否已插好'],
};

function Facts({ device, state }: { device: Device; state: DeviceState }): VNode {
  const { wake, role_prompt, rung, alarms, time_zone } = state;
  const setter = device.role_set_by && shownName(device.role_set_by.name);
  return (
    <ul class="list facts">
      {wake && (
        <Item
          lead={<Icon of={wake.state === 'ready' ? Mic : MicOff} />}
          title={wake.phrases.join(' / ') || t('No wake phrase', '没有唤醒词')}
          about={t(...WAKE_NOTES[wake.state])}
        />
      )}
      {role_prompt && (
        <Item
          lead={<Icon of={Drama} />}
          title={<span class="clamp">{role_prompt}</span>}
          about={setter ? t(`Role, set by ${setter}`, `角色，由 ${setter} 设置`) : t('Role', '角色')}
        >
          <Button
            look="quiet"
            icon={Undo2}
            label={t("Back to the agent's role", '恢复默认角色')}
            onPress={() => runFunc(device, 'change_role', { role_prompt: '' })}
          />
        </Item>
      )}
      {rung?.ringing && (
        <Item lead={<Icon of={BellRing} />} title={t('Ringing', '正在响铃')} about={rung.label}>
          <Button look="primary" onPress={() => runFunc(device, 'linx_stop')}>
            {t('Silence', '停止响铃')}
          </Button>
        </Item>
      )}
      {alarms.map((alarm) => (
        <Item
          key={alarm.id}
          lead={<Icon of={AlarmClock} />}
          title={formatTime(alarm.at, {
            month: 'short',
            day: 'numeric',
            weekday: 'short',
            hour: 'numeric',
            minute: '2-digit',
            timeZone: time_zone,
          })}
          about={aboutAlarm(alarm)}
        >
          <Button
            look="quiet"
            icon={X}
            label={t('Cancel this alarm', '取消这个闹钟')}
            onPress={() => runFunc(device, 'linx_alarm_cancel', { id: alarm.id })}
          />
        </Item>
      ))}
    </ul>
  );
}

const DAYS = {
  mon: ['Mon', '周一'],
  tue: ['Tue', '周二'],
  wed: ['Wed', '周三'],
  thu: ['Thu', '周四'],
  fri: ['Fri', '周五'],
  sat: ['Sat', '周六'],
  sun: ['Sun', '周日'],
} as const;

function aboutAlarm({ label, seconds, repeat }: AlarmState): string {
  const kind = seconds === undefined ? t('Alarm', '闹钟') : t('Timer', '计时器');
  const days =
    repeat.length === 7 ? t('Every day', '每天') : repeat.map((day) => t(DAYS[day][0], DAYS[day][1])).join(' ');
  return [label || kind, days].filter(Boolean).join(' · ');
}
