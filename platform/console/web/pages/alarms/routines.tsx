import { Pencil, Plus } from 'lucide';
import type { VNode } from 'preact';
import { languageOf } from '../../../../../src/speech/writing-systems.ts';
import type { SavedRoutine } from '../../../../entries/rest/routines.ts';
import type { Device } from '../../../../registry/devices/devices.ts';
import type { Routine } from '../../../../registry/routines/routines.ts';
import { request } from '../../api.ts';
import { change, useApi } from '../../data.ts';
import { formatTime } from '../../format.ts';
import { language, strings } from '../../preferences.ts';
import { DeleteButton, DialogButton, naming } from '../../ui/dialog.tsx';
import { EditForm } from '../../ui/edit-form.tsx';
import { Checkbox, Input, NameInput, Select, TextArea } from '../../ui/fields.tsx';
import { Badge, Loaded } from '../../ui/notices.tsx';
import { Item, Section } from '../../ui/page.tsx';
import type { Values } from '../../ui/values.ts';
import { Days } from './days.tsx';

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
            {routines
              .toSorted((a, b) => Number(isForeign(a)) - Number(isForeign(b)))
              .map((routine) => (
                <Item
                  key={routine.id}
                  title={routine.name}
                  about={
                    <>
                      {triggersOf(routine, devices)}
                      <span class="clamp">{routine.requests.join(' · ')}</span>
                    </>
                  }
                >
                  {!routine.enabled && <Badge>{strings().routines.off}</Badge>}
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

/** Every account starts with routines in each language. */
function isForeign({ name }: Routine): boolean {
  return languageOf(name, language()) !== language();
}

/** What runs it: its phrases, and its time, days and speaker. */
function triggersOf({ phrases, time, days, device_id }: Routine, devices: Device[]): string {
  const say = strings().speakers;
  const when = days.length % 7 === 0 ? say.everyDay : days.map((day) => say.days[day]).join(' ');
  const where = devices.find((device) => device.device_id.toLowerCase() === device_id?.toLowerCase())?.name;
  return [
    ...phrases.map((phrase) => `“${phrase}”`),
    time &&
      (where
        ? `${when} ${formatTime(`2000-01-01T${time}`, { hour: 'numeric', minute: '2-digit' })} · ${where}`
        : strings().routines.speakerGone),
  ]
    .filter(Boolean)
    .join(' · ');
}

type Fields = Omit<Routine, 'id'>;

const BLANK: Fields = {
  name: '',
  phrases: [],
  reply: '',
  requests: [],
  time: null,
  days: [],
  device_id: null,
  enabled: true,
};

function read(values: Values): Fields {
  const time = values.text('time') || null;
  return {
    name: values.text('name'),
    phrases: values.list('phrases', /\n/),
    reply: values.text('reply'),
    requests: values.list('requests', /\n/),
    time,
    days: values.all('days') as Fields['days'],
    device_id: time && (values.text('device_id') || null),
    enabled: values.has('enabled'),
  };
}

function RoutineForm({ routine, devices, onDone }: { routine?: Routine; devices: Device[]; onDone(): void }): VNode {
  const [say, path] = [strings().routines, `/routines/${routine?.id}`];
  const speakers = devices.map(({ device_id, name }): [string, string] => [device_id, name]);
  // One whose speaker was unpaired must not seem to have another.
  if (routine?.device_id && !speakers.some(([id]) => id === routine.device_id)) speakers.unshift(['', '—']);
  const save = async (changes: Partial<Fields>, all: Fields): Promise<string | undefined> => {
    const saved = await (routine
      ? change<SavedRoutine>('PUT', path, changes)
      : change<SavedRoutine>('POST', '/routines', all));
    const unknown = changes.requests ? saved.unknown_requests.map((text) => `“${text}”`) : [];
    return naming(say.savedWithUnknown, unknown) || undefined;
  };
  return (
    <EditForm<Fields>
      saved={routine ?? BLANK}
      latest={routine && (() => request('GET', path))}
      draft={path}
      {...{ read, save, onDone }}
    >
      {(shown) => (
        <>
          <NameInput defaultValue={shown.name} />
          <TextArea
            label={say.phrases}
            name="phrases"
            hint={say.onePerLine}
            rows={2}
            defaultValue={shown.phrases.join('\n')}
          />
          <Input label={say.reply} name="reply" defaultValue={shown.reply} />
          <TextArea
            label={say.requests}
            name="requests"
            hint={say.requestsHint}
            rows={5}
            defaultValue={shown.requests.join('\n')}
          />
          {speakers.length > 0 && (
            <>
              <Input label={say.time} name="time" type="time" defaultValue={shown.time ?? ''} />
              <Days legend={say.days} initial={shown.days} />
              <Select label={say.speaker} name="device_id" initial={shown.device_id ?? undefined} options={speakers} />
            </>
          )}
          <Checkbox label={say.enabled} name="enabled" defaultChecked={shown.enabled} />
        </>
      )}
    </EditForm>
  );
}
