import { Plus } from 'lucide';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Station } from '../../../../services/music/radio-directory.ts';
import type { Radio } from '../../../../services/music/radios.ts';
import { change, query, request, useApi } from '../../api.ts';
import { MAX_NAME } from '../../limits.ts';
import { strings } from '../../preferences.ts';
import { toast } from '../../signals.ts';
import { Button } from '../../ui/button.tsx';
import { DeleteButton } from '../../ui/dialog.tsx';
import { Form, Input, type Values } from '../../ui/form.tsx';
import { Loaded } from '../../ui/notices.tsx';
import { Item, Section } from '../../ui/page.tsx';
import { PlayButton, type Player } from './tracks.tsx';

export function Radios({ play }: { play: Player }): VNode {
  const found = useApi<{ radios: Radio[] }>('/music/radios');
  return (
    <>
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
      <Directory />
    </>
  );
}

function Directory(): VNode {
  const say = strings().music;
  const [stations, setStations] = useState<Station[] | undefined>(undefined);
  const search = async (values: Values): Promise<void> => {
    const path = `/music/stations${query({ q: values.text('q') })}`;
    setStations((await request<{ stations: Station[] }>('GET', path)).stations);
  };
  const save = async ({ name, url }: Station): Promise<void> => {
    await change('POST', '/music/radios', { name: name.slice(0, MAX_NAME), url });
    toast(say.addedTo(say.stations));
  };
  return (
    <Section title={say.findStation} about={say.directoryAbout}>
      <Form inline look="plain" verb={say.find} onSubmit={search}>
        <Input label={say.stationName} name="q" type="search" maxLength={200} required />
      </Form>
      {stations && (
        <ul class="list">
          {stations.length === 0 && <Item title={strings().common.noMatches} />}
          {stations.map((station) => (
            <Item
              key={`${station.name} ${station.url}`}
              title={station.name}
              about={[station.country, new URL(station.url).host].filter(Boolean).join(' · ')}
            >
              <Button look="quiet" icon={Plus} label={say.saveStation(station.name)} onPress={() => save(station)} />
            </Item>
          ))}
        </ul>
      )}
    </Section>
  );
}
