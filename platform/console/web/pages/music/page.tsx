import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { Device } from '../../../../registry/devices/devices.ts';
import type { SpeakerGroup } from '../../../../registry/devices/groups.ts';
import { SELDOM_MS, useApi } from '../../data.ts';
import { strings } from '../../preferences.ts';
import { href, queryInFragment } from '../../router.ts';
import { Select } from '../../ui/fields.tsx';
import { Page, type PageProps, Tabs } from '../../ui/page.tsx';
import { absenceOf, pathOf } from '../speakers/funcs.ts';
import { Albums } from './albums.tsx';
import { Feeds } from './feeds.tsx';
import { Library } from './library.tsx';
import { playerOn, type Target } from './player.ts';
import { Playlists } from './playlists.tsx';
import { Radios } from './radios.tsx';

const CHOICE = 'linx-speaker';

export function MusicPage({ path: [tab, id] }: PageProps): VNode {
  const devices = useApi<{ devices: Device[] }>('/devices', { everyMs: SELDOM_MS }).data?.devices;
  const groups = useApi<{ groups: SpeakerGroup[] }>('/groups').data?.groups;
  const firstOnline = (ids: string[]): Device | undefined =>
    devices?.find(({ device_id, online }) => online && ids.includes(device_id));
  // Until both lists are here, the chosen one may only seem to be gone.
  const targets: Target[] =
    devices && groups
      ? [
          ...devices.map(({ device_id, name }) => ({
            id: device_id,
            name,
            path: pathOf({ device_id }),
            witness: firstOnline([device_id]),
          })),
          ...groups.map(({ id, name, device_ids }) => ({
            id: `/${id}`,
            name,
            path: `/groups/${id}`,
            witness: firstOnline(device_ids),
          })),
        ]
      : [];
  const linked = new URLSearchParams(queryInFragment()).get('speaker');
  const [chosen, setChosen] = useState(linked ?? localStorage.getItem(CHOICE));
  const choose = (id: string): void => {
    localStorage.setItem(CHOICE, id);
    setChosen(id);
    // The link has done its work. A reload or Back must not choose its speaker again.
    history.replaceState(null, '', location.hash.replace(/\?.*/, ''));
  };
  useEffect(() => {
    if (linked) choose(linked);
  }, [linked]);
  // A chosen speaker that goes offline stays chosen. No other may take its music.
  const target = targets.find(({ id }) => id === chosen) ?? targets.find(({ witness }) => witness) ?? targets[0];
  if (target && target.id !== chosen) setChosen(target.id);
  const play = target && playerOn(target);
  const picker = target ? (
    <div class="picker">
      <Select
        label={strings().music.playOn}
        name="speaker"
        value={target.id}
        options={targets.map(({ id, name, witness }) => [
          id,
          witness ? name : `${name} (${absenceOf(devices?.find(({ device_id }) => device_id === id))})`,
        ])}
        onPick={choose}
      />
    </div>
  ) : (
    devices?.length === 0 && <a href={href('speakers')}>{strings().music.noSpeaker}</a>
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
