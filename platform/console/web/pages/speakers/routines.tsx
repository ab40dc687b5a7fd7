import { Pencil, Plus } from 'lucide';
import type { VNode } from 'preact';
import { WEEKDAYS } from '../../../../../src/language/weekdays.ts';
import type { Device } from '../../../../registry/devices/devices.ts';
import type { Routine } from '../../../../registry/routines/routines.ts';
import { change, useApi } from '../../api.ts';
import { MAX_NAME } from '../../limits.ts';
import { strings } from '../../preferences.ts';
import { DeleteButton, DialogButton } from '../../ui/dialog.tsx';
import { Checkbox, Form, Input, Select, TextArea, type Values } from '../../ui/form.tsx';
import { Badge, Loaded } from '../../ui/notices.tsx';
import { Item, Section } from '../../ui/page.tsx';

export function Routines({ devices }: { devices: Device[] }): VNode {
  const found = useApi<{ routines: Routine[] }>('/routines');
  const add = (
    <DialogButton
      icon={Plus}
      title={strings().routines.add}
      content={(close) => <RoutineForm devices={devices} onDone={close} />}
    >
      {strings().routines.add}
    </DialogButton>
  );
  return (
    <Section title={strings().speakers.routines} about={strings().routines.about} actions={add}>
      <Loaded from={found}>
        {({ routines }) => (
          <ul class="list">
            {routines.length === 0 && <Item title={strings().routines.none} />}
            {routines.map((routine) => (
              <Item
                key={routine.id}
                title={routine.name}
                about={<span class="clamp">{routine.requests.join(' · ')}</span>}
              >
                {(!routine.enabled || routine.time) && (
                  <Badge>{routine.enabled ? routine.time : strings().routines.off}</Badge>
                )}
                <DialogButton
                  look="quiet"
                  icon={Pencil}
                  label={strings().routines.edit(routine.name)}
                  title={routine.name}
                  content={(close) => <RoutineForm routine={routine} devices={devices} onDone={close} />}
                />
                <DeleteButton
                  name={routine.name}
                  warning={strings().routines.deleteWarning}
                  onConfirm={() => change('DELETE', `/routines/${routine.id}`)}
                />
              </Item>
            ))}
          </ul>
        )}
      </Loaded>
    </Section>
  );
}

function RoutineForm({ routine, devices, onDone }: { routine?: Routine; devices: Device[]; onDone(): void }): VNode {
  const say = strings().routines;
  const save = async (values: Values): Promise<void> => {
    const lines = (name: string): string[] =>
      values
        .text(name)
        .split('\n')
        .map((line) => line.trim())
        .filter(Boolean);
    const time = values.text('time') || null;
    await change(routine ? 'PUT' : 'POST', routine ? `/routines/${routine.id}` : '/routines', {
      name: values.text('name'),
      phrases: lines('phrases'),
      reply: values.text('reply'),
      requests: lines('requests'),
      time,
      days: values.all('days'),
      device_id: time && values.text('speaker'),
      enabled: values.has('enabled'),
    });
    onDone();
  };
  return (
    <Form onSubmit={save}>
      <Input label={strings().common.name} name="name" defaultValue={routine?.name} maxLength={MAX_NAME} required />
      <TextArea
        label={say.phrases}
        name="phrases"
        hint={say.onePerLine}
        rows={2}
        defaultValue={routine?.phrases.join('\n')}
      />
      <Input label={say.reply} name="reply" defaultValue={routine?.reply} />
      <TextArea
        label={say.requests}
        name="requests"
        hint={say.requestsHint}
        rows={5}
        defaultValue={routine?.requests.join('\n')}
      />
      {devices.length > 0 && (
        <>
          <Input label={say.time} name="time" type="time" defaultValue={routine?.time ?? ''} />
          <fieldset class="row days">
            <legend>{say.days}</legend>
            {WEEKDAYS.map((day) => (
              <Checkbox
                key={day}
                label={strings().speakers.days[day]}
                name="days"
                value={day}
                defaultChecked={routine?.days.includes(day)}
              />
            ))}
          </fieldset>
          <Select
            label={say.speaker}
            name="speaker"
            initial={routine?.device_id ?? undefined}
            options={devices.map(({ device_id, name }) => [device_id, name])}
          />
        </>
      )}
      <Checkbox label={say.enabled} name="enabled" defaultChecked={routine?.enabled ?? true} />
    </Form>
  );
}
