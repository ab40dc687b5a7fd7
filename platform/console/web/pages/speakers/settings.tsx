import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { LANGUAGES } from '../../../../../src/language/languages.ts';
import type { Agent } from '../../../../registry/agents/agents.ts';
import type { Device } from '../../../../registry/devices/devices.ts';
import { change } from '../../api.ts';
import { MAX_NAME } from '../../limits.ts';
import { strings } from '../../preferences.ts';
import { toast } from '../../signals.ts';
import { ConfirmButton } from '../../ui/dialog.tsx';
import { Form, Input, Select, type Values } from '../../ui/form.tsx';
import { pathOf, runFunc } from './funcs.ts';

export function SpeakerSettings({
  device,
  agents,
  onDone,
}: {
  device: Device;
  agents: Agent[];
  onDone(): void;
}): VNode {
  // Keep the device as it was when the dialog opened, so that no fields vanish if it goes offline.
  const [{ name, device_id, agent_id, state }] = useState(device);
  const phrases = state?.wake?.phrases.join(' / ') || 'off';
  const save = async (values: Values): Promise<void> => {
    const [language, zone, wake] = [values.text('language'), values.text('zone'), values.text('wake')];
    // Send only what was changed, so that a default wake phrase still follows the language.
    const choices = state && {
      ...(language !== state.language && { language }),
      ...(zone !== state.time_zone && { time_zone: zone || null }),
      ...(wake !== phrases && { wake_phrases: wake.match(/[^\s/／][^/／]*/g) }),
    };
    if (choices && Object.keys(choices).length > 0) await runFunc(device, 'linx_configure', choices);
    await change('PUT', pathOf(device), { name: values.text('name'), agent_id: values.text('agent') });
    toast(strings().common.saved);
    onDone();
  };
  return (
    <div class="stack">
      <Form onSubmit={save}>
        <div class="columns">
          <Input label={strings().common.name} name="name" defaultValue={name} maxLength={MAX_NAME} required />
          <Select
            label={strings().common.agent}
            name="agent"
            initial={agent_id}
            options={agents.map(({ id, name }) => [id, name])}
          />
        </div>
        {state ? (
          <>
            <Input
              label={strings().speakers.wakePhrase}
              hint={strings().speakers.wakePhraseHint}
              name="wake"
              defaultValue={phrases}
            />
            <div class="columns">
              <Select
                label={strings().speakers.language}
                name="language"
                initial={state.language}
                options={LANGUAGES.toSorted().map((code) => [code, strings(code).name])}
              />
              <Input label={strings().speakers.timeZone} name="zone" list="zones" defaultValue={state.time_zone} />
            </div>
            <datalist id="zones">
              {Intl.supportedValuesOf('timeZone').map((zone) => (
                <option key={zone} value={zone} />
              ))}
            </datalist>
          </>
        ) : (
          <small>{strings().speakers.offlineSettings}</small>
        )}
      </Form>
      <div class="foot">
        <small>
          {[device_id, state?.version && strings().speakers.version(state.version)].filter(Boolean).join(' · ')}
        </small>
        <ConfirmButton
          look="danger"
          question={strings().speakers.unpairQuestion(name)}
          warning={strings().speakers.unpairWarning}
          verb={strings().speakers.unpair}
          onConfirm={() => change('DELETE', pathOf(device))}
        >
          {strings().speakers.unpair}
        </ConfirmButton>
      </div>
    </div>
  );
}
