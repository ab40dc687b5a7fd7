import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Agent } from '../../../../registry/agents/agents.ts';
import type { Device } from '../../../../registry/devices/devices.ts';
import { change } from '../../api.ts';
import { MAX_NAME } from '../../limits.ts';
import { t } from '../../preferences.ts';
import { toast } from '../../signals.ts';
import { Confirm } from '../../ui/dialog.tsx';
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
  // As it was when the dialog opened, so that a link that drops takes no fields away.
  const [{ name, device_id, agent_id, state }] = useState(device);
  const phrases = state?.wake?.phrases.join(' / ') || 'off';
  const save = async (values: Values): Promise<void> => {
    const [language, zone, wake] = [values.text('language'), values.text('zone'), values.text('wake')];
    // Only what was changed, so that a default wake phrase still follows the language.
    const choices = state && {
      ...(language !== state.language && { language }),
      ...(zone !== state.time_zone && { time_zone: zone || null }),
      ...(wake !== phrases && { wake_phrases: wake.match(/[^\s/／][^/／]*/g) }),
    };
    if (choices && Object.keys(choices).length > 0) await runFunc(device, 'linx_configure', choices);
    await change('PUT', pathOf(device), { name: values.text('name'), agent_id: values.text('agent') });
    toast(t('Saved', '已保存'));
    onDone();
  };
  return (
    <div class="stack">
      <Form onSubmit={save}>
        <div class="columns">
          <Input label={t('Name', '名称')} name="name" defaultValue={name} maxLength={MAX_NAME} required />
          <Select
            label={t('Agent', '智能体')}
            name="agent"
            initial={agent_id}
            options={agents.map(({ id, name }) => [id, name])}
          />
        </div>
        {state ? (
          <>
            <Input
              label={t('Wake phrase', '唤醒词')}
              hint={t(
                '3 to 8 syllables. Put / between several. Blank is the default, and "off" is none.',
                '3 到 8 个音节，多个之间用 / 分隔。留空恢复默认，填 off 则关闭。',
              )}
              name="wake"
              defaultValue={phrases}
            />
            <div class="columns">
              <Select
                label={t('Language', '语言')}
                name="language"
                initial={state.language}
                options={[
                  ['en', 'English'],
                  ['zh', '中文'],
                ]}
              />
              <Input label={t('Time zone', '时区')} name="zone" list="zones" defaultValue={state.time_zone} />
            </div>
            <datalist id="zones">
              {Intl.supportedValuesOf('timeZone').map((zone) => (
                <option key={zone} value={zone} />
              ))}
            </datalist>
          </>
        ) : (
          <small>
            {t(
              'Its wake phrase, language and time zone can be set while it is online.',
              '音箱在线时，才能设置唤醒词、语言和时区。',
            )}
          </small>
        )}
      </Form>
      <div class="foot">
        <small>
          {[device_id, state?.version && t(`Version ${state.version}`, `版本 ${state.version}`)]
            .filter(Boolean)
            .join(' · ')}
        </small>
        <Confirm
          look="danger"
          question={t(`Unpair ${name}?`, `解除 ${name} 的配对？`)}
          warning={t('It loses its link, and says a new pairing code.', '它会断开连接，并报出新的配对码。')}
          verb={t('Unpair', '解除配对')}
          onConfirm={() => change('DELETE', pathOf(device))}
        >
          {t('Unpair', '解除配对')}
        </Confirm>
      </div>
    </div>
  );
}
