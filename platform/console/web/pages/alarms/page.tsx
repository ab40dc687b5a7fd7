import { AlarmClock, Timer } from 'lucide';
import type { VNode } from 'preact';
import type { Device } from '../../../../registry/devices/devices.ts';
import { OFTEN_MS, useApi } from '../../data.ts';
import { MAX_NAME } from '../../limits.ts';
import { strings } from '../../preferences.ts';
import { href } from '../../router.ts';
import { DialogButton } from '../../ui/dialog.tsx';
import { Input } from '../../ui/fields.tsx';
import { Form } from '../../ui/form.tsx';
import { Empty, Loaded } from '../../ui/notices.tsx';
import { Page, type PageProps, Section, Tabs } from '../../ui/page.tsx';
import type { Values } from '../../ui/values.ts';
import { runnerOn } from '../speakers/funcs.ts';
import { Days } from './days.tsx';
import { Routines } from './routines.tsx';
import { AlarmRows } from './rows.tsx';

const DAY_MS = 86_400_000;

export function AlarmsPage({ path: [tab] }: PageProps): VNode {
  const found = useApi<{ devices: Device[] }>('/devices', { everyMs: OFTEN_MS });
  const say = strings().alarms;
  const none = (
    <Empty icon={AlarmClock} title={say.noSpeakers}>
      <a href={href('speakers')}>{strings().speakers.pairTitle}</a>
    </Empty>
  );
  return (
    <Page title={strings().common.alarms}>
      <Loaded from={found}>
        {({ devices }) => (
          <Tabs
            base={['alarms']}
            current={tab}
            tabs={[
              [
                'set',
                say.alarmsAndTimers,
                devices.length === 0
                  ? none
                  : devices.map((device) => <OnSpeaker key={device.device_id} device={device} />),
              ],
              ['routines', strings().speakers.routines, <Routines key="routines" devices={devices} />],
            ]}
          />
        )}
      </Loaded>
    </Page>
  );
}

function OnSpeaker({ device }: { device: Device }): VNode {
  const [say, run, { name, state }] = [strings().alarms, runnerOn(device), device];
  if (!state) return <Section title={name} about={say.offline} />;
  const note = device.board ? strings().boards.alarmsHint : undefined;
  const set = (values: Values, at: string): Promise<void> =>
    run('linx_alarm', {
      id: `console-${Math.random().toString(36).slice(2, 10)}`,
      at,
      label: values.text('label'),
      repeat: values.all('days'),
    });
  const label = <Input label={say.label} name="label" maxLength={MAX_NAME} />;
  const alarmForm = (close: () => void): VNode => (
    <Form verb={say.set} onSubmit={(values) => set(values, nextAt(values.text('time'), state.time_zone)).then(close)}>
      <Input label={say.time} name="time" type="time" defaultValue="07:00" hint={state.time_zone} required />
      <Days legend={say.repeatOn} />
      {label}
    </Form>
  );
  const timerForm = (close: () => void): VNode => (
    <Form
      verb={say.start}
      onSubmit={(values) => set(values, `PT${Math.round(60 * Number(values.text('minutes')))}S`).then(close)}
    >
      <Input
        label={say.minutes}
        name="minutes"
        type="number"
        inputMode="decimal"
        min={0.1}
        max={1440}
        step="any"
        required
      />
      {label}
    </Form>
  );
  const actions = (
    <>
      <DialogButton icon={AlarmClock} title={say.alarmOn(name)} content={alarmForm}>
        {say.newAlarm}
      </DialogButton>
      <DialogButton icon={Timer} title={say.timerOn(name)} content={timerForm}>
        {say.newTimer}
      </DialogButton>
    </>
  );
  return (
    <Section title={name} about={note} actions={actions}>
      <ul class="list facts">
        <AlarmRows state={state} run={run} />
      </ul>
      {state.alarms.length === 0 && <p class="muted">{say.none}</p>}
    </Section>
  );
}

/** The next time that the speaker's own clock shows `time`. Swedish writes dates as ISO 8601 does. */
function nextAt(time: string, timeZone: string | undefined): string {
  const [today = '', now = ''] = new Date().toLocaleString('sv-SE', { timeZone }).split(' ');
  const day = new Date(Date.parse(today) + (time > now ? 0 : DAY_MS));
  return `${day.toISOString().slice(0, 10)}T${time}`;
}
