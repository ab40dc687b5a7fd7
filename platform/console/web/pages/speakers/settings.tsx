import type { VNode } from 'preact';
import { LANGUAGES } from '../../../../../src/language/languages.ts';
import type { Agent } from '../../../../registry/agents/agents.ts';
import type { Device } from '../../../../registry/devices/devices.ts';
import type { SpeakerGroup } from '../../../../registry/devices/groups.ts';
import type { Routine } from '../../../../registry/routines/routines.ts';
import { ApiError, hasReason, request } from '../../api.ts';
import { change, useApi } from '../../data.ts';
import { strings } from '../../preferences.ts';
import { ConfirmButton, naming } from '../../ui/dialog.tsx';
import { EditForm } from '../../ui/edit-form.tsx';
import { Input, NameInput, Select } from '../../ui/fields.tsx';
import { Loaded } from '../../ui/notices.tsx';
import { pathOf, runnerOn } from './funcs.ts';
import { refuseTakenName } from './taken-name.ts';

const FIELDS = ['name', 'agent_id', 'language', 'time_zone', 'wake_phrases'] as const;
type Fields = Record<(typeof FIELDS)[number], string>;

function fieldsOf({ name, agent_id, state }: Device): Fields {
  const { language = '', time_zone = '', wake } = state ?? {};
  return { name, agent_id, language, time_zone, wake_phrases: wake?.phrases.join(' / ') || 'off' };
}

export function SpeakerSettings({ device, onDone }: { device: Device; onDone(): void }): VNode {
  const agents = useApi<{ agents: Agent[] }>('/agents');
  const [say, path, { name, device_id, state }] = [strings().speakers, pathOf(device), device];
  const save = async ({ name, agent_id, language, time_zone, wake_phrases }: Partial<Fields>): Promise<void> => {
    if (name) await refuseTakenName(name, (other) => other.device_id !== device_id);
    if ((language ?? time_zone ?? wake_phrases) !== undefined) {
      const choices = {
        language,
        time_zone: time_zone === '' ? null : time_zone,
        wake_phrases: wake_phrases?.match(/[^\s/／][^/／]*/g),
      };
      await runnerOn(device)('linx_configure', choices).catch(atItsField);
    }
    if ((name ?? agent_id) !== undefined) await change('PUT', path, { name, agent_id });
  };
  return (
    <div class="stack">
      <Loaded from={agents}>
        {({ agents }) => (
          <EditForm
            saved={fieldsOf(device)}
            latest={async () => fieldsOf(await request('GET', path))}
            read={(values) => Object.fromEntries(FIELDS.map((field) => [field, values.text(field)])) as Fields}
            {...{ save, onDone }}
          >
            {(shown) => (
              <>
                <div class="columns">
                  <NameInput defaultValue={shown.name} />
                  <Select
                    label={strings().common.agent}
                    name="agent_id"
                    initial={shown.agent_id}
                    options={agents.map(({ id, name }) => [id, name])}
                  />
                </div>
                {shown.language ? (
                  <OwnChoices shown={shown} isBoard={device.board !== null} />
                ) : (
                  <small>{say.offlineSettings}</small>
                )}
              </>
            )}
          </EditForm>
        )}
      </Loaded>
      <div class="foot">
        <small>{[device_id, state?.version && say.version(state.version)].filter(Boolean).join(' · ')}</small>
        <ConfirmButton
          look="danger"
          question={say.unpairQuestion(name)}
          warning={say.unpairWarning}
          affected={() => usersOf(device)}
          verb={say.unpair}
          onConfirm={() => change('DELETE', path)}
        >
          {say.unpair}
        </ConfirmButton>
      </div>
    </div>
  );
}

/** What the speaker keeps itself. A board's wake word is in its firmware. */
function OwnChoices({ shown, isBoard }: { shown: Fields; isBoard: boolean }): VNode {
  const say = strings().speakers;
  return (
    <>
      {!isBoard && (
        <Input label={say.wakePhrase} hint={say.wakePhraseHint} name="wake_phrases" defaultValue={shown.wake_phrases} />
      )}
      <div class="columns">
        <Select
          label={say.language}
          name="language"
          initial={shown.language}
          options={LANGUAGES.toSorted().map((code) => [code, strings(code).name])}
        />
        <Input label={say.timeZone} name="time_zone" list="zones" defaultValue={shown.time_zone} />
      </div>
      <datalist id="zones">
        {Intl.supportedValuesOf('timeZone').map((zone) => (
          <option key={zone} value={zone} />
        ))}
      </datalist>
    </>
  );
}

/** A speaker refuses a choice in words alone. */
function atItsField(error: unknown): never {
  if (!hasReason(error, 'func_skipped') || /could not be saved/.test(error.message)) throw error;
  const field = /time.zone/.test(error.message) ? 'time_zone' : 'wake_phrases';
  throw new ApiError(`invalid_${field}`, field === 'time_zone' ? '' : error.message, { field });
}

async function usersOf({ device_id }: Device): Promise<string[]> {
  const [{ groups }, { routines }] = await Promise.all([
    request<{ groups: SpeakerGroup[] }>('GET', '/groups'),
    request<{ routines: Routine[] }>('GET', '/routines'),
  ]);
  const say = strings().speakers;
  return [
    naming(
      say.leavesGroups,
      groups.filter(({ device_ids }) => device_ids.includes(device_id)),
    ),
    naming(
      say.endsRoutines,
      routines.filter((routine) => routine.device_id === device_id && routine.time),
    ),
  ];
}
