import type { VNode } from 'preact';
import type { Radio } from '../../../../services/music/radios.ts';
import { change, useApi } from '../../api.ts';
import { MAX_NAME } from '../../limits.ts';
import { t } from '../../preferences.ts';
import { Delete } from '../../ui/dialog.tsx';
import { Form, Input } from '../../ui/form.tsx';
import { Loaded } from '../../ui/notices.tsx';
import { Item, Section } from '../../ui/page.tsx';
import type { Player } from './page.tsx';
import { PlayButton } from './tracks.tsx';

export function Radios({ play }: { play: Player }): VNode {
  const found = useApi<{ radios: Radio[] }>('/music/radios');
  return (
    <Section
      title={t('Stations', '电台')}
      about={t('Save a stream\'s URL, then say "play" and its name.', '保存直播流的网址，之后说“播放”加电台名即可。')}
    >
      <Loaded from={found}>
        {({ radios }) => (
          <ul class="list">
            {radios.map(({ id, name, url }) => (
              <Item
                key={id}
                lead={<PlayButton name={name} what={{ radio_id: id }} play={play} />}
                title={name}
                about={<span class="clamp">{url}</span>}
              >
                <Delete name={name} warning={url} onConfirm={() => change('DELETE', `/music/radios/${id}`)} />
              </Item>
            ))}
          </ul>
        )}
      </Loaded>
      <Form
        inline
        resets
        verb={t('Add', '添加')}
        onSubmit={(values) => change('POST', '/music/radios', { name: values.text('name'), url: values.text('url') })}
      >
        <Input label={t('Name', '名称')} name="name" maxLength={MAX_NAME} required />
        <Input label={t('Stream URL', '直播流网址')} name="url" type="url" required />
      </Form>
    </Section>
  );
}
