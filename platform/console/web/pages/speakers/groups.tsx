import { Pencil, Plus } from 'lucide';
import type { VNode } from 'preact';
import type { Device } from '../../../../registry/devices/devices.ts';
import type { SpeakerGroup } from '../../../../registry/devices/groups.ts';
import { ApiError, change, useApi } from '../../api.ts';
import { MAX_NAME } from '../../limits.ts';
import { strings } from '../../preferences.ts';
import { DeleteButton, DialogButton } from '../../ui/dialog.tsx';
import { Checkbox, Form, Input, type Values } from '../../ui/form.tsx';
import { Loaded } from '../../ui/notices.tsx';
import { Item, Section } from '../../ui/page.tsx';

export function Groups({ devices }: { devices: Device[] }): VNode {
  const say = strings().speakers;
  const found = useApi<{ groups: SpeakerGroup[]; missing: string[] }>('/groups');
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

function GroupForm({ group, devices, onDone }: { group?: SpeakerGroup; devices: Device[]; onDone(): void }): VNode {
  const save = async (values: Values): Promise<void> => {
    const body = { name: values.text('name'), device_ids: values.all('members') };
    if (body.device_ids.length === 0) throw new ApiError('no members');
    await change(group ? 'PUT' : 'POST', group ? `/groups/${group.id}` : '/groups', body);
    onDone();
  };
  return (
    <Form onSubmit={save}>
      <Input label={strings().common.name} name="name" defaultValue={group?.name} maxLength={MAX_NAME} required />
      <fieldset>
        <legend>{strings().common.speakers}</legend>
        {devices.map(({ device_id, name }) => (
          <Checkbox
            key={device_id}
            label={name}
            name="members"
            value={device_id}
            defaultChecked={group?.device_ids.includes(device_id)}
          />
        ))}
      </fieldset>
    </Form>
  );
}
