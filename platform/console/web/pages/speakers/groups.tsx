import { Pencil, Plus } from 'lucide';
import type { VNode } from 'preact';
import type { Device } from '../../../../registry/devices/devices.ts';
import type { SpeakerGroup } from '../../../../registry/devices/groups.ts';
import { ApiError, request } from '../../api.ts';
import { change, useApi } from '../../data.ts';
import { strings } from '../../preferences.ts';
import { DeleteButton, DialogButton } from '../../ui/dialog.tsx';
import { EditForm } from '../../ui/edit-form.tsx';
import { Checkbox, FieldError, NameInput } from '../../ui/fields.tsx';
import { Loaded } from '../../ui/notices.tsx';
import { Item, Section } from '../../ui/page.tsx';

export function Groups({ devices }: { devices: Device[] }): VNode | null {
  const say = strings().speakers;
  const found = useApi<{ groups: SpeakerGroup[]; missing: string[] }>('/groups');
  if (devices.length < 2 && !found.data?.groups[0]) return null;
  const add = (
    <DialogButton icon={Plus} title={say.addGroup} content={(close) => <GroupForm devices={devices} onDone={close} />}>
      {say.addGroup}
    </DialogButton>
  );
  const namesIn = ({ device_ids }: SpeakerGroup): string =>
    devices.flatMap(({ device_id, name }) => (device_ids.includes(device_id) ? name : [])).join(' · ');
  return (
    <Section title={say.groups} about={say.groupsAbout} actions={add}>
      <Loaded from={found}>
        {({ groups, missing }) => (
          <>
            {missing.length > 0 && (
              <p>
                {say.groupsNeed} <code>sudo apt install {missing.join(' ')}</code>
              </p>
            )}
            <ul class="list">
              {groups.map((group) => (
                <Item key={group.id} title={group.name} about={namesIn(group)}>
                  <DialogButton
                    look="quiet"
                    icon={Pencil}
                    label={say.editGroup(group.name)}
                    title={group.name}
                    content={(close) => <GroupForm group={group} devices={devices} onDone={close} />}
                  />
                  <DeleteButton
                    name={group.name}
                    warning={say.deleteGroupWarning}
                    onConfirm={() => change('DELETE', `/groups/${group.id}`)}
                  />
                </Item>
              ))}
            </ul>
          </>
        )}
      </Loaded>
    </Section>
  );
}

type Fields = Pick<SpeakerGroup, 'name' | 'device_ids'>;

function GroupForm({ group, devices, onDone }: { group?: SpeakerGroup; devices: Device[]; onDone(): void }): VNode {
  const path = `/groups/${group?.id}`;
  const save = (changes: Partial<Fields>, all: Fields): Promise<unknown> => {
    if (all.device_ids.length === 0) throw new ApiError('no_members', '', { field: 'device_ids' });
    return group ? change('PUT', path, changes) : change('POST', '/groups', all);
  };
  return (
    <EditForm<Fields>
      saved={group ?? { name: '', device_ids: [] }}
      latest={group && (() => request('GET', path))}
      read={(values) => ({ name: values.text('name'), device_ids: values.all('device_ids') })}
      {...{ save, onDone }}
    >
      {(shown) => (
        <>
          <NameInput defaultValue={shown.name} />
          <fieldset>
            <legend>{strings().common.speakers}</legend>
            {devices.map(({ device_id, name }) => (
              <Checkbox
                key={device_id}
                label={name}
                name="device_ids"
                value={device_id}
                defaultChecked={shown.device_ids.includes(device_id)}
              />
            ))}
            <FieldError name="device_ids" />
          </fieldset>
        </>
      )}
    </EditForm>
  );
}
