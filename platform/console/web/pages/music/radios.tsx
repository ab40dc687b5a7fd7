import { Plus } from 'lucide';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Station } from '../../../../services/music/radio-directory.ts';
import type { Radio } from '../../../../services/music/radios.ts';
import { ApiError, query, request } from '../../api.ts';
import { change, useApi } from '../../data.ts';
import { MAX_NAME } from '../../limits.ts';
import { strings } from '../../preferences.ts';
import { toast } from '../../signals.ts';
import { Button } from '../../ui/button.tsx';
import { DeleteButton } from '../../ui/dialog.tsx';
import { Input, NameInput } from '../../ui/fields.tsx';
import { Form } from '../../ui/form.tsx';
import { Loaded } from '../../ui/notices.tsx';
import { Item, Section } from '../../ui/page.tsx';
import type { Values } from '../../ui/values.ts';
import type { Player } from './player.ts';
import { PlayButton } from './tracks.tsx';

/** The API would replace a station of the same name. */
async function addStation(name: string, url: string): Promise<void> {
  const { radios } = await request<{ radios: Radio[] }>('GET', '/music/radios');
  const keyOf = (text: string): string => text.trim().normalize('NFKC').toLowerCase();
  if (radios.some((radio) => keyOf(radio.name) === keyOf(name) && radio.url !== url))
    throw new ApiError('existing_radio');
  await change('POST', '/music/radios', { name, url });
}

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
          onSubmit={(values) => addStation(values.text('name'), values.text('url'))}
        >
          <NameInput />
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
    await addStation(name.slice(0, MAX_NAME), url);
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
