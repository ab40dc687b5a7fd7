import type { VNode } from 'preact';
import type { Radio } from '../../../../services/music/radios.ts';
import { change, useApi } from '../../api.ts';
import { MAX_NAME } from '../../limits.ts';
import { strings } from '../../preferences.ts';
import { DeleteButton } from '../../ui/dialog.tsx';
import { Form, Input } from '../../ui/form.tsx';
import { Loaded } from '../../ui/notices.tsx';
import { Item, Section } from '../../ui/page.tsx';
import { PlayButton, type Player } from './tracks.tsx';

export function Radios({ play }: { play: Player }): VNode {
  const found = useApi<{ radios: Radio[] }>('/music/radios');
  return (
    <Section title={strings().music.stations} about={strings().music.stationsAbout}>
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
                <DeleteButton name={name} warning={url} onConfirm={() => change('DELETE', `/music/radios/${id}`)} />
              </Item>
            ))}
          </ul>
        )}
      </Loaded>
      <Form
        inline
        resets
        verb={strings().common.add}
        onSubmit={(values) => change('POST', '/music/radios', { name: values.text('name'), url: values.text('url') })}
      >
        <Input label={strings().common.name} name="name" maxLength={MAX_NAME} required />
        <Input label={strings().music.streamUrl} name="url" type="url" required />
      </Form>
    </Section>
  );
}
