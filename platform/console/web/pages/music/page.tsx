import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Device } from '../../../../registry/devices/devices.ts';
import type { SpeakerGroup } from '../../../../registry/devices/groups.ts';
import type { Gathering } from '../../../../services/groups/sessions.ts';
import { ApiError, change, SELDOM_MS, useApi } from '../../api.ts';
import { strings } from '../../preferences.ts';
import { href } from '../../router.ts';
import { toast } from '../../signals.ts';
import { Select } from '../../ui/form.tsx';
import { Page, type PageProps, Tabs } from '../../ui/page.tsx';
import { pathOf } from '../speakers/funcs.ts';
import { Albums } from './albums.tsx';
import { Feeds } from './feeds.tsx';
import { Library } from './library.tsx';
import { Playlists } from './playlists.tsx';
import { Radios } from './radios.tsx';
import type { Player } from './tracks.tsx';

export function MusicPage({ path: [tab, id] }: PageProps): VNode {
  const devices = useApi<{ devices: Device[] }>('/devices', { everyMs: SELDOM_MS }).data?.devices;
  const groups = useApi<{ groups: SpeakerGroup[] }>('/groups').data?.groups ?? [];
  const online = devices?.filter((device) => device.online) ?? [];
  const targets = [
    ...online.map((device) => ({ id: device.device_id, name: device.name, path: pathOf(device) })),
    ...groups
      .filter(({ device_ids }) => online.some(({ device_id }) => device_ids.includes(device_id)))
      .map(({ id, name }) => ({ id: `/${id}`, name, path: `/groups/${id}` })),
  ];
  const [chosen, setChosen] = useState(localStorage.getItem('linx-speaker'));
  const speaker = targets.find(({ id }) => id === chosen) ?? targets[0];
  const choose = (id: string): void => {
    localStorage.setItem('linx-speaker', id);
    setChosen(id);
  };
  const play: Player =
    speaker &&
    (async (what) => {
      const { declined: [left] = [] } = await change<Partial<Gathering>>('POST', `${speaker.path}/play`, what);
      if (left) throw new ApiError('engine missing', `${left.name}: ${left.reason}`);
      toast(strings().music.playingOn(speaker.name));
    });
  const picker = speaker ? (
    <div class="picker">
      <Select
        label={strings().music.playOn}
        name="speaker"
        initial={speaker.id}
        options={targets.map(({ id, name }) => [id, name])}
        onPick={choose}
      />
    </div>
  ) : (
    devices && <a href={href('speakers')}>{strings().music.noSpeaker}</a>
  );
  return (
    <Page title={strings().common.music} actions={picker}>
      <Tabs
        base={['music']}
        current={tab}
        tabs={[
          ['tracks', strings().music.tracks, <Library key="tracks" play={play} />],
          ['albums', strings().music.albums, <Albums key="albums" play={play} />],
          ['playlists', strings().music.playlists, <Playlists key="playlists" id={id} play={play} />],
          ['radio', strings().music.radio, <Radios key="radio" play={play} />],
          ['feeds', strings().music.feeds, <Feeds key="feeds" />],
        ]}
      />
    </Page>
  );
}
